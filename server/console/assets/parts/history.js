// A player's commits, with filters that are kept in the URL.

import {ask} from '../api.js';
import {h, table} from '../dom.js';
import {amended, field, go} from '../route.js';
import {clock, dateOf} from '../time.js';
import {badge} from './badge.js';
import {commitUrl, linked} from './links.js';
import {Panel, paged} from './panel.js';

const textFilters = {event: 'Event, as in Left:expired', reason: 'Reason', origin: 'Origin'};

/**
 * Gives a function that makes a row of `columns` cells whenever the day changes.
 *
 * @param {number} columns
 */
export function dayHeadings(columns) {
  let last = '';
  /** @param {string} at */
  return at =>
    dateOf(at) !== last &&
    h('tr', {class: 'day'}, h('th', {colspan: columns}, (last = dateOf(at))));
}

/**
 * @param {string} log
 * @param {import('../api.js').Answer<Commit>} answer
 */
function commitTable(log, answer) {
  const list = table(['Time', 'Commit', 'What happened'], []);
  const headingFor = dayHeadings(3);
  const footer = paged(answer, commits => {
    for (const {at, position, text, highlight, command} of commits) {
      list
        .querySelector('tbody')
        ?.append(
          ...[headingFor(at) || []].flat(),
          h(
            'tr',
            {class: highlight},
            h('td', {class: 'time'}, clock(at)),
            h('td', {class: 'time'}, h('a', {href: commitUrl(log, position)}, `#${position}`)),
            h(
              'td',
              {},
              badge(highlight),
              linked(log, text, position),
              command.origin && [' ', h('bdi', {class: 'chip', title: 'origin'}, command.origin)],
            ),
          ),
        );
    }
  });
  return [answer.lines.length > 0 && list, footer];
}

/**
 * @param {import('./subject.js').Subject} subject
 * @param {AbortSignal} signal
 */
export function historyPanel({log, flags}, signal) {
  const refused = h('input', {type: 'checkbox'});
  const inputs = Object.entries(textFilters).map(([name, placeholder]) =>
    h('input', {name, placeholder, 'aria-label': placeholder, type: 'search'}),
  );
  /** @param {Event} event */
  const apply = event => {
    event.preventDefault();
    const url = amended({
      refused: refused.checked,
      ...Object.fromEntries(inputs.map(input => [input.name, input.value.trim() || null])),
    });
    if (url !== amended({})) go(url);
  };
  const panel = new Panel(
    'History',
    signal,
    h(
      'form',
      {class: 'tools filters', change: apply, submit: apply},
      inputs,
      h('label', {}, refused, 'Only refusals'),
      h('button', {hidden: true}),
    ),
  );

  const update = () => {
    refused.checked = field('refused') !== null;
    for (const input of inputs) input.value = field(input.name) ?? '';
    const filters = {
      refused: refused.checked,
      ...Object.fromEntries(inputs.map(input => [input.name, field(input.name)])),
    };
    void panel.show(
      async signal =>
        commitTable(
          log,
          await ask(log, 'history', {...flags, ...filters, sentences: true, limit: 200}, signal),
        ),
      filters,
    );
  };
  return {element: panel.element, update};
}
