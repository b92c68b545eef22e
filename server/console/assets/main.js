// The header, and the choice of a page from the URL.

import {about} from './api.js';
import {fill, h, refocus, soft} from './dom.js';
import {matchPage} from './pages/match.js';
import {overviewPage} from './pages/overview.js';
import {partyPage} from './pages/party.js';
import {playerPage} from './pages/player.js';
import {searchPage} from './pages/search.js';
import {takeAwayPage} from './pages/take_away.js';
import {whatIfPage} from './pages/what_if.js';
import {failure, lateness, patience} from './parts/panel.js';
import {adoptZone} from './parts/zone_picker.js';
import {field, go, queryOf} from './route.js';

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
const searchBox = /** @type {HTMLInputElement} */ (document.querySelector('#search input'));
const homeLink = /** @type {HTMLAnchorElement} */ (document.querySelector('.brand'));
const overviewLink = /** @type {HTMLAnchorElement} */ (document.querySelector('#overview'));

/** @returns {Page} */
function chosenPage() {
  if (field('q') !== null || field('log') === null) return searchPage;
  if (field('match') !== null) return matchPage;
  if (field('player') === null && field('party') === null) return overviewPage;
  if (field('view') === 'what-if') return whatIfPage;
  if (field('view') === 'take-away') return takeAwayPage;
  return field('player') !== null ? playerPage : partyPage;
}

/** A page is built anew when one of these changes. For any other field it is only updated. */
const identity = () =>
  JSON.stringify(
    ['tz', 'q', 'log', 'player', 'party', 'match', 'view', 'since', 'until'].map(field),
  );

let shown = {identity: '', update: () => {}, life: new AbortController()};
/** @type {Awaited<ReturnType<typeof about>> | undefined} */
let visit;

/** @param {AbortSignal} signal */
async function showHeader(signal) {
  visit ??= await about();
  await adoptZone(signal);
  fill(/** @type {HTMLElement} */ (document.querySelector('#user')), visit.user);
  homeLink.href = queryOf({});
  overviewLink.href = queryOf({log: field('log') ?? visit.logs[0]});
}

async function render() {
  if (identity() === shown.identity) return shown.update();
  const isFirst = shown.identity === '';
  shown.life.abort();
  const page = (shown = {identity: identity(), update: () => {}, life: new AbortController()});
  searchBox.value = field('q') ?? '';
  const root = h('div', {class: 'page'}, soft('Loading…'));
  const key = document.activeElement?.getAttribute('data-key');
  fill(main, root);
  // After Back, the page is as tall as it was before its panels have loaded.
  const top = history.state?.scrollY ?? 0;
  root.style.minHeight = top > 0 ? `${top + innerHeight}px` : '';
  scrollTo(0, top);
  if (!isFirst && document.activeElement?.id !== 'zone') main.focus({preventScroll: true});
  if (field('log') === null && field('q') === null) searchBox.focus();
  const timer = setTimeout(() => fill(root, lateness()), patience);
  try {
    await showHeader(page.life.signal);
    page.update = await chosenPage()(root, page.life.signal);
    if (page !== shown) return;
    page.identity = identity(); // The header or the page may have filled in a default.
    document.title = `${root.querySelector('h1')?.textContent} · partylog`;
    page.update();
    if (key && document.activeElement === main) refocus(main, key);
  } catch (error) {
    fill(
      root,
      failure(error, () => location.reload()),
    );
  } finally {
    clearTimeout(timer);
  }
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  if (
    !link ||
    link.download ||
    event.defaultPrevented ||
    event.ctrlKey ||
    event.metaKey ||
    event.shiftKey
  )
    return;
  event.preventDefault();
  go(link.href);
}

addEventListener('popstate', () => void render());
addEventListener('click', followLink);
addEventListener('keydown', event => {
  if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  searchBox.select();
});
searchBox.form?.addEventListener('submit', event => {
  event.preventDefault();
  const q = searchBox.value.trim();
  shown.identity = 'stale'; // The same search may find more now.
  go(queryOf({q}), {replace: field('q') === q});
});
history.scrollRestoration = 'manual';
await render();
