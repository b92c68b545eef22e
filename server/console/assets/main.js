// The header, and the choice of a page from the URL.

import {about} from './api.js';
import {fill, h, refocus} from './dom.js';
import {overviewPage} from './pages/overview.js';
import {partyPage} from './pages/party.js';
import {playerPage} from './pages/player.js';
import {searchPage} from './pages/search.js';
import {takeAwayPage} from './pages/take_away.js';
import {whatIfPage} from './pages/what_if.js';
import {failure} from './parts/panel.js';
import {field, go, queryOf} from './route.js';
import {setZone, spelled, zone} from './time.js';

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
const searchBox = /** @type {HTMLInputElement} */ (document.querySelector('#search input'));
const zoneBox = /** @type {HTMLInputElement} */ (document.querySelector('#zone'));
const overviewLink = /** @type {HTMLAnchorElement} */ (document.querySelector('#overview'));

/** @returns {Page} */
function chosenPage() {
  if (field('q') !== null || field('log') === null) return searchPage;
  if (field('player') === null && field('party') === null) return overviewPage;
  if (field('view') === 'what-if') return whatIfPage;
  if (field('view') === 'take-away') return takeAwayPage;
  return field('player') !== null ? playerPage : partyPage;
}

/** A page is built anew when one of these changes. For any other field it is only updated. */
const identity = () =>
  JSON.stringify([zone(), ...['q', 'log', 'player', 'party', 'view', 'since', 'until'].map(field)]);

let shown = {identity: '', update: () => {}, life: new AbortController()};
let firstLog = '';

async function render() {
  if (identity() === shown.identity) return shown.update();
  const isFirst = shown.identity === '';
  shown.life.abort();
  const page = (shown = {identity: identity(), update: () => {}, life: new AbortController()});
  searchBox.value = field('q') ?? '';
  overviewLink.href = queryOf({log: field('log') ?? firstLog});
  const root = h('div', {class: 'page'});
  const key = document.activeElement?.getAttribute('data-key');
  fill(main, root);
  // After Back, the page is as tall as it was before its panels have loaded.
  const top = history.state?.scrollY ?? 0;
  root.style.minHeight = top > 0 ? `${top + innerHeight}px` : '';
  scrollTo(0, top);
  if (!isFirst && document.activeElement !== zoneBox) main.focus({preventScroll: true});
  if (location.search === '') searchBox.focus();
  try {
    page.update = await chosenPage()(root, page.life.signal);
    if (page !== shown) return;
    page.identity = identity(); // The page may have filled in a default.
    document.title = `${root.querySelector('h1')?.textContent} · partylog`;
    page.update();
    if (key && document.activeElement === main) refocus(main, key);
  } catch (error) {
    fill(
      root,
      failure(error, () => location.reload()),
    );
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

async function changeZone() {
  try {
    const name = spelled(zoneBox.value.trim());
    await about(name);
    setZone(name);
    zoneBox.value = zone();
    zoneBox.setCustomValidity('');
    void render();
  } catch {
    zoneBox.setCustomValidity('Give a time zone such as UTC or Asia/Seoul.');
    zoneBox.reportValidity();
  }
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
zoneBox.addEventListener('change', () => void changeZone());
zoneBox.addEventListener('focus', () => zoneBox.select());
zoneBox.list?.append(
  ...['UTC', ...Intl.supportedValuesOf('timeZone')].map(value => h('option', {value})),
);

try {
  const {logs, user} = await about();
  await about(zone()).catch(() => setZone('UTC'));
  zoneBox.value = zone();
  firstLog = logs[0];
  document.querySelector('#user')?.append(user);
  await render();
} catch (error) {
  fill(
    main,
    failure(error, () => location.reload()),
  );
}
