// What a player lost and why, when they played with whom, and all their commits.

import {ask} from '../api.js';
import {fill, h, soft, table} from '../dom.js';
import {badge} from '../parts/badge.js';
import {historyPanel} from '../parts/history.js';
import {linked, partyLink, playerLink} from '../parts/links.js';
import {Panel, notesOf, paged} from '../parts/panel.js';
import {loadSubject, seenText} from '../parts/subject.js';
import {TimelinePanel, periodOf} from '../parts/timeline.js';
import {amended, field} from '../route.js';
import {dateTime, roughly} from '../time.js';

/**
 * Each explanation costs a past state, so at first they go back only this many of the player's
 * removals and refusals.
 */
const recentSetbacks = 4;

/**
 * @param {string} log
 * @param {import('../api.js').Answer<Explanation>} answer
 * @param {Mark[]} setbacks They tell a removal from a player's own leaving.
 */
function explanations(log, answer, setbacks) {
  const list = h('ul', {class: 'why', tabindex: 0});
  const footer = paged(answer, lines =>
    list.append(
      ...lines.map(({kind, at, text}) =>
        h(
          'li',
          {},
          h(
            'div',
            {},
            h(
              'span',
              {class: 'kind'},
              badge(
                kind === 'refusal'
                  ? kind
                  : setbacks.find(mark => mark.at === at && mark.kind === kind)?.kind,
              ),
              kind.replace('_', ' '),
            ),
            h('div', {class: 'time'}, dateTime(at)),
          ),
          h('p', {}, linked(log, text)),
        ),
      ),
    ),
  );
  return [list, footer];
}

/**
 * @param {string} log
 * @param {Timeline | undefined} timeline Each lane but the first is a teammate's.
 */
function teammates(log, timeline) {
  const period = {since: field('since'), until: field('until')};
  const mates = (timeline?.lanes.slice(1) ?? []).map(({player, name, spans}) => {
    const stays = spans.filter(({condition}) => condition === 'member');
    const together = stays
      .map(stay => periodOf(stay, timeline && periodOf(timeline)))
      .reduce((sum, {from, to}) => sum + to - from, 0);
    return {player, name, together, party: stays.at(-1)?.party};
  });
  if (mates.length === 0)
    return soft(
      timeline ? 'They shared a party with nobody in this window.' : 'The timeline shows none.',
    );
  const rows = mates
    .sort((one, other) => other.together - one.together)
    .map(({player, name, together, party}) =>
      h(
        'tr',
        {},
        h('td', {}, playerLink(log, player, name, period)),
        h('td', {class: 'time'}, party !== undefined && partyLink(log, party)),
        h('td', {class: 'number'}, roughly(together)),
      ),
    );
  return table(['Player', 'Last in', ' Together'], rows);
}

/** @param {KnownPlayer | undefined} known */
function names(known) {
  if (!known?.names.length) return soft('The log has no name of theirs.');
  return h(
    'ul',
    {class: 'plain'},
    known.names.map(use => h('li', {}, h('bdi', {}, use.name), soft(seenText(use)))),
  );
}

/** @type {Page} */
export async function playerPage(root, signal) {
  const subject = await loadSubject(signal);
  const {log, flags, known} = subject;
  const why = new Panel('Why', signal);
  const mates = new Panel('Teammates', signal);
  /** @type {Mark[] | undefined} */
  let setbacks;
  const showWhy = () => {
    if (!setbacks) return;
    const isCut = setbacks.length > recentSetbacks && field('why') !== 'all';
    const since = isCut ? setbacks.at(-recentSetbacks)?.at : flags.since;
    void why.show(async signal => {
      const answer = await ask(log, 'why', {...flags, since}, signal);
      return [
        isCut &&
          soft(
            `These are the latest, from ${dateTime(since ?? '')} on. `,
            h('a', {href: amended({why: 'all'})}, 'Explain the whole window'),
          ),
        answer.lines.length > 0 ? explanations(log, answer, setbacks ?? []) : notesOf(answer),
      ];
    }, since);
  };
  const timeline = new TimelinePanel(subject, signal, {
    onLoad: loaded => {
      setbacks =
        loaded?.marks
          .filter(({player}) => player === flags.player)
          .sort((one, other) => one.at.localeCompare(other.at)) ?? [];
      showWhy();
      void mates.show(async () => teammates(log, loaded), Boolean(loaded));
    },
  });
  const history = historyPanel(subject, signal);
  const used = new Panel('Names used', signal);
  void used.show(async () => names(known));

  fill(
    root,
    subject.header,
    why.element,
    timeline.element,
    h(
      'div',
      {class: 'columns'},
      history.element,
      h('div', {class: 'page'}, used.element, mates.element),
    ),
  );
  return () => {
    showWhy();
    timeline.update();
    history.update();
  };
}
