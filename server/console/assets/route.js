// The URL's query is the whole state of the console, apart from the viewer's time zone.

/** @param {string} name */
export const field = name => new URLSearchParams(location.search).get(name);

/** @param {string} name */
export const fields = name => new URLSearchParams(location.search).getAll(name);

/**
 * `base` with `flags` set. One that is null, undefined or false is taken out.
 *
 * @param {Flags} flags
 */
export function queryOf(flags, base = '') {
  const query = new URLSearchParams(base);
  for (const [name, value] of Object.entries(flags)) {
    query.delete(name);
    if (value === null || value === undefined || value === false) continue;
    for (const each of [value].flat()) query.append(name, String(each));
  }
  return `?${query}`.replaceAll('%3A', ':');
}

/**
 * The address of the current view with some fields changed.
 *
 * @param {Flags} changes
 */
export const amended = changes => queryOf(changes, location.search);

/**
 * @param {string} url
 * @param {{replace?: boolean}} options With `replace`, Back skips the view that is left.
 */
export function go(url, {replace = false} = {}) {
  history.replaceState({scrollY}, '');
  history[replace ? 'replaceState' : 'pushState'](null, '', url);
  dispatchEvent(new PopStateEvent('popstate'));
}
