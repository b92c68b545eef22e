// The moment of a story that the URL points at: a commit's `position`, a time or a period `at`, or
// else the timeline's `zoom`.

import {field} from '../route.js';
import {timeOf} from '../time.js';

/**
 * Reads `FROM..TO`, or one time as a period of no length.
 *
 * @param {'at' | 'zoom'} name
 * @returns {Period | null}
 */
export function periodIn(name) {
  const [from, to = from] = (field(name) ?? '').split('..').map(timeOf);
  return from <= to ? {from, to} : null;
}

/** The time that was chosen, if it is no period. */
export function chosenTime() {
  const period = periodIn('at');
  return period && period.from === period.to ? period.from : null;
}

/**
 * The index of the first item of that moment, or else of the last before it, or -1.
 *
 * @param {{at: string, position?: number, positions?: number[]}[]} items In order of time.
 */
export function landing(items) {
  const wanted = Number(field('position') ?? NaN);
  const exact = items.findIndex(
    item => item.position === wanted || item.positions?.includes(wanted),
  );
  if (exact >= 0) return exact;
  const period = periodIn('at') ?? (Number.isNaN(wanted) ? periodIn('zoom') : null);
  if (!period) return items.findLastIndex(({position = Infinity}) => position < wanted);
  const first = items.findIndex(({at}) => Date.parse(at) >= period.from);
  if (first < 0) return items.length - 1;
  return Date.parse(items[first].at) <= period.to ? first : first - 1;
}
