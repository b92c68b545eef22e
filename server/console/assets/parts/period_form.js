import {h} from '../dom.js';
import {dateOf, dateTime, day, instant, timesAt} from '../time.js';
import {messageOf} from './panel.js';

const written =
  /^(\d{4}-\d\d-\d\d)?[T\s]*(?:(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(Z|UTC|[+-](?:0\d|1[0-4]):\d\d)?)?$/i;

/**
 * Reads `2026-03-01 21:40:02`, in the viewer's zone unless it has an offset. Without the time or the
 * seconds, an end reaches to the last second of its day or minute. Throws a message for the user.
 *
 * @param {string} text
 * @param {boolean} isEnd
 * @param {number} near Without a date, it is the first such time from this on.
 */
function readTime(text, isEnd, near) {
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
  const times = date
    ? readings(date)
    : ([near, near + day]
        .map(dateOf)
        .map(readings)
        .find(found => found.some(time => time >= near)) ?? []);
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
 * @param {() => number} latest A time of day alone is in the day up to this, or follows a typed start.
 * @param {(first: string | null, last: string | null) => void} apply
 */
export function periodForm(times, latest, apply) {
  const inputs = times.map((time, index) => {
    const value = time !== null && !Number.isNaN(Date.parse(time)) && dateTime(time);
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
   * @param {number} near
   */
  const read = (index, near) => {
    const input = inputs[index];
    const text = input.value.trim();
    if (text === '') return null;
    try {
      return text === input.defaultValue
        ? times[index]
        : instant(readTime(text, index === 1, near));
    } catch (error) {
      input.setCustomValidity(messageOf(error));
      return null;
    }
  };
  /** @param {Event} event */
  const submit = event => {
    event.preventDefault();
    // A complaint may name a time a little after the last commit.
    const dayBefore = latest() - day + day / 24;
    const first = read(0, dayBefore);
    const start = first === null ? NaN : Date.parse(first);
    const isStartTyped = first !== null && first !== times[0];
    const last = read(1, isStartTyped ? start : dayBefore);
    if (last !== null && Date.parse(last) < start)
      inputs[1].setCustomValidity('This is before the start.');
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
