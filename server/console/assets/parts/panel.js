// A titled part of a page that loads by itself, so that a slow one holds up no other.

import {button, fill, h, soft} from '../dom.js';
import {roughly, second} from '../time.js';

/** After so long without an answer, the page says so. */
export const patience = 5 * second;

/** @param {unknown} error */
export const messageOf = error => (error instanceof Error ? error.message : String(error));

/**
 * @param {unknown} error
 * @param {() => void} retry
 */
export function failure(error, retry) {
  return h(
    'p',
    {class: 'notice bad', role: 'alert'},
    h('span', {}, `Cannot show this: ${messageOf(error)}`),
    button('Try again', retry),
  );
}

/** @param {boolean} hasOlder Whether an earlier answer is still on screen. */
export const lateness = (hasOlder = false) =>
  h(
    'p',
    {class: 'notice', role: 'alert'},
    h(
      'span',
      {},
      `Still waiting: the console has not answered for over ${roughly(patience)}.`,
      hasOlder && ' What is below is out of date.',
    ),
    button('Reload', () => location.reload()),
  );

/**
 * Says that there is nothing, unless damage may hide something.
 *
 * @param {{isDamaged: boolean}} answer
 * @param {string} text
 */
export const nothing = ({isDamaged}, text) => !isDamaged && soft(text);

/**
 * What a subcommand said beside its answer.
 *
 * @param {{notes: string[], isDamaged: boolean}} answer
 */
export const notesOf = ({notes, isDamaged}) =>
  notes.map((note, index) =>
    isDamaged && index === notes.length - 1
      ? h('p', {class: 'notice bad', role: 'alert'}, `This stops short: ${note}`)
      : soft(note),
  );

/**
 * Adds `answer` to a list, and its later pages as they are asked for. It is for an answer that may
 * be too long to fetch whole; any other is a `LongList`.
 *
 * @template Line
 * @param {import('../api.js').Answer<Line>} answer
 * @param {(lines: Line[]) => void} add
 * @returns {HTMLElement} What goes below the list: the notes, and a button while there is more.
 */
export function paged(answer, add) {
  const footer = h('div');
  /** @param {import('../api.js').Answer<Line>} page */
  const take = page => {
    add(page.lines);
    const {next} = page;
    /** @type {() => void} */
    const more = () => {
      if (footer.ariaBusy === 'true') return;
      footer.ariaBusy = 'true';
      next?.()
        .then(take, error => fill(footer, failure(error, more)))
        .finally(() => (footer.ariaBusy = null));
    };
    fill(footer, notesOf(page), next && button('Show more', more, {class: 'more'}));
  };
  take(answer);
  return footer;
}

export class Panel {
  #body = h('div', {class: 'body'}, soft('Loading…'));
  #notice = h('div', {class: 'late'});
  #loading = new AbortController();
  /** @type {number | null} It runs from when the panel falls behind until it has caught up. */
  #timer = null;
  #hasAnswer = false;
  /** @type {string | null} */
  #key = null;
  #page;

  /**
   * @param {string} title
   * @param {AbortSignal} page Aborted when the page is left.
   * @param {Child} tools They go beside the title.
   */
  constructor(title, page, tools = null) {
    this.#page = page;
    this.element = h(
      'section',
      {class: 'panel', 'aria-label': title, 'aria-busy': 'true'},
      h('header', {}, h('h2', {}, title), tools),
      this.#notice,
      this.#body,
    );
  }

  get isLoading() {
    return this.#timer !== null;
  }

  /** Whether it says that its answer has failed, is late or stops short. */
  get hasAlert() {
    return this.element.querySelector('[role=alert]') !== null;
  }

  /**
   * Shows what `build` gives, unless the panel already shows or loads `key`. An older load is given
   * up.
   *
   * @param {(signal: AbortSignal) => Promise<Child>} build
   * @param {unknown} key
   */
  async show(build, key = null) {
    if (JSON.stringify(key) === this.#key) return;
    this.#key = JSON.stringify(key);
    this.#loading.abort();
    this.#loading = new AbortController();
    const signal = AbortSignal.any([this.#page, this.#loading.signal]);
    this.element.ariaBusy = 'true';
    this.#timer ??= setTimeout(() => fill(this.#notice, lateness(this.#hasAnswer)), patience);
    const {content, hasFailed} = await build(signal).then(
      content => ({content, hasFailed: false}),
      error => ({content: failure(error, () => void this.show(build, key)), hasFailed: true}),
    );
    if (signal.aborted) return;
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#hasAnswer = !hasFailed;
    if (hasFailed) this.#key = null;
    fill(this.#notice);
    fill(this.#body, content);
    this.element.ariaBusy = null;
  }
}
