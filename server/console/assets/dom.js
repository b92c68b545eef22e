// Builds elements. A string only ever becomes a text node, so players' text cannot be markup.

/** A run of words that are written from right to left. */
const rightToLeft =
  /([\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+(?: [\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+)*)/;

/**
 * Without this, two such names in a sentence would change places.
 *
 * @param {string} text
 */
const isolated = text =>
  text
    .split(rightToLeft)
    .map((part, index) =>
      index % 2 === 0 ? part : Object.assign(document.createElement('bdi'), {textContent: part}),
    );

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (!child) return [];
  return typeof child === 'string' ? isolated(child) : [child];
}

/**
 * A function among the attributes listens to the event of that name, and an object is the style.
 *
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | Record<string, string> | ((event: Event) => void)>} attributes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (typeof value === 'object') Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/**
 * Focuses the element with that `data-key`, or else `parent`.
 *
 * @param {HTMLElement} parent
 * @param {string | null | undefined} key
 */
export function refocus(parent, key) {
  const successor = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!successor) parent.tabIndex = -1;
  (successor instanceof HTMLElement ? successor : parent).focus({preventScroll: true});
}

/**
 * Replaces the children, and keeps the focus within them if it was there.
 *
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const hadFocus = parent.contains(focused);
  parent.replaceChildren(...nodesOf(children));
  if (hadFocus) refocus(parent, focused?.getAttribute('data-key'));
}

/**
 * @param {string} label
 * @param {() => void} click
 * @param {Record<string, string | boolean>} attributes
 */
export const button = (label, click, attributes = {}) =>
  h('button', {type: 'button', click, 'data-key': label, ...attributes}, label);

/**
 * @param {string[]} headings Those that begin with a space are of numbers.
 * @param {Child} rows
 */
export function table(headings, rows) {
  const cells = headings.map(text =>
    h('th', {scope: 'col', class: text.startsWith(' ') && 'number'}, text),
  );
  return h(
    'div',
    {class: 'scroll'},
    h('table', {}, h('thead', {}, h('tr', {}, cells)), h('tbody', {}, rows)),
  );
}

/** @param {Child[]} children */
export const soft = (...children) => h('p', {class: 'soft'}, children);

/** @param {number} count */
export const digits = count => count.toLocaleString('en');

/**
 * @param {number} count
 * @param {string} one
 */
export const counted = (count, one, many = `${one}s`) =>
  `${digits(count)} ${count === 1 ? one : many}`;
