// What a player lost and why, when they played with whom, and all their commits.

import {askAll} from '../api.js';
import {fill, h, soft, table} from '../dom.js';
import {badge} from '../parts/badge.js';
import {historyPanel} from '../parts/history.js';
import {commitUrl, linked, partyLink, playerLink} from '../parts/links.js';
import {LongList} from '../parts/long_list.js';
import {chosenTime, landing} from '../parts/moment.js';
import {Panel, notesOf} from '../parts/panel.js';
import {loadSubject, seenText} from '../parts/subject.js';
import {TimelinePanel} from '../parts/timeline.js';
import {field} from '../route.js';
import {dateTime, roughly, timeOf} from '../time.js';

/** @typedef {import('../parts/subject.js').Subject} Subject */

/** The causes of a `removal` that the player chose. */
const voluntary = ['left', 'moved', 'merged'];

/**
 * @param {string} log
 * @param {Explanation} explanation
 */
function explanationRow(log, {kind, cause, at, text}) {
  const isMarked = kind === 'refusal' || (kind === 'removal' && !voluntary.includes(cause));
  return h(
    'li',
    {},
    h(
      'div',
      {},
      h('span', {class: 'kind'}, isMarked && badge(kind), kind.replace('_', ' ')),
      h('div', {class: 'time'}, dateTime(at)),
    ),
    h('p', {}, linked(log, text)),
  );
}

/**
 * It opens at the URL's moment, or else at the latest explanation.
 *
 * @param {Subject} subject
 * @param {AbortSignal} signal
 */
function whyPanel({log, flags}, signal) {
  const panel = new Panel('Why', signal);
  let land = () => {};
  void panel.show(async signal => {
    /** @type {import('../api.js').Answer<Explanation>} */
    const answer = await askAll(log, 'why', flags, signal);
    const list = new LongList(answer.lines, {
      noun: ['explanation'],
      row: explanation => explanationRow(log, explanation),
      frame: rows => h('ul', {class: 'why'}, rows),
      isDamaged: answer.isDamaged,
    });
    list.reveal(answer.lines.length - 1);
    land = () => list.pointAt(landing(answer.lines));
    land();
    return [list.element, notesOf(answer)];
  });
  return {element: panel.element, update: () => land()};
}

/**
 * @param {Subject} subject
 * @param {AbortSignal} signal
 */
async function teammates({log, flags, extent}, signal) {
  /** @type {import('../api.js').Answer<Stay>} */
  const answer = await askAll(log, 'teammates', flags, signal);
  const start = timeOf(flags.since) || -Infinity;
  const end = Math.min(timeOf(flags.until) || Infinity, timeOf(extent.last_at));
  /** @param {Stay} stay */
  const lengthOf = ({from, to}) => Math.max((timeOf(to) || end) - Math.max(timeOf(from), start), 0);
  const mates = [...Map.groupBy(answer.lines, ({player}) => player).values()]
    .map(stays => ({
      ...stays[stays.length - 1],
      together: stays.reduce((sum, stay) => sum + lengthOf(stay), 0),
    }))
    .sort((one, other) => other.together - one.together);
  const period = {since: field('since'), until: field('until')};
  const list = new LongList(mates, {
    noun: ['teammate'],
    row: ({player, name, party, together}) =>
      h(
        'tr',
        {},
        h('td', {}, playerLink(log, player, name, period)),
        h('td', {class: 'time'}, partyLink(log, party)),
        h('td', {class: 'number'}, roughly(together)),
      ),
    frame: rows => table(['Player', 'Last in', ' Together'], rows),
    isDamaged: answer.isDamaged,
  });
  return [list.element, notesOf(answer)];
}

/** @param {Subject} subject */
function names({known, found}) {
  const list = new LongList(known?.names ?? [], {
    noun: ['name'],
    row: use => h('li', {}, h('bdi', {}, use.name), soft(seenText(use))),
    frame: rows => h('ul', {class: 'plain'}, rows),
  });
  if (found?.isDamaged) return [list.element, notesOf(found)];
  return known?.names.length ? list.element : soft('The log has no name of theirs.');
}

/**
 * What the history has at the moment that the timeline points at.
 *
 * @param {string} log
 * @param {Commit} commit
 */
function caption(log, {at, position, text, highlight}) {
  const chosen = chosenTime() ?? -Infinity;
  return [
    h(
      'span',
      {class: 'soft'},
      chosen > Date.parse(at) && `The last in the history before ${dateTime(chosen)}: `,
      `${dateTime(at)} · `,
      h('a', {href: commitUrl(log, position)}, `#${position}`),
      ' · ',
    ),
    badge(highlight),
    linked(log, text, position),
  ];
}

/** @type {Page} */
export async function playerPage(root, signal) {
  const subject = await loadSubject(signal);
  const why = whyPanel(subject, signal);
  const timeline = new TimelinePanel(subject, signal);
  const moment = h('p', {class: 'landed', role: 'status'});
  timeline.element.append(moment);
  const history = historyPanel(subject, signal, commit => {
    timeline.pointAt(commit);
    fill(moment, commit && caption(subject.log, commit));
  });
  const used = new Panel('Names used', signal);
  void used.show(async () => names(subject));
  const mates = new Panel('Teammates', signal);
  void mates.show(signal => teammates(subject, signal));

  fill(
    root,
    subject.header,
    why.element,
    timeline.element,
    h(
      'div',
      {class: 'columns'},
      history.element,
      h('div', {class: 'page'}, used.element, mates.element),
    ),
  );
  return () => {
    why.update();
    timeline.update();
    history.update();
  };
}
