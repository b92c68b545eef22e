// A party's life, and a stepper through its commits. The current commit is in the URL.

import {ask} from '../api.js';
import {button, digits, fill, h} from '../dom.js';
import {badge} from '../parts/badge.js';
import {commitUrl} from '../parts/links.js';
import {Panel, notesOf} from '../parts/panel.js';
import {partyState} from '../parts/party_state.js';
import {Steps} from '../parts/steps.js';
import {loadSubject} from '../parts/subject.js';
import {TimelinePanel} from '../parts/timeline.js';
import {amended, field, go, queryOf} from '../route.js';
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

/** The commits that are loaded, as a list in which one is current. */
class CommitList {
  #list = h('ol', {class: 'commits'});
  #notes = h('div');
  #day = '';
  element = [this.#list, this.#notes];

  /**
   * @param {Steps} steps
   * @param {number} index
   */
  show(steps, index) {
    const {log, party, since, until} = Object.fromEntries(new URLSearchParams(location.search));
    for (const {at, position, text, highlight} of steps.commits.slice(this.#list.children.length)) {
      const href = queryOf({log, party, since, until, position});
      this.#list.append(
        h(
          'li',
          {},
          h(
            'a',
            {href, tabindex: -1},
            h(
              'span',
              {class: 'time'},
              this.#day !== dateOf(at) && h('b', {}, (this.#day = dateOf(at))),
              clock(at),
            ),
            h('span', {}, badge(highlight), text),
          ),
        ),
      );
    }
    fill(this.#notes, notesOf(steps.lastPage));
    this.#list.querySelector('[aria-current]')?.removeAttribute('aria-current');
    const current = this.#list.children[index];
    if (!(current instanceof HTMLElement)) return;
    current.ariaCurrent = 'step';
    this.#list.scrollTop =
      current.offsetTop - this.#list.clientHeight / 2 + current.offsetHeight / 2;
  }
}

/** @type {Page} */
export async function partyPage(root, signal) {
  const subject = await loadSubject(signal);
  const {log, flags} = subject;
  /** @type {Steps | undefined} */
  let steps;

  /** @param {Steps} loaded */
  const currentIndex = loaded =>
    loaded.find(({position}) => position >= Number(field('position') ?? 0));
  /** @param {(commit: Commit, index: number) => boolean} test */
  const stepTo = async test => {
    // If a later page cannot be fetched, the stepper stays at the last commit that it has.
    const index = await steps?.find(test).catch(() => (steps?.commits.length ?? 0) - 1);
    const commit = steps?.commits[index ?? -1];
    if (commit && !signal.aborted) go(amended({position: commit.position}), {replace: true});
  };
  /** @param {number} stride */
  const step = async stride => {
    const wanted = steps ? (await currentIndex(steps)) + stride : 0;
    await stepTo((_, index) => index >= wanted);
  };

  const timeline = new TimelinePanel(subject, signal, {
    onClick: time => void stepTo(({at}) => Date.parse(at) >= time),
  });
  const list = new CommitList();
  const commits = new Panel('Commits', signal);
  const stepper = new Panel(
    'Stepper',
    signal,
    h(
      'div',
      {class: 'choices', role: 'group', 'aria-label': 'Step'},
      button('First', () => void step(-Infinity), {'aria-keyshortcuts': 'Home', title: 'Home'}),
      button('← Previous', () => void step(-1), {
        'aria-keyshortcuts': 'ArrowLeft K',
        title: 'Left arrow, or K',
      }),
      button('Next →', () => void step(1), {
        'aria-keyshortcuts': 'ArrowRight J',
        title: 'Right arrow, or J',
      }),
      button('Last', () => void step(Infinity), {'aria-keyshortcuts': 'End', title: 'End'}),
    ),
  );
  Object.assign(stepper.element, {hidden: true, ariaBusy: null});
  fill(
    root,
    subject.header,
    timeline.element,
    h('div', {class: 'columns stepper'}, stepper.element, commits.element),
  );

  /** @param {Steps} loaded */
  const showStep = loaded =>
    stepper.show(async stale => {
      const index = await currentIndex(loaded);
      stale.throwIfAborted();
      const {at, position, text, highlight} = loaded.commits[index];
      list.show(loaded, index);
      timeline.pointAt(Date.parse(at));
      const {answer, step} = await loaded.stateAt(index);
      const count = `${digits(index + 1)} of ${digits(loaded.commits.length)}${loaded.lastPage.next ? '+' : ''}`;
      return [
        h(
          'div',
          {class: 'current', role: 'status'},
          h(
            'p',
            {class: 'soft'},
            `Step ${count} · ${dateTime(at)} · `,
            h('a', {href: commitUrl(log, position)}, `#${position}`),
          ),
          h('p', {}, badge(highlight), text),
        ),
        step ? partyState(log, step) : notesOf(answer),
      ];
    }, field('position'));

  void commits.show(async () => {
    const firstPage = await ask(log, 'history', {...flags, sentences: true}, signal);
    if (firstPage.lines.length === 0) return notesOf(firstPage);
    subject.latest.at = Date.parse(firstPage.lines.at(-1).at);
    steps = new Steps(subject, firstPage, signal);
    stepper.element.hidden = false;
    // The list can scroll to its current commit only once it is on the page.
    setTimeout(() => steps && showStep(steps));
    return list.element;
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
      void step(strides[event.key]);
    },
    {signal},
  );

  return () => {
    timeline.update();
    if (steps) void showStep(steps);
  };
}
