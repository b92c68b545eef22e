// What the pages about one player or party share: the heading, the tabs and the window of time.

import {ask, extentOf} from '../api.js';
import {h} from '../dom.js';
import {amended, amending, field, go, queryOf} from '../route.js';
import {dateTime, day, hour, instant, timeOf} from '../time.js';
import {periodForm} from './period_form.js';

/**
 * @typedef {object} Subject
 * @property {string} log
 * @property {{player: string | null, party: string | null, since: string | null, until: string | null}} flags
 * @property {KnownPlayer} [known] Missing for a party, and for a player whom the log never names.
 * @property {import('../api.js').Answer<KnownPlayer> | null} found The search that gave `known`.
 * @property {Extent} extent The log's, when the page was opened.
 * @property {HTMLElement} header
 * @property {Period} onScreen What the page shows of the window. A page sets it once it knows better.
 */

/** @param {Seen} seen */
export function seenText({first_seen, last_seen}) {
  if (first_seen === null || last_seen === null) return 'only before the log was pruned';
  return first_seen === last_seen
    ? dateTime(first_seen)
    : `${dateTime(first_seen)} to ${dateTime(last_seen)}`;
}

/** @param {KnownPlayer} player */
export const latestName = ({names}) =>
  names.toSorted((one, other) => (one.last_seen ?? '').localeCompare(other.last_seen ?? '')).at(-1)
    ?.name ?? null;

/**
 * @param {string} label
 * @param {{href: string}} link
 * @param {boolean} isCurrent
 */
export const choice = (label, link, isCurrent) =>
  h('a', {...link, 'aria-current': isCurrent && 'true', 'data-key': label}, label);

/** @param {Flags} subject */
function tabs(subject) {
  /** @type {[string, string | null][]} */
  const views = [
    ['Story', null],
    ['What if', 'what-if'],
    ['Take away', 'take-away'],
  ];
  const period = {since: field('since'), until: field('until')};
  return h(
    'nav',
    {class: 'tabs', 'aria-label': 'Views'},
    views.map(([label, view]) =>
      choice(label, {href: queryOf({...subject, view, ...period})}, field('view') === view),
    ),
  );
}

/**
 * An empty `since` is the whole log, and a missing one is the default.
 *
 * @param {number | null} lastSeen
 * @param {() => Period} onScreen
 */
function windowPicker(lastSeen, onScreen) {
  const withinOldWindow = {zoom: null, at: null, position: null, from: null};
  /** @type {(since: string | null, until: string | null) => Flags} */
  const changes = (since, until) => ({since: since ?? '', until, ...withinOldWindow});
  /** @type {[string, string][]} */
  const presets =
    lastSeen === null
      ? []
      : [
          ['Last hour', instant(lastSeen - hour)],
          ['Day', instant(lastSeen - day)],
          ['Week', instant(lastSeen - 7 * day)],
        ];
  presets.push(['All', '']);
  const choices = presets.map(([label, since]) =>
    choice(
      label,
      amending(changes(since, null)),
      (field('since') ?? '') === since && field('until') === null,
    ),
  );
  return h(
    'div',
    {class: 'tools'},
    h(
      'nav',
      {
        class: 'choices',
        'aria-label': 'Window',
        title: lastSeen !== null && 'Up to when they were last seen',
      },
      choices,
    ),
    periodForm([field('since'), field('until')], onScreen, (since, until) =>
      go(amended(changes(since, until))),
    ),
  );
}

/**
 * The part of the window in which there can be anything, or all of it if there is none.
 *
 * @param {Extent} extent
 * @param {Seen | undefined} seen
 */
function likelyPeriod({first_at, last_at}, seen) {
  const first = timeOf(seen?.first_seen ?? first_at) || Date.now();
  const last = timeOf(seen?.last_seen ?? last_at) || Date.now();
  const [since, until] = [field('since'), field('until')].map(timeOf);
  const [from, to] = [Math.max(since || first, first), Math.min(until || last, last)];
  return from <= to ? {from, to} : {from: since || until, to: until || since};
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Subject>}
 */
export async function loadSubject(signal) {
  const log = field('log') ?? '';
  const player = field('player');
  const party = player === null ? field('party') : null;
  const [extent, found] = await Promise.all([
    extentOf(log, signal),
    player === null ? null : ask(log, 'players', {text: player}, signal),
  ]);
  signal.throwIfAborted();
  /** @type {KnownPlayer | undefined} */
  const known = found?.lines.find(each => each.player === player);
  const lastSeen = known?.last_seen ? Date.parse(known.last_seen) : null;
  // The default goes into the URL, so that a pasted link keeps showing the same time.
  if (lastSeen !== null && field('since') === null && field('until') === null)
    history.replaceState(history.state, '', amended({since: instant(lastSeen - day)}));

  const name = known && latestName(known);
  const header = h(
    'header',
    {class: 'subject'},
    h(
      'p',
      {class: 'soft'},
      h('a', {href: queryOf({log})}, log),
      player === null ? ' › party' : ' › player',
      known && ` · seen ${seenText(known)}`,
      extent.last_at && ` · the log as of ${dateTime(extent.last_at)}`,
    ),
    h(
      'h1',
      {},
      h('bdi', {}, player ?? `Party ${party}`),
      name && [' ', h('bdi', {class: 'soft'}, name)],
    ),
    h(
      'div',
      {class: 'bar'},
      tabs({log, player, party}),
      windowPicker(lastSeen, () => subject.onScreen),
    ),
  );
  /** @type {Subject} */
  const subject = {
    log,
    flags: {player, party, since: field('since') || null, until: field('until') || null},
    known,
    found,
    extent,
    header,
    onScreen: likelyPeriod(extent, known),
  };
  return subject;
}
