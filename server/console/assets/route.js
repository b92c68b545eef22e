// The URL's query is the whole state of the console.

import {zone} from './time.js';

/** @param {string} name */
export const field = name => new URLSearchParams(location.search).get(name);

/** @param {string} name */
export const fields = name => new URLSearchParams(location.search).getAll(name);

/**
 * `base` with `flags` set. One that is null, undefined or false is taken out. It always names a
 * zone, by default the one on screen.
 *
 * @param {Flags} flags
 */
export function queryOf(flags, base = '') {
  const query = new URLSearchParams(base);
  for (const [name, value] of Object.entries({...flags, tz: flags.tz ?? zone()})) {
    query.delete(name);
    if (value === null || value === undefined || value === false) continue;
    for (const each of [value].flat()) query.append(name, String(each));
  }
  return `?${query}`.replaceAll('%3A', ':').replaceAll('%2F', '/');
}

/**
 * The address of the current view with some fields changed.
 *
 * @param {Flags} changes
 */
export const amended = changes => queryOf(changes, location.search);

/**
 * The attributes of a link that changes those fields of whatever view is current when it is used.
 *
 * @param {Flags} changes
 */
export function amending(changes) {
  /** @param {Event} event */
  const refresh = ({currentTarget}) => {
    if (currentTarget instanceof HTMLAnchorElement) currentTarget.href = amended(changes);
  };
  return {href: amended(changes), pointerdown: refresh, focus: refresh, click: refresh};
}

/**
 * @param {string} url
 * @param {{replace?: boolean}} options With `replace`, Back skips the view that is left.
 */
export function go(url, {replace = false} = {}) {
  history.replaceState({scrollY}, '');
  history[replace ? 'replaceState' : 'pushState'](null, '', url);
  dispatchEvent(new PopStateEvent('popstate'));
}
