// A match of a queue, from its first entry to its end.

import {askAll} from '../api.js';
import {fill, h, soft, table} from '../dom.js';
import {historyPanel} from '../parts/history.js';
import {playerLink} from '../parts/links.js';
import {Panel, notesOf} from '../parts/panel.js';
import {field, queryOf} from '../route.js';
import {dateTime, roughly} from '../time.js';

/**
 * Everyone who had a seat, by team, with how they came and went.
 *
 * @param {string} log
 * @param {string} match
 * @param {Commit[]} commits
 */
function seatTable(log, match, commits) {
  const events = commits.flatMap(({at, events}) => events.map(event => ({...event, at})));
  const queuedAt = new Map(
    events.filter(({type}) => type === 'Queued').map(({entry, at}) => [entry, at]),
  );
  const own = events.filter(event => event.match === match);
  const rows = own
    .flatMap(({seats = [], type, at}, index) =>
      seats.map(({player, team, entry}) => {
        const queued = queuedAt.get(entry);
        const left = own
          .slice(index)
          .find(event => event.type === 'MatchLeft' && event.player === player);
        const notes = [
          type === 'MatchFilled' && `came by backfill at ${dateTime(at)}`,
          left && `left at ${dateTime(left.at)}`,
        ];
        const cells = [
          String(team + 1),
          playerLink(log, player, null, {at}),
          queued ? roughly(Date.parse(at) - Date.parse(queued)) : 'not known',
          notes.filter(Boolean).join(', and '),
        ];
        return {team, cells};
      }),
    )
    .sort((one, other) => one.team - other.team)
    .map(({cells}) =>
      h(
        'tr',
        {},
        cells.map(cell => h('td', {}, cell)),
      ),
    );
  return rows.length > 0 && table(['Team', 'Player', 'Waited', 'Notes'], rows);
}

/** @type {Page} */
export async function matchPage(root, signal) {
  const log = field('log') ?? '';
  const match = field('match') ?? '';
  const teams = new Panel('Teams', signal);
  const history = historyPanel({log, flags: {match}}, signal, () => {});
  fill(
    root,
    h(
      'header',
      {class: 'subject'},
      soft(h('a', {href: queryOf({log})}, log), ' › match'),
      h('h1', {}, 'Match ', h('bdi', {}, match)),
    ),
    teams.element,
    history.element,
  );
  void teams.show(async signal => {
    /** @type {import('../api.js').Answer<Commit>} */
    const answer = await askAll(log, 'history', {match}, signal);
    const seats = seatTable(log, match, answer.lines);
    const hasNoTeams = !seats && answer.lines.length > 0;
    return [seats, hasNoTeams && soft('The log has no teams for it.'), notesOf(answer)];
  });
  return history.update;
}
