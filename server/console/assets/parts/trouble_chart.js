// Removals and refusals over time, with a row for each cause.

import {counted, digits, h} from '../dom.js';
import {amended, amending, field, fields, go} from '../route.js';
import {dateTime, instant, roughly, second, timeOf} from '../time.js';
import {placed, timeChart} from './time_chart.js';

/** So that a rare cause does not look like a spike. */
const leastScale = 10;

/**
 * As the command line writes it: `Left:expired`, or `party_full`.
 *
 * @param {Topic} topic
 */
export const labelOf = ({type, cause, reason}) => reason ?? [type, cause].filter(Boolean).join(':');

/**
 * The fields of the URL that choose `topics`.
 *
 * @param {Topic[]} topics
 */
export const fieldsFor = topics => ({
  event: topics.filter(({type}) => type).map(labelOf),
  reason: topics.filter(({reason}) => reason).map(labelOf),
});

/** The topics that the URL chooses, each with the flag of `stats` that keeps only that one. */
export const chosenTopics = () =>
  ['event', 'reason'].flatMap(flag => fields(flag).map(label => ({flag, label})));

/** The period that the URL selects. Its `to` names a whole second. */
export function selectedPeriod() {
  const [from, to] = [field('from'), field('to')].map(timeOf);
  return from <= to ? {from, to: to + second} : null;
}

/**
 * Null if nobody was removed or refused.
 *
 * @param {Statistics} statistics
 * @param {number} interval
 */
export function troubleChart(statistics, interval) {
  const removals = statistics.events.filter(series => series.removal);
  const intervals = Math.max(
    ...[...removals, ...statistics.refusals].map(series => series.by_interval.length),
  );
  if (intervals <= 0) return null;
  const start = Date.parse(statistics.start);
  const period = {from: start, to: start + intervals * interval};

  /** @param {Series} series */
  const row = series => {
    const name = labelOf(series);
    const peak = Math.max(...series.by_interval);
    const isChosen = chosenTopics().some(({label}) => label === name);
    const link = amending(fieldsFor(isChosen ? [] : [series]));
    const bars = series.by_interval.map((count, index) => {
      const from = start + index * interval;
      return (
        count > 0 &&
        h(
          'div',
          {
            class: `column ${series.removal ? 'removal' : 'refusal'}`,
            'aria-label': `${digits(count)} ${name} in the ${roughly(interval)} from ${dateTime(from)}`,
            style: placed(period, from, from + interval),
          },
          h('i', {style: {height: `${(100 * count) / Math.max(peak, leastScale)}%`}}),
        )
      );
    });
    const players = `${statistics.players_estimated ? 'about ' : ''}${counted(series.players, 'player')}`;
    return {
      label: [
        h('a', {...link, 'aria-current': isChosen && 'true', 'data-key': name}, name),
        h('small', {class: 'soft'}, `${digits(series.total)} · ${players} · peak ${digits(peak)}`),
      ],
      track: h('div', {class: 'columns-of-bars', 'aria-hidden': 'true'}, bars),
    };
  };
  /** @type {(title: string, all: Series[]) => {label: Child, track?: Child}[]} */
  const section = (title, all) => [
    {label: all.length > 0 ? title : `No ${title.toLowerCase()}`},
    ...all.toSorted((one, other) => other.total - one.total).map(row),
  ];

  const selected = selectedPeriod();
  /** @type {(round: (value: number) => number, time: number) => number} */
  const snapped = (round, time) => start + round((time - start) / interval) * interval;
  /** @param {Period} dragged */
  const select = ({from, to}) =>
    go(
      amended({
        from: instant(snapped(Math.floor, from)),
        to: instant(snapped(Math.ceil, Math.max(to, from + 1)) - second),
      }),
    );
  return timeChart({
    period,
    rows: [...section('Removals', removals), ...section('Refusals', statistics.refusals)],
    over:
      selected &&
      selected.to > period.from &&
      selected.from < period.to &&
      h('div', {class: 'selection', style: placed(period, selected.from, selected.to)}),
    hint: `A bar is ${roughly(interval)}, and each row has its own scale. Drag over a spike to see who was hit.`,
    onDrag: select,
    onClick: time => select({from: time, to: time}),
  });
}
