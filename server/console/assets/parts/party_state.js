// A party just after a commit, with what the commit changed marked.

import {h, soft, table} from '../dom.js';
import {clock} from '../time.js';
import {playerLink} from './links.js';

/**
 * Every key of either side, with the kind of its change.
 *
 * @template Value
 * @param {[string, Value][]} before
 * @param {[string, Value][]} after
 * @returns {{key: string, was: Value, is: Value, change: 'added' | 'removed' | null}[]}
 */
function paired(before, after) {
  const [old, now] = [new Map(before), new Map(after)];
  return [...new Map([...before, ...after])].map(([key, is]) => {
    if (!now.has(key)) return {key, was: is, is, change: 'removed'};
    return {key, was: old.get(key) ?? is, is, change: old.has(key) ? null : 'added'};
  });
}

/**
 * @param {'added' | 'removed' | null} change
 * @param {Child} content
 */
const marked = (change, content) =>
  change === null ? content : h(change === 'added' ? 'ins' : 'del', {}, content);

/**
 * @param {string} was
 * @param {string} is
 */
const compared = (was, is) =>
  was === is
    ? h('bdi', {}, is)
    : h('mark', {}, h('s', {}, h('bdi', {}, was)), was && is && ' → ', h('bdi', {}, is));

/**
 * @param {object | undefined} values
 * @returns {[string, string][]}
 */
const entriesOf = (values, prefix = '') =>
  Object.entries(values ?? {}).map(([key, value]) => [
    prefix + key,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);

/**
 * @param {[string, string][]} before
 * @param {[string, string][]} after
 */
function values(before, after) {
  const all = paired(before, after).map(({key, was, is, change}) =>
    h('div', {}, h('dt', {}, h('bdi', {}, key)), h('dd', {}, marked(change, compared(was, is)))),
  );
  return all.length > 0 && h('dl', {}, all);
}

/**
 * @param {Party | null} party
 * @returns {[string, string][]}
 */
const factsOf = party =>
  party === null
    ? []
    : entriesOf({
        state: party.state,
        seats: `${party.members.length} of ${party.max_size}`,
        access: party.access + (party.listed ? ', listed' : ''),
        version: party.version,
        ...(party.ready_check && {'ready check': `until ${clock(party.ready_check.ends_at)}`}),
        ...(party.last_match && {'last match': party.last_match}),
      });

/** @param {Party | null} party */
const dataOf = party => [
  ...entriesOf(party?.data),
  ...entriesOf(party?.tags, 'tag '),
  ...entriesOf(party?.settings, 'setting '),
];

/**
 * @param {Party | null} party
 * @returns {[string, {name: string | null, cells: string[], data: [string, string][]}][]}
 */
const membersOf = party =>
  (party?.members ?? []).map(({id, name, online, ready, data, properties}) => [
    id,
    {
      name,
      cells: [
        id === party?.leader ? 'leader' : 'member',
        online ? 'online' : 'offline',
        ready ? 'ready' : 'not ready',
      ],
      data: [...entriesOf(data), ...entriesOf(properties, 'property ')],
    },
  ]);

/**
 * @param {string} log
 * @param {Step} step
 */
function roster(log, {before, after}) {
  const rows = paired(membersOf(before.party), membersOf(after.party)).map(
    ({key, was, is, change}) =>
      h(
        'tr',
        {class: change},
        h('td', {}, marked(change, playerLink(log, key, is.name))),
        is.cells.map((cell, index) => h('td', {}, compared(was.cells[index], cell))),
        h('td', {}, values(was.data, is.data)),
      ),
  );
  return table(['Member', 'Role', 'Presence', 'Ready', 'Data'], rows);
}

/**
 * @param {string} title
 * @param {Child} content
 */
const group = (title, content) =>
  h('div', {role: 'group', 'aria-label': title}, h('h3', {}, title), content || soft('None'));

/**
 * @param {string} log
 * @param {Step} step
 */
export function partyState(log, step) {
  const {before, after} = step;
  if (before.party === null && after.party === null)
    return soft('The party was not open at this moment.');
  /**
   * @param {string} title
   * @param {(state: PartyState) => [string, Child][]} items
   */
  const list = (title, items) => {
    const all = paired(items(before), items(after)).map(({is, change}) =>
      h('li', {}, marked(change, is)),
    );
    return group(title, all.length > 0 && h('ul', {}, all));
  };
  /** @type {(ids: string[] | undefined) => [string, Child][]} */
  const players = ids => (ids ?? []).map(id => [id, playerLink(log, id)]);
  return [
    after.party === null && h('p', {class: 'notice'}, 'This commit closed the party.'),
    h('div', {class: 'facts'}, values(factsOf(before.party), factsOf(after.party))),
    roster(log, step),
    h(
      'div',
      {class: 'groups'},
      list('Invites', ({invites}) =>
        invites.map(({id, from, to, expires_at}) => [
          `${id} ${expires_at}`,
          [
            playerLink(log, to),
            ' from ',
            h('bdi', {}, from),
            expires_at && `, until ${clock(expires_at)}`,
          ],
        ]),
      ),
      list('Requests to join', ({party}) => players(party?.requests)),
      list('Suggested', ({party}) => players(party?.suggested)),
      list('Bans', ({party}) => players(party?.banned)),
    ),
    group('Data', values(dataOf(before.party), dataOf(after.party))),
  ];
}
