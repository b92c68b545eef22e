// A list that says how many items it has, and shows them a page at a time in a box that scrolls.

import {button, counted, digits, fill, h} from '../dom.js';

const pageSize = 200;

/** @typedef {{start: number, scrollTop: number}} Place */

/** @template Item */
export class LongList {
  element = h('div', {class: 'long-list'});
  #box = h('div');
  /** @type {HTMLElement[]} */
  #rows = [];
  #current = -1;
  #items;
  #layout;
  #place;

  /**
   * An empty list shows nothing.
   *
   * @param {Item[]} items
   * @param {object} layout
   * @param {[one: string, many?: string]} layout.noun
   * @param {(item: Item) => HTMLElement} layout.row
   * @param {(item: Item, previous: Item | undefined) => Child} [layout.heading] It goes above the row.
   * @param {(rows: Child) => HTMLElement} layout.frame
   * @param {boolean} [layout.isDamaged] Whether damage may hide further items.
   * @param {Place} place It is kept up to date, so that a later list can open at the same place.
   */
  constructor(items, layout, place = {start: 0, scrollTop: 0}) {
    this.#items = items;
    this.#layout = layout;
    this.#place = place;
    if (items.length === 0) return;
    this.#turnTo(place.start);
    this.#scroll(() => place.scrollTop);
  }

  /**
   * Marks that item as the current one, and reveals it. With -1, none is current.
   *
   * @param {number} index
   */
  pointAt(index) {
    if (index === this.#current) return;
    this.#current = index;
    this.#mark();
    this.reveal(index);
  }

  /**
   * Brings that item, if there is one, to the middle of the box.
   *
   * @param {number} index
   */
  reveal(index) {
    if (!(index in this.#items)) return;
    if (!(index - this.#place.start in this.#rows)) this.#turnTo(index);
    const row = this.#rows[index - this.#place.start];
    this.#scroll(box => {
      const {top, height} = row.getBoundingClientRect();
      const margin = Math.max((box.clientHeight - height) / 2, 0);
      return box.scrollTop + top - box.getBoundingClientRect().top - margin;
    });
  }

  /**
   * A new list is not on the page yet, and can only be scrolled once it is.
   *
   * @param {(box: HTMLElement) => number} top
   */
  #scroll(top) {
    const box = this.#box;
    const scroll = () => (box.scrollTop = top(box));
    if (box.isConnected) scroll();
    else requestAnimationFrame(scroll);
  }

  #mark() {
    for (const [index, row] of this.#rows.entries())
      row.ariaCurrent = this.#place.start + index === this.#current ? 'true' : null;
  }

  /** @param {number} index Of any item on that page, or beyond the last. */
  #turnTo(index) {
    const {noun, row, heading, frame, isDamaged} = this.#layout;
    const count = this.#items.length;
    const start = Math.floor(Math.min(index, count - 1) / pageSize) * pageSize;
    const page = this.#items.slice(start, start + pageSize);
    const end = start + page.length;
    this.#place.start = start;
    this.#rows = page.map(item => row(item));
    this.#mark();
    this.#box = h(
      'div',
      {class: 'box', tabindex: 0, scroll: () => (this.#place.scrollTop = this.#box.scrollTop)},
      frame(page.map((item, at) => [heading?.(item, page[at - 1]), this.#rows[at]])),
    );
    /** @type {(sign: string, label: string, to: number, disabled: boolean) => Child} */
    const turn = (sign, label, to, disabled) =>
      button(sign, () => this.#turnTo(to), {'aria-label': label, title: label, disabled});
    const hasPages = count > pageSize;
    fill(
      this.element,
      this.#box,
      h(
        'div',
        {class: 'bar'},
        h(
          'span',
          {class: 'soft count'},
          hasPages && `${digits(start + 1)} to ${digits(end)} of `,
          counted(count, ...noun),
          isDamaged && ' before the damage',
        ),
        hasPages &&
          h(
            'div',
            {class: 'choices'},
            turn('«', 'First page', 0, start === 0),
            turn('‹', 'Previous page', start - 1, start === 0),
            turn('›', 'Next page', end, end === count),
            turn('»', 'Last page', count, end === count),
          ),
      ),
    );
  }
}
