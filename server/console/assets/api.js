import {queryOf} from './route.js';

/**
 * @template Line
 * @typedef {object} Answer What a subcommand printed.
 * @property {Line[]} lines
 * @property {string} text The same, unparsed.
 * @property {string[]} notes What it said beside that, such as why there are no lines.
 * @property {boolean} isDamaged If so, the lines stop at the damage, which the last note tells of.
 * @property {(() => Promise<Answer<Line>>) | null} next Fetches the next page, if there is one.
 */

/** The console has read the question, and finds fault with it. */
export class BadQuestion extends Error {}

/**
 * @param {URL} url
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer<any>>}
 */
async function get(url, signal) {
  /** @type {(message: string) => () => never} */
  const failWith = message => () => {
    throw signal?.aborted ? signal.reason : new Error(message);
  };
  const response = await fetch(url, {signal}).catch(
    failWith('the console does not answer; is it still running?'),
  );
  const text = await response.text().catch(failWith('the answer broke off'));
  // The console gives no type with an empty body.
  const type = response.headers.get('Content-Type') ?? (text === '' ? 'application/x-ndjson' : '');
  if (type === 'application/problem+json')
    throw new (response.status === 400 ? BadQuestion : Error)(JSON.parse(text).message);
  if (![200, 409].includes(response.status) || !/^application\/(x-nd)?json/.test(type))
    throw new Error(`something other than the console answered, with HTTP ${response.status}`);
  const next = response.headers.get('Link')?.match(/<(.*)>; rel="next"/)?.[1];
  const notes = response.headers.get('Partylog-Note')?.split(', ') ?? [];
  return {
    lines: text
      .split('\n')
      .filter(Boolean)
      .map(line => JSON.parse(line)),
    text,
    notes: notes.map(note => new URLSearchParams(`_=${note}`).get('_') ?? ''),
    isDamaged: response.headers.has('Partylog-Damage'),
    next: next ? () => get(new URL(next, url), signal) : null,
  };
}

// Not relative to the document, whose address may have a password that `fetch` refuses.
/** @param {string} path */
const apiUrl = path => new URL(`api${path}`, location.origin + location.pathname);

/**
 * @param {string} log
 * @param {string} subcommand
 * @param {Flags} flags
 * @param {AbortSignal} signal
 */
export const ask = (log, subcommand, flags, signal) =>
  get(apiUrl(`/${encodeURIComponent(log)}/${subcommand}${queryOf(flags)}`), signal);

/** The most lines that the console gives at a time. */
const longestPage = 10_000;

/**
 * All the pages of a list as one answer. It fails if any of them does.
 *
 * @type {typeof ask}
 */
export async function askAll(log, subcommand, flags, signal) {
  let page = await ask(log, subcommand, {...flags, limit: longestPage}, signal);
  const pages = [page];
  while (page.next) pages.push((page = await page.next()));
  return {
    ...page,
    lines: pages.flatMap(({lines}) => lines),
    text: pages.map(({text}) => text).join(''),
    notes: [...new Set(pages.flatMap(({notes}) => notes))],
  };
}

/**
 * @param {string} log
 * @param {AbortSignal} signal
 * @returns {Promise<Extent>}
 */
export const extentOf = async (log, signal) =>
  (await get(apiUrl(`/${encodeURIComponent(log)}`), signal)).lines[0];

/**
 * @param {string} [tz] It throws `BadQuestion` if the console does not know this zone.
 * @returns {Promise<{logs: string[], user: string}>}
 */
export const about = async tz => (await get(apiUrl(queryOf({tz})))).lines[0];
