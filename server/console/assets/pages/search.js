// The logs, and a search of them all for a player, a party, a match or a position.

import {about, ask, extentOf} from '../api.js';
import {counted, fill, h, soft} from '../dom.js';
import {badge} from '../parts/badge.js';
import {linked, matchLink, partyLink, playerLink} from '../parts/links.js';
import {Panel, notesOf, paged} from '../parts/panel.js';
import {latestName, seenText} from '../parts/subject.js';
import {field, queryOf} from '../route.js';
import {dateTime, instant, minute} from '../time.js';

/**
 * @param {string} kind
 * @param {Child[]} content
 */
const result = (kind, ...content) =>
  h('div', {class: 'result'}, h('span', {class: 'kind'}, kind), h('div', {}, content));

/** @typedef {(log: string, text: string, signal: AbortSignal) => Promise<Child>} Finder */

/** @type {Finder} */
async function findPlayers(log, text, signal) {
  /** @type {import('../api.js').Answer<KnownPlayer>} */
  const answer = await ask(log, 'players', {text, limit: 10}, signal);
  const list = h('div');
  const footer = paged(answer, players =>
    list.append(
      ...players.map(known =>
        result(
          'player',
          h('p', {class: 'found'}, playerLink(log, known.player, latestName(known))),
          soft(
            `Seen ${seenText(known)}`,
            known.names.length > 1 && [
              ' · names: ',
              known.names.map(({name}) => [h('bdi', {class: 'chip'}, name), ' ']),
            ],
          ),
        ),
      ),
    ),
  );
  return [list, footer];
}

/** @type {Finder} */
async function findParty(log, party, signal) {
  const answer = await ask(log, 'history', {party, sentences: true, limit: 1}, signal);
  /** @type {Commit | undefined} */
  const first = answer.lines[0];
  if (!first) return notesOf(answer);
  return result(
    'party',
    h('p', {class: 'found'}, partyLink(log, party)),
    soft(`${dateTime(first.at)} · ${first.text}`),
  );
}

/** @type {Finder} */
async function findMatch(log, match, signal) {
  /** @type {import('../api.js').Answer<Commit>} */
  const {lines} = await ask(log, 'history', {match, sentences: true, limit: 1}, signal);
  return lines.map(({at, text}) =>
    result(
      'match',
      h('p', {class: 'found'}, matchLink(log, match)),
      soft(`${dateTime(at)} · ${text}`),
    ),
  );
}

/** @type {Finder} */
async function findCommit(log, position, signal) {
  const {first, last} = await extentOf(log, signal);
  if (Number(position) < first || Number(position) > last)
    return soft(`There is no position ${position}: the log has ${first} to ${last}.`);
  const answer = await ask(log, 'history', {positions: position, sentences: true}, signal);
  /** @type {Commit | undefined} */
  const commit = answer.lines[0];
  if (!commit) return notesOf(answer);
  const {text, highlight, ...stored} = commit;
  const around = {
    since: instant(Date.parse(commit.at) - 10 * minute),
    until: instant(Date.parse(commit.at) + 10 * minute),
  };
  const players = new Set([commit.command.actor, ...commit.events.map(event => event.player)]);
  const parties = new Set([commit.party, ...commit.events.map(event => event.party)]);
  return result(
    'commit',
    h('p', {class: 'found'}, badge(highlight), linked(log, text, commit.position)),
    soft(
      `#${position} · ${dateTime(commit.at)}`,
      [...players].map(player => player && [' · ', playerLink(log, player, null, around)]),
      [...parties].map(party => party !== undefined && [' · ', partyLink(log, party, {position})]),
    ),
    h('details', {}, h('summary', {}, 'As JSON'), h('pre', {}, JSON.stringify(stored, null, 2))),
  );
}

/**
 * Any text may be a player's id or name, or a match's id, even one that looks like a party or a position.
 *
 * @param {string} text
 * @returns {[Finder, string][]}
 */
function searchesFor(text) {
  const [, prefix, number] = text.match(/^(#|party\s*#?|)0*([1-9]\d{0,14})$/i) ?? [];
  /** @type {[Finder, string][]} */
  const searches = [
    [findMatch, text],
    [findPlayers, text],
  ];
  if (number && prefix !== '#') searches.push([findParty, number]);
  if (number && prefix.length <= 1) searches.push([findCommit, number]);
  return prefix ? searches.reverse() : searches;
}

/**
 * @param {string} log
 * @param {AbortSignal} signal
 */
async function summary(log, signal) {
  const {first, first_at, last, last_at} = await extentOf(log, signal);
  if (first_at === null || last_at === null) return soft('It has no commits that can be read.');
  return h(
    'p',
    {},
    `${counted(last - first + 1, 'commit')}, from ${dateTime(first_at)} to ${dateTime(last_at)}.`,
    first > 1 && ' Older ones have been pruned.',
  );
}

/** @type {Page} */
export async function searchPage(root, signal) {
  const text = field('q')?.trim() ?? '';
  const only = field('log');
  const logs = only !== null ? [only] : (await about()).logs;
  const panels = logs.map(log => {
    const panel = new Panel(log, signal, h('a', {href: queryOf({log})}, 'Overview'));
    void panel.show(signal =>
      text
        ? Promise.all(searchesFor(text).map(([find, what]) => find(log, what, signal)))
        : summary(log, signal),
    );
    return panel.element;
  });
  const heading = text
    ? h('h1', {}, 'Search for ', h('bdi', {}, text))
    : [
        h('h1', {}, 'What happened to whom?'),
        soft(
          'Search above for a player’s id or any part of their name, a party such as 533, a match’s id, or a position such as #30195. To see whether many players were hit, open a log’s overview.',
        ),
      ];
  fill(root, h('header', {}, heading), panels);
  return () => {};
}
