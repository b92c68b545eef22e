// Times in the viewer's zone. A time is milliseconds since 1970, or RFC 3339 text.

export const second = 1000;
export const minute = 60 * second;
export const hour = 60 * minute;
export const day = 24 * hour;

/** @param {string | undefined} timeZone */
const formatterFor = timeZone =>
  new Intl.DateTimeFormat('sv-SE', {timeZone, dateStyle: 'short', timeStyle: 'medium'});

export const browserZone = formatterFor(undefined).resolvedOptions().timeZone;

let zoneName = 'UTC';
let formatter = formatterFor(zoneName);

export const zone = () => zoneName;

/**
 * With its case mended. Throws a `RangeError` for a name that the browser does not know.
 *
 * @param {string} name
 */
export function spelled(name) {
  const known = formatterFor(name).resolvedOptions().timeZone;
  // The browser may also give an old alias, which the console's machine can lack.
  return known.toLowerCase() === name.toLowerCase() ? known : name;
}

/** @param {string} name */
export function setZone(name) {
  formatter = formatterFor(name);
  zoneName = name;
}

/** @param {number} time */
const wallClock = time => formatter.format(time);

/**
 * `2026-03-01 21:40:02`, with an offset in an hour that the zone's clocks repeat.
 *
 * @param {number | string} when
 */
export function dateTime(when) {
  const time = new Date(when).getTime();
  const text = wallClock(time);
  if (offsetAt(time - day) === offsetAt(time + day) || timesAt(text).length === 1) return text;
  const offset = offsetAt(time);
  return `${text}${offset < 0 ? '-' : '+'}${instant(Math.abs(offset)).slice(11, 16)}`;
}

/** @param {number | string} time */
export const dateOf = time => wallClock(new Date(time).getTime()).slice(0, 10);
/** @param {number | string} time */
export const clock = time => dateTime(time).slice(11);

/**
 * To the second, for a URL.
 *
 * @param {number} time
 */
export const instant = time => new Date(time).toISOString().replace(/\.\d+/, '');

/**
 * NaN unless `text` is a time with its offset, which no zone can read otherwise.
 *
 * @param {string | null | undefined} text
 */
export const timeOf = text =>
  text && /:\d.*(Z|[+-]\d\d:\d\d)$/.test(text) ? Date.parse(text) : NaN;

/** @param {number} time */
const offsetAt = time =>
  Date.parse(`${wallClock(time).replace(' ', 'T')}Z`) - Math.floor(time / second) * second;

/**
 * The times at which the zone's clocks read `2026-03-01 21:40:02`. Around a change of the clocks
 * there are none, or two.
 *
 * @param {string} text
 */
export function timesAt(text) {
  const asUtc = Date.parse(`${text.replace(' ', 'T')}Z`);
  if (Number.isNaN(asUtc)) return [];
  const times = new Set([asUtc - day, asUtc + day].map(near => asUtc - offsetAt(near)));
  return [...times].filter(time => wallClock(time) === text);
}

/**
 * `2h 5m`, to its two largest units.
 *
 * @param {number} length
 */
export function roughly(length) {
  const parts = [
    `${Math.floor(length / day)}d`,
    `${Math.floor((length % day) / hour)}h`,
    `${Math.floor((length % hour) / minute)}m`,
    `${Math.floor((length % minute) / second)}s`,
  ];
  const first = parts.findIndex(part => !part.startsWith('0'));
  return (
    parts
      .slice(first, first + 2)
      .filter(part => !part.startsWith('0'))
      .join(' ') || '0s'
  );
}

const roundIntervals = [
  ...[1, 2, 5, 10, 15, 30].map(count => count * second),
  ...[1, 2, 5, 10, 15, 30].map(count => count * minute),
  ...[1, 2, 3, 6, 12].map(count => count * hour),
];

/**
 * The shortest round interval of which `period` has at most `most`.
 *
 * @param {Period} period
 * @param {number} most
 */
export function roundInterval({from, to}, most) {
  const least = (to - from) / most;
  return roundIntervals.find(interval => interval >= least) ?? Math.ceil(least / day) * day;
}

/**
 * The round times within `period`, with their labels.
 *
 * @param {Period} period
 * @returns {{at: number, label: string}[]}
 */
export function ticks(period) {
  const step = roundInterval(period, 8);
  const offset = offsetAt(period.from);
  const found = [];
  for (
    let at = Math.ceil((period.from + offset) / step) * step - offset;
    at < period.to;
    at += step
  ) {
    const time = step < minute ? clock(at) : clock(at).slice(0, 5);
    found.push({
      at,
      label: step >= day || time === '00:00' ? dateOf(at + 2 * hour).slice(5) : time,
    });
  }
  return found;
}
