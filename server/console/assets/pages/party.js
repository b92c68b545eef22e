// A party's life, and a stepper through its commits. The current commit is in the URL.

import {askAll} from '../api.js';
import {button, digits, fill, h} from '../dom.js';
import {badge} from '../parts/badge.js';
import {commitUrl} from '../parts/links.js';
import {LongList} from '../parts/long_list.js';
import {chosenTime, landing} from '../parts/moment.js';
import {Panel, notesOf} from '../parts/panel.js';
import {partyState} from '../parts/party_state.js';
import {PartyStates} from '../parts/party_states.js';
import {loadSubject} from '../parts/subject.js';
import {TimelinePanel} from '../parts/timeline.js';
import {amended, amending, go} from '../route.js';
import {clock, dateOf, dateTime} from '../time.js';

/** @type {Record<string, number>} */
const strides = {
  ArrowLeft: -1,
  ArrowRight: 1,
  k: -1,
  K: -1,
  j: 1,
  J: 1,
  Home: -Infinity,
  End: Infinity,
};

/** @param {import('../api.js').Answer<Commit>} answer */
const commitList = ({lines, isDamaged}) =>
  new LongList(lines, {
    noun: ['commit'],
    row: ({at, position, text, highlight}) =>
      h(
        'li',
        {},
        h(
          'a',
          {...amending({position, at: null}), tabindex: -1},
          h('span', {class: 'time'}, clock(at)),
          h('span', {}, badge(highlight), text),
        ),
      ),
    heading: ({at}, previous) =>
      (!previous || dateOf(previous.at) !== dateOf(at)) && h('li', {class: 'day'}, dateOf(at)),
    frame: rows => h('ol', {class: 'commits'}, rows),
    isDamaged,
  });

/**
 * @param {string} log
 * @param {import('../api.js').Answer<Commit>} story
 * @param {number} index
 */
function caption(log, {lines, isDamaged}, index) {
  const {at, position, text, highlight} = lines[index];
  const chosen = chosenTime() ?? -Infinity;
  return h(
    'div',
    {class: 'current', role: 'status'},
    h(
      'p',
      {class: 'soft'},
      `Step ${digits(index + 1)} of ${digits(lines.length)}${isDamaged ? ' before the damage' : ''} · ${dateTime(at)} · `,
      h('a', {href: commitUrl(log, position)}, `#${position}`),
      chosen > Date.parse(at) && [
        ' · ',
        h('span', {class: 'time'}, `the last before ${dateTime(chosen)}`),
      ],
    ),
    h('p', {}, badge(highlight), text),
  );
}

/** @type {Page} */
export async function partyPage(root, signal) {
  const subject = await loadSubject(signal);
  const {log, flags} = subject;
  /** @type {{story: import('../api.js').Answer<Commit>, list: LongList<Commit>, states: PartyStates} | undefined} */
  let loaded;

  const currentIndex = () => Math.max(landing(loaded?.story.lines ?? []), 0);
  /** @param {number} stride */
  const step = stride => {
    if (!loaded) return;
    const {lines} = loaded.story;
    const {at, position} = lines[Math.min(Math.max(currentIndex() + stride, 0), lines.length - 1)];
    go(amended({position, at: null, zoom: timeline.zoomShowing(Date.parse(at))}), {replace: true});
  };

  const timeline = new TimelinePanel(subject, signal);
  const commits = new Panel('Commits', signal);
  const stepper = new Panel(
    'Stepper',
    signal,
    h(
      'div',
      {class: 'choices', role: 'group', 'aria-label': 'Step'},
      button('First', () => step(-Infinity), {'aria-keyshortcuts': 'Home', title: 'Home'}),
      button('← Previous', () => step(-1), {
        'aria-keyshortcuts': 'ArrowLeft K',
        title: 'Left arrow, or K',
      }),
      button('Next →', () => step(1), {
        'aria-keyshortcuts': 'ArrowRight J',
        title: 'Right arrow, or J',
      }),
      button('Last', () => step(Infinity), {'aria-keyshortcuts': 'End', title: 'End'}),
    ),
  );
  Object.assign(stepper.element, {hidden: true, ariaBusy: null});
  stepper.element.classList.add('stepper');
  fill(
    root,
    subject.header,
    h(
      'div',
      {class: 'columns party'},
      stepper.element,
      h('div', {class: 'page'}, timeline.element, commits.element),
    ),
  );

  /** @param {boolean} isMove Whether the user has moved, and so wants to see the roster. */
  const showStep = async isMove => {
    if (!loaded) return;
    const {story, list, states} = loaded;
    const index = currentIndex();
    list.pointAt(index);
    timeline.pointAt(story.lines[index]);
    await stepper.show(async () => {
      const {answer, step} = await states.at(index);
      return [caption(log, story, index), step ? partyState(log, step) : notesOf(answer)];
    }, [index, chosenTime()]);
    if (isMove) stepper.element.querySelector('table')?.scrollIntoView({block: 'nearest'});
  };

  void commits.show(async signal => {
    const story = await askAll(log, 'history', {...flags, sentences: true}, signal);
    if (story.lines.length === 0) return notesOf(story);
    loaded = {
      story,
      list: commitList(story),
      states: new PartyStates(subject, story.lines, signal),
    };
    stepper.element.hidden = false;
    void showStep(false);
    return [loaded.list.element, notesOf(story)];
  });

  addEventListener(
    'keydown',
    event => {
      const isTyping = event.target instanceof HTMLInputElement;
      if (
        !Object.hasOwn(strides, event.key) ||
        isTyping ||
        event.altKey ||
        event.ctrlKey ||
        event.metaKey
      )
        return;
      event.preventDefault();
      step(strides[event.key]);
    },
    {signal},
  );

  return () => {
    timeline.update();
    void showStep(true);
  };
}
