// Is it one player or everyone? It follows the log, unless the URL fixes its window.

import {ask, extentOf} from '../api.js';
import {button, counted, digits, fill, h, soft, table} from '../dom.js';
import {commitUrl, playerLink} from '../parts/links.js';
import {Panel, messageOf, notesOf} from '../parts/panel.js';
import {periodForm} from '../parts/period_form.js';
import {choice} from '../parts/subject.js';
import {flagsFor, labelOf, selectedPeriod, troubleChart} from '../parts/trouble_chart.js';
import {amended, field, go} from '../route.js';
import {clock, dateTime, day, hour, instant, minute, roundInterval, second} from '../time.js';

/** @type {Record<string, number>} */
const ranges = {
  '15m': 15 * minute,
  '1h': hour,
  '6h': 6 * hour,
  '24h': day,
  '7d': 7 * day,
  All: Infinity,
};
const betweenPolls = 2 * second;
/** Ranking the spikes costs more than counting. */
const betweenRankings = 15 * second;
const mostBars = 120;
const mostPlayers = 50;

const chosenRange = () => Object.keys(ranges).find(range => range === field('last')) ?? '1h';

/**
 * @param {Extent} extent
 * @returns {Period}
 */
function windowIn({first_at, last_at}) {
  const [first, last] = [first_at, last_at].map(time => Date.parse(time ?? ''));
  const [since, until] = ['since', 'until'].map(name => {
    const time = Date.parse(field(name) ?? '');
    if (field(name) && Number.isNaN(time))
      throw new Error(`${name} is not a time such as 2026-03-01T21:40:00Z`);
    return time;
  });
  const to = until || last;
  // A selection stays in view, however far the log has gone on since.
  const start = Math.min(to - ranges[chosenRange()], (selectedPeriod()?.from ?? Infinity) - minute);
  return {from: since || Math.max(first, start), to};
}

/**
 * @param {string} log
 * @param {Spike} spike
 */
function spikeItem(log, {since, until, players, parties, surges, in_common, commits, host_change}) {
  const href = amended({
    from: instant(Date.parse(since)),
    to: instant(Date.parse(until)),
    ...flagsFor(surges[0]),
  });
  const common = in_common.map(({kind, value, commits: share}) =>
    h(
      'bdi',
      {class: 'chip'},
      `${kind.replace('_', ' ')} ${kind === 'offline_since' ? clock(value) : value} (${Math.floor((100 * share) / commits)}%)`,
    ),
  );
  return h(
    'li',
    {},
    h('a', {href, 'data-key': since}, `${dateTime(since)} to ${clock(until)}`),
    soft(`${counted(players, 'player')}, ${counted(parties, 'party', 'parties')}`),
    surges.map(surge =>
      h(
        'p',
        {},
        h('b', {}, `${digits(surge.count)} ${labelOf(surge)}`),
        `, where ${digits(surge.normal)} is normal`,
      ),
    ),
    common.length > 0 && soft('In common: ', common),
    host_change &&
      soft(
        'Shortly after ',
        h('a', {href: commitUrl(log, host_change.position)}, 'a restart or a change of rules'),
        ` at ${clock(host_change.at)}`,
      ),
  );
}

/**
 * @param {string} log
 * @param {Period} period
 * @param {AbortSignal} signal
 */
async function spikes(log, {from, to}, signal) {
  const answer = await ask(
    log,
    'stats',
    {unusual: true, since: instant(from), until: instant(to)},
    signal,
  );
  /** @type {Spike[]} */
  const found = answer.lines[0]?.spikes ?? [];
  const list = h(
    'ol',
    {class: 'spikes'},
    found.map(spike => spikeItem(log, spike)),
  );
  return [
    found.length > 0 ? list : soft('No trouble stands out above the log’s normal rate.'),
    notesOf(answer),
  ];
}

/**
 * @param {string} log
 * @param {AbortSignal} signal
 */
