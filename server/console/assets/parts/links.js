import {h} from '../dom.js';
import {queryOf} from '../route.js';

/**
 * @param {string} log
 * @param {string} player
 * @param {string | null} name
 * @param {Flags} more
 */
export const playerLink = (log, player, name = null, more = {}) =>
  h(
    'a',
    {href: queryOf({log, player, ...more}), class: 'player'},
    h('bdi', {}, player),
    name && [' ', h('bdi', {class: 'soft'}, name)],
  );

/**
 * @param {string} log
 * @param {number | string} party
 * @param {Flags} more
 */
export const partyLink = (log, party, more = {}) =>
  h('a', {href: queryOf({log, party, ...more})}, `party ${party}`);

/**
 * @param {string} log
 * @param {string} match
 */
export const matchLink = (log, match) =>
  h('a', {href: queryOf({log, match})}, 'match ', h('bdi', {}, match));

/**
 * @param {string} log
 * @param {number | string} position
 */
export const commitUrl = (log, position) => queryOf({log, q: `#${position}`});

/**
 * `text`, with a link for each party and position that it mentions, and each match that the engine
 * has named.
 *
 * @param {string} log
 * @param {string} text
 * @param {number} [position] Where a party's stepper is to open.
 * @returns {Child}
 */
export const linked = (log, text, position) =>
  text.split(/(\bparty \d+\b|\bmatch [0-9a-f]{24}\b|(?<=\()#\d+\b)/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith('match ')) return matchLink(log, part.slice('match '.length));
    return part.startsWith('#')
      ? h('a', {href: commitUrl(log, part.slice(1))}, part)
      : partyLink(log, part.slice('party '.length), {position});
  });
