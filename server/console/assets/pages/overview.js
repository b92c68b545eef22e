// Is it one player or everyone? It follows the log, unless the URL fixes its window.

import {ask, extentOf} from '../api.js';
import {counted, digits, fill, h, soft} from '../dom.js';
import {commitUrl} from '../parts/links.js';
import {Panel, messageOf, notesOf, nothing, patience} from '../parts/panel.js';
import {periodForm} from '../parts/period_form.js';
import {choice} from '../parts/subject.js';
import {
  chosenTopics,
  fieldsFor,
  labelOf,
  selectedPeriod,
  troubleChart,
} from '../parts/trouble_chart.js';
import {whoWasHit} from '../parts/who_was_hit.js';
import {amended, amending, field, go} from '../route.js';
import {
  clock,
  dateTime,
  day,
  hour,
  instant,
  minute,
  roughly,
  roundInterval,
  second,
  timeOf,
} from '../time.js';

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

const chosenRange = () => Object.keys(ranges).find(range => range === field('last')) ?? '1h';

/**
 * @param {Extent} extent
 * @returns {Period}
 */
function windowIn({first_at, last_at}) {
  const [first, last] = [first_at, last_at].map(timeOf);
  const [since, until] = ['since', 'until'].map(name => {
    const time = timeOf(field(name));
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
  const link = amending({
    from: instant(Date.parse(since)),
    to: instant(Date.parse(until)),
    ...fieldsFor(surges),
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
    h('a', {...link, 'data-key': since}, `${dateTime(since)} to ${clock(until)}`),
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
  // Each spike that is listed has its commits read.
  const top = field('spikes') === 'all' ? Number.MAX_SAFE_INTEGER : null;
  const flags = {unusual: true, since: instant(from), until: instant(to), top};
  const answer = await ask(log, 'stats', flags, signal);
  /** @type {{spikes: Spike[], left_out: number}} */
  const {spikes: found, left_out} = answer.lines[0] ?? {spikes: [], left_out: 0};
  const list = h(
    'ol',
    {class: 'spikes'},
    found.map(spike => spikeItem(log, spike)),
  );
  return [
    left_out > 0 &&
      soft(
        `These are the highest ${found.length} of ${counted(found.length + left_out, 'spike')}. `,
        h('a', amending({spikes: 'all'}), 'Show all'),
      ),
    found.length > 0 ? list : nothing(answer, 'No trouble stands out above the log’s normal rate.'),
    notesOf(answer),
  ];
}

/**
 * It fails rather than hang, so that the next poll can try again.
 *
 * @param {string} log
 * @param {AbortSignal} signal
 */
function promptExtentOf(log, signal) {
  const late = new AbortController();
  const giveUp = () =>
    late.abort(new Error(`the console has not answered for ${roughly(patience)}`));
  const timer = setTimeout(giveUp, patience);
  return extentOf(log, AbortSignal.any([signal, late.signal])).finally(() => clearTimeout(timer));
}

/**
 * @param {Extent} extent
 * @param {string | null} problem Why the page is behind the log, if it is.
 */
function following({last, last_at}, problem) {
  const age = Date.now() - timeOf(last_at);
  const newest = last_at
    ? `#${last}, at ${dateTime(last_at)}${age >= minute ? `, ${roughly(age)} ago` : ''}`
    : null;
  if (problem !== null) {
    return [
      h('span', {class: 'notice bad', role: 'alert'}, `Not following: ${problem}`),
      newest && `The last commit that is known is ${newest}`,
    ];
  }
  return [
    h('span', {class: 'live'}, 'Following the log'),
    newest ? ` · the last commit is ${newest}` : ' · it has no commits that can be read',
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
  const panels = h(
    'div',
    {class: 'columns'},
    chart.element,
    h('div', {class: 'page'}, hit.element, ranking.element),
  );
  fill(
    root,
    h(
      'header',
      {class: 'bar'},
      h('div', {}, h('h1', {}, 'Overview of ', h('bdi', {}, log)), status),
      picker,
    ),
    panels,
  );

  /** @type {string | null} */
  let pollFailure = null;
  const showStatus = () => {
    const {from, to} = windowIn(extent);
    const problem = pollFailure ?? (chart.hasAlert ? 'the chart is not up to date' : null);
    if (isLive) fill(status, following(extent, problem));
    else if (panels.hidden) fill(status, 'The log has no commits that can be read.');
    else fill(status, `${dateTime(from)} to ${dateTime(to)}`);
  };

  /** @type {{key: string, answer: import('../api.js').Answer<Statistics>} | undefined} */
  let counts;
  /**
   * @param {Period} period
   * @param {string} key
   * @param {AbortSignal} signal
   */
  const chartOf = async (period, key, signal) => {
    const interval = roundInterval(period, mostBars);
    const flags = {
      since: instant(period.from),
      until: instant(period.to),
      interval: `${interval / second}s`,
    };
    if (counts?.key !== key) counts = {key, answer: await ask(log, 'stats', flags, signal)};
    const {answer} = counts;
    return [
      (answer.lines[0] && troubleChart(answer.lines[0], interval)) ??
        nothing(answer, 'Nobody was removed or refused in this window.'),
      notesOf(answer),
    ];
  };

  let ranked = {at: 0, last: 0};
  /** @type {import('../parts/long_list.js').Place[]} */
  let places = [];
  /** @param {Panel[]} due */
  const refresh = async due => {
    const {first, last, last_at} = extent;
    panels.hidden = last_at === null;
    showStatus();
    if (last_at === null) return;
    const period = windowIn(extent);
    const selection = [field('from'), field('to'), chosenTopics()];
    if (Date.now() - ranked.at >= betweenRankings) ranked = {at: Date.now(), last};
    if (due.includes(ranking)) {
      const key = [chosenRange(), field('spikes'), ranked.last];
      void ranking.show(signal => spikes(log, period, signal), key);
    }
    if (due.includes(hit)) {
      const isStillOpen = (selectedPeriod()?.to ?? 0) > Date.parse(last_at);
      void hit.show(signal => whoWasHit(log, places, signal), [selection, isStillOpen && last]);
    }
    if (due.includes(chart)) {
      const key = `${period.from} ${first} ${last}`;
      await chart.show(signal => chartOf(period, key, signal), [key, selection]);
      showStatus();
    }
  };

  const poll = async () => {
    if (!document.hidden) {
      try {
        extent = await promptExtentOf(log, signal);
        pollFailure = null;
      } catch (error) {
        pollFailure = messageOf(error);
      }
      if (signal.aborted) return;
      // A new question would give up one that is still under way, and a new chart would end a drag.
      void refresh(
        [chart, ranking, hit].filter(
          panel => !panel.isLoading && !panel.element.querySelector('.dragging'),
        ),
      );
    }
    if (!signal.aborted) setTimeout(poll, betweenPolls);
  };
  if (isLive) setTimeout(poll, betweenPolls);

  return () => {
    places = [0, 1].map(() => ({start: 0, scrollTop: 0}));
    fill(
      picker,
      Object.keys(ranges).map(range =>
        choice(
          range,
          amending({last: range, since: null, until: null, from: null, to: null}),
          isLive && field('since') === null && range === chosenRange(),
        ),
      ),
    );
    const onScreen = () => {
      const selected = selectedPeriod();
      return selected ? {from: selected.from, to: selected.to - 1} : windowIn(extent);
    };
    fill(
      selector,
      periodForm([field('from'), field('to')], onScreen, (from, to) => go(amended({from, to}))),
    );
    void refresh([chart, ranking, hit]);
  };
}
