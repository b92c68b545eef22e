// Builds elements. A string only ever becomes a text node, so players' text cannot be markup.

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  return child ? [child] : [];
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
 * Replaces the children. If one with a `data-key` has the focus, its successor gets it.
 *
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const key = parent.contains(focused) && focused?.getAttribute('data-key');
  parent.replaceChildren(...nodesOf(children));
  const successor = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement) successor.focus({preventScroll: true});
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