async function playersHit(log, signal) {
  const period = selectedPeriod();
  if (!period) return soft('Drag over the chart, choose a spike, or give both ends of a period.');
  const only = {event: field('event'), reason: field('reason')};
  const topic = only.event ?? only.reason;
  const [since, until] = [field('from'), field('to')];
  const answer = await ask(
    log,
    'stats',
    {by: 'player', top: mostPlayers, since, until, ...only},
    signal,
  );
  /** @type {{groups: Group[], left_out: number}} */
  const {groups, left_out} = answer.lines[0] ?? {groups: []};
  const hit = groups.filter(({removals, refusals}) => topic !== null || removals + refusals > 0);
  const around = {
    since: instant(period.from - 10 * minute),
    until: instant(period.to + 10 * minute),
  };
  const rows = hit.map(({player, removals, refusals}) =>
    h(
      'tr',
      {},
      h('td', {}, playerLink(log, player, null, around)),
      h('td', {class: 'number'}, digits(removals)),
      h('td', {class: 'number'}, digits(refusals)),
    ),
  );
  return [
    h(
      'p',
      {class: 'tools'},
      topic !== null &&
        button(`Only ${topic} ×`, () => go(amended(flagsFor(null))), {title: 'Show every cause'}),
      h('a', {href: amended({since, until})}, 'Zoom the chart to this period'),
    ),
    rows.length > 0
      ? table(['Player', ' Removals', ' Refusals'], rows)
      : soft('Nobody was hit in that period.'),
    hit.length === mostPlayers &&
      left_out > 0 &&
      soft(`These are the ${mostPlayers} who were hit most.`),
    notesOf(answer),
  ];
}

/** @type {Page} */
export async function overviewPage(root, signal) {
  const log = field('log') ?? '';
  let extent = await extentOf(log, signal);
  windowIn(extent); // It throws for a bad window, which the page then shows in its place.
  const isLive = field('until') === null;
  const status = h('p', {class: 'soft'});
  const picker = h('nav', {
    class: 'choices',
    'aria-label': 'Window',
    title: 'Up to the log’s last commit',
  });
  const selector = h('div');
  const chart = new Panel('Removals and refusals', signal);
  const ranking = new Panel('Spikes', signal);
  const hit = new Panel('Who was hit', signal, selector);
  chart.element.classList.add('trouble');
  hit.element.classList.add('hit');
  fill(
    root,
    h(
      'header',
      {class: 'bar'},
      h('div', {}, h('h1', {}, 'Overview of ', h('bdi', {}, log)), status),
      picker,
    ),
    h(
      'div',
      {class: 'columns'},
      chart.element,
      h('div', {class: 'page'}, hit.element, ranking.element),
    ),
  );

  /** @type {{key: string, answer: import('../api.js').Answer<Statistics>} | undefined} */
  let counts;
  let ranked = {at: 0, last: 0};
  const update = async () => {
    const {last, last_at} = extent;
    fill(
      picker,
      Object.keys(ranges).map(range =>
        choice(
          range,
          amended({last: range, since: null, until: null, from: null, to: null}),
          isLive && range === chosenRange(),
        ),
      ),
    );
    if (last_at === null) return fill(status, 'The log has no commits that can be read.');
    const period = windowIn(extent);
    fill(
      status,
      isLive
        ? [
            h('span', {class: 'live'}, 'Following the log'),
            ` · the last commit is #${last}, at ${dateTime(last_at)}`,
          ]
        : `${dateTime(period.from)} to ${dateTime(period.to)}`,
    );
    const selection = ['from', 'to', 'event', 'reason'].map(field);
    if (Date.now() - ranked.at >= betweenRankings) ranked = {at: Date.now(), last};
    void ranking.show(signal => spikes(log, period, signal), [chosenRange(), ranked.last]);
    const isStillOpen = (selectedPeriod()?.to ?? 0) > Date.parse(last_at);
    void hit.show(signal => playersHit(log, signal), [selection, isStillOpen && last]);
    const key = `${period.from} ${extent.first} ${last}`;
    await chart.show(
      async signal => {
        const interval = roundInterval(period, mostBars);
        const flags = {
          since: instant(period.from),
          until: instant(period.to),
          interval: `${interval / second}s`,
        };
        if (counts?.key !== key) counts = {key, answer: await ask(log, 'stats', flags, signal)};
        const {answer} = counts;
        return [
          answer.lines.map(statistics => troubleChart(statistics, interval)),
          notesOf(answer),
        ];
      },
      [key, selection],
    );
  };

  const poll = async () => {
    // A new chart would end a drag, and give up a count that is still under way.
    if (!document.hidden && !root.querySelector('.dragging') && chart.element.ariaBusy !== 'true') {
      try {
        extent = await extentOf(log, signal);
        await update();
      } catch (error) {
        fill(
          status,
          h('span', {class: 'notice bad', role: 'alert'}, `Not following: ${messageOf(error)}`),
        );
      }
    }
    if (!signal.aborted) setTimeout(poll, betweenPolls);
  };
  if (isLive) setTimeout(poll, betweenPolls);
  return () => {
    fill(
      selector,
      periodForm(
        [field('from'), field('to')],
        () => windowIn(extent).to,
        (from, to) => go(amended({from, to})),
      ),
    );
    void update();
  };
}
