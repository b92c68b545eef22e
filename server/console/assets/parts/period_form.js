import {h} from '../dom.js';
import {dateOf, dateTime, day, instant, timeOf, timesAt} from '../time.js';
import {messageOf} from './panel.js';

const written =
  /^(\d{4}-\d\d-\d\d)?[T\s]*(?:(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(Z|UTC|[+-](?:0\d|1[0-4]):\d\d)?)?$/i;

/**
 * Of the times that `readings` gives for a date, those on the right day.
 *
 * @typedef {(readings: (date: string) => number[]) => number[]} DayChooser
 */

/**
 * The last day on screen on which the time is within `period`, or else the one on which it is nearest.
 *
 * @param {Period} period
 * @returns {DayChooser}
 */
const within =
  ({from, to}) =>
  readings => {
    /** @param {number[]} times */
    const distance = times => Math.min(...times.map(time => Math.max(from - time, time - to, 0)));
    const [last, before] = [to, Math.max(from, to - day)].map(dateOf).map(readings);
    return distance(before) < distance(last) ? before : last;
  };

/**
 * The first day on which the time is not before `start`.
 *
 * @param {number} start
 * @returns {DayChooser}
 */
const after = start => readings =>
  [start, start + day]
    .map(dateOf)
    .map(readings)
    .find(times => times.some(time => time >= start)) ?? [];

/**
 * Reads `2026-03-01 21:40:02`, in the viewer's zone unless it has an offset. Without the time or the
 * seconds, an end reaches to the last second of its day or minute. Throws a message for the user.
 *
 * @param {string} text
 * @param {boolean} isEnd
 * @param {DayChooser} chooseDay For a time without a date.
 */
function readTime(text, isEnd, chooseDay) {
  const rest = isEnd ? '59' : '00';
  const [isTime, date, hours = isEnd ? '23' : '00', minutes = rest, seconds = rest, offset] =
    text.match(written) ?? [];
  const clock = `${hours.padStart(2, '0')}:${minutes}:${seconds}`;
  /** @param {string} on */
  const readings = on =>
    offset
      ? [Date.parse(`${on}T${clock}${offset.toUpperCase().replace('UTC', 'Z')}`)].filter(
          Number.isFinite,
        )
      : timesAt(`${on} ${clock}`);
  const times = date ? readings(date) : chooseDay(readings);
  if (!isTime || times.length === 0)
    throw new Error('Write a time that this zone has, such as 2026-03-01 21:40.');
  if (times.length > 1)
    throw new Error(`The clocks show that twice. Write ${times.map(dateTime).join(' or ')}.`);
  return times[0];
}

/**
 * Two inputs for times in the viewer's zone. Either may be left empty.
 *
 * @param {(string | null)[]} times The first and the last.
 * @param {() => Period} onScreen A time alone is on one of its days, or follows a typed start.
 * @param {(first: string | null, last: string | null) => void} apply
 */
export function periodForm(times, onScreen, apply) {
  const inputs = times.map((time, index) => {
    const value = Number.isNaN(timeOf(time)) ? time : dateTime(timeOf(time));
    return h('input', {
      class: 'moment',
      placeholder: 'YYYY-MM-DD hh:mm',
      autocomplete: 'off',
      value,
      'data-key': `moment ${index}`,
    });
  });
  /**
   * @param {number} index
   * @param {DayChooser} chooseDay
   */
  const read = (index, chooseDay) => {
    const input = inputs[index];
    const text = input.value.trim();
    if (text === '') return null;
    try {
      return text === input.defaultValue
        ? times[index]
        : instant(readTime(text, index === 1, chooseDay));
    } catch (error) {
      input.setCustomValidity(messageOf(error));
      return null;
    }
  };
  /** @param {Event} event */
  const submit = event => {
    event.preventDefault();
    const first = read(0, within(onScreen()));
    const start = timeOf(first);
    const isStartTyped = first !== null && first !== times[0];
    const last = read(1, isStartTyped ? after(start) : within(onScreen()));
    if (timeOf(last) < start) inputs[1].setCustomValidity('This is before the start.');
    if (form.reportValidity()) apply(first, last);
  };
  const input = () => inputs.forEach(each => each.setCustomValidity(''));
  const form = h(
    'form',
    {class: 'tools', submit, input},
    h('label', {}, 'From ', inputs[0]),
    h('label', {}, 'to ', inputs[1]),
    h('button', {'data-key': 'period'}, 'Apply'),
  );
  return form;
}
