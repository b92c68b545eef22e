import {h} from '../dom.js';
import {dateOf, dateTime, fromWallClock, instant} from '../time.js';

/**
 * Reads `2026-03-01 21:40:02` in the viewer's zone. The date, the time or the seconds may be left
 * out. An end then reaches to the last second of its day or minute.
 *
 * @param {string} text
 * @param {string} usualDate
 * @param {boolean} isEnd
 * @returns {number} NaN if there is no such time.
 */
function readTime(text, usualDate, isEnd) {
  if (/(Z|[+-]\d\d:\d\d)$/.test(text)) return Date.parse(text);
  const parts = text.match(/^(\d{4}-\d\d-\d\d)?[T\s]*(?:(\d\d?):(\d\d)(?::(\d\d))?)?$/);
  if (!parts) return NaN;
  const rest = isEnd ? '59' : '00';
  const [, date = usualDate, hours = isEnd ? '23' : '00', minutes = rest, seconds = rest] = parts;
  return fromWallClock(`${date} ${hours.padStart(2, '0')}:${minutes}:${seconds}`);
}

/**
 * Two inputs for times in the viewer's zone. Either may be left empty.
 *
 * @param {(string | null)[]} times The first and the last.
 * @param {number} usual A time of day without a date is on the date of the other input, or of this.
 * @param {(first: string | null, last: string | null) => void} apply
 */
export function periodForm(times, usual, apply) {
  const inputs = times.map(time => {
    const value = time !== null && !Number.isNaN(Date.parse(time)) && dateTime(time);
    return h('input', {
      class: 'moment',
      placeholder: 'YYYY-MM-DD hh:mm',
      autocomplete: 'off',
      value,
    });
  });
  /** @param {Event} event */
  const submit = event => {
    event.preventDefault();
    const date =
      inputs
        .map(input => input.value)
        .join()
        .match(/\d{4}-\d\d-\d\d/)?.[0] ?? dateOf(usual);
    const [first, last] = inputs.map((input, index) => {
      const text = input.value.trim();
      // What was not edited stays as it was, even in an hour that the clocks repeat.
      if (text === '' || text === input.defaultValue) return text === '' ? null : times[index];
      const time = readTime(text, date, index === 1);
      if (!Number.isNaN(time)) return instant(time);
      input.setCustomValidity('Write a time that this zone has, such as 2026-03-01 21:40.');
      return null;
    });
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
