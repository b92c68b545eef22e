// A player's or a match's commits, with filters that are kept in the URL.

import {askAll} from '../api.js';
import {h, table} from '../dom.js';
import {amended, field, go} from '../route.js';
import {clock, dateOf} from '../time.js';
import {badge} from './badge.js';
import {commitUrl, linked} from './links.js';
import {LongList} from './long_list.js';
import {landing} from './moment.js';
import {Panel, notesOf} from './panel.js';

const textFilters = {event: 'Event, as in Left:expired', reason: 'Reason', origin: 'Origin'};

/**
 * For a table of three columns: a row with the date, unless the item before has the same.
 *
 * @param {{at: string}} item
 * @param {{at: string} | undefined} previous
 */
export const dayHeading = ({at}, previous) =>
  (!previous || dateOf(previous.at) !== dateOf(at)) &&
  h('tr', {class: 'day'}, h('th', {colspan: 3}, dateOf(at)));

/**
 * @param {string} log
 * @param {Commit} commit
 */
function commitRow(log, {at, position, text, highlight}) {
  /** So that Back returns to this row. @param {Event} event */
  const click = ({target}) => {
    if (target instanceof HTMLAnchorElement)
      history.replaceState(history.state, '', amended({at, position}));
  };
  return h(
    'tr',
    {class: highlight, click},
    h('td', {class: 'time'}, clock(at)),
    h('td', {class: 'time'}, h('a', {href: commitUrl(log, position)}, `#${position}`)),
    h('td', {}, badge(highlight), linked(log, text, position)),
  );
}

/**
 * @param {{log: string, flags: Flags}} subject
 * @param {AbortSignal} signal
 * @param {(commit: Commit | undefined) => void} onLand Told of the commit at the URL's moment.
 */
export function historyPanel({log, flags}, signal, onLand) {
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

  let land = () => {};
  const update = () => {
    refused.checked = field('refused') !== null;
    for (const input of inputs) input.value = field(input.name) ?? '';
    const filters = {
      refused: refused.checked,
      ...Object.fromEntries(inputs.map(input => [input.name, field(input.name)])),
    };
    void panel.show(async signal => {
      land = () => onLand(undefined);
      /** @type {import('../api.js').Answer<Commit>} */
      const answer = await askAll(log, 'history', {...flags, ...filters, sentences: true}, signal);
      const list = new LongList(answer.lines, {
        noun: ['commit'],
        row: commit => commitRow(log, commit),
        heading: dayHeading,
        frame: rows => table(['Time', 'Commit', 'What happened'], rows),
        isDamaged: answer.isDamaged,
      });
      land = () => {
        const index = landing(answer.lines);
        list.pointAt(index);
        onLand(answer.lines[index]);
      };
      land();
      return [list.element, notesOf(answer)];
    }, filters);
    land();
  };
  return {element: panel.element, update};
}
