// Everyone who was hit in the period that the overview has selected.

import {ask} from '../api.js';
import {button, counted, digits, h, soft, table} from '../dom.js';
import {amended, amending, field, fields, go} from '../route.js';
import {instant, minute} from '../time.js';
import {partyLink, playerLink} from './links.js';
import {LongList} from './long_list.js';
import {notesOf, nothing} from './panel.js';
import {chosenTopics, selectedPeriod} from './trouble_chart.js';

/** @typedef {import('../api.js').Answer<{groups: Group[], left_out: number}>} Ranking */
/** @typedef {(flags: Flags) => Promise<Ranking>} Ranker */
/** @typedef {{player?: string, party?: number, times: number, what: string}} Hit */

const everyone = Number.MAX_SAFE_INTEGER;
/** Most who were active in a period were not hit, so at first only so many are asked for. */
const likelyMost = 1000;

/** @param {Ranking} answer */
const groupsOf = answer => answer.lines[0]?.groups ?? [];

/**
 * @param {Ranker} rank
 * @returns {Promise<{answers: Ranking[], hits: Hit[]}>}
 */
async function removedOrRefused(rank) {
  /** @param {Group} group */
  const isHit = ({removals, refusals}) => removals + refusals > 0;
  let answer = await rank({by: 'player', top: likelyMost});
  // Those who were hit rank first.
  if (answer.lines[0]?.left_out > 0 && groupsOf(answer).every(isHit))
    answer = await rank({by: 'player', top: everyone});
  const hits = groupsOf(answer)
    .filter(isHit)
    .map(({player, removals, refusals}) => ({
      player,
      times: removals + refusals,
      what: [removals && counted(removals, 'removal'), refusals && counted(refusals, 'refusal')]
        .filter(Boolean)
        .join(', '),
    }));
  return {answers: [answer], hits};
}

/**
 * A topic that names no player, such as the end of a join code, hits parties.
 *
 * @param {Ranker} rank
 * @param {ReturnType<typeof chosenTopics>} topics
 * @returns {Promise<{answers: Ranking[], hits: Hit[]}>}
 */
async function hitBy(rank, topics) {
  const answers = await Promise.all(
    topics.map(async ({flag, label}) => {
      const players = await rank({by: 'player', top: everyone, [flag]: label});
      if (groupsOf(players).length > 0) return players;
      const parties = await rank({by: 'party', top: everyone, [flag]: label});
      return groupsOf(parties).length > 0 ? parties : players;
    }),
  );
  const bySubject = Map.groupBy(answers.flatMap(groupsOf), ({player, party}) => player ?? party);
  const hits = [...bySubject.values()].map(groups => {
    const counts = groups.flatMap(group => Object.entries(group.counts));
    return {
      player: groups[0].player,
      party: groups[0].party,
      times: counts.reduce((sum, [, count]) => sum + count, 0),
      what: counts.map(([label, count]) => `${digits(count)} ${label}`).join(', '),
    };
  });
  return {answers, hits: hits.sort((one, other) => other.times - one.times)};
}

/**
 * @param {string} log
 * @param {import('./long_list.js').Place[]} places Of the list of players, and that of parties.
 * @param {AbortSignal} signal
 */
export async function whoWasHit(log, places, signal) {
  const period = selectedPeriod();
  if (!period) return soft('Drag over the chart, choose a spike, or give both ends of a period.');
  const [since, until] = [field('from'), field('to')];
  const topics = chosenTopics();
  /** @type {Ranker} */
  const rank = flags => ask(log, 'stats', {...flags, since, until}, signal);
  const {answers, hits} = await (topics.length > 0 ? hitBy(rank, topics) : removedOrRefused(rank));
  const outcome = answers.find(({isDamaged}) => isDamaged) ?? {
    isDamaged: false,
    notes: [...new Set(answers.flatMap(({notes}) => notes))],
  };

  const story = {
    since: instant(period.from - 10 * minute),
    until: instant(period.to + 10 * minute),
    at: `${instant(period.from)}..${new Date(period.to - 1).toISOString()}`,
  };
  /** @param {Hit} hit */
  const row = ({player, party = 0, what}) =>
    h(
      'tr',
      {},
      h('td', {}, player ? playerLink(log, player, null, story) : partyLink(log, party, story)),
      h('td', {}, what),
    );
  /** @type {[one: 'player' | 'party', many: string][]} */
  const nouns = [
    ['player', 'players'],
    ['party', 'parties'],
  ];
  const lists = nouns.map(
    (noun, index) =>
      new LongList(
        hits.filter(hit => hit[noun[0]] !== undefined),
        {noun, row, frame: rows => table([noun[0], 'Hit by'], rows), isDamaged: outcome.isDamaged},
        places[index],
      ).element,
  );
  return [
    h(
      'p',
      {class: 'tools'},
      topics.length > 0 && h('span', {class: 'soft'}, 'Only'),
      topics.map(({flag, label}) =>
        button(
          `${label} ×`,
          () => go(amended({[flag]: fields(flag).filter(other => other !== label)})),
          {title: 'Drop this cause'},
        ),
      ),
      h('a', amending({since, until}), 'Zoom the chart to this period'),
    ),
    lists,
    // For a topic, the notes say why there is nobody.
    topics.length + hits.length === 0 &&
      nothing(outcome, 'No player was removed or refused in that period.'),
    notesOf(outcome),
  ];
}
