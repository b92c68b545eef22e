// Chromium for the tests of the console's pages. It runs as long as the file that requires this.

const assert = require('node:assert/strict');
const {after} = require('node:test');
const {eventually} = require('../server/clients');
const {launchChromium} = require('../support/chromium');

const launched = launchChromium();
after(async () => (await launched).close());

/**
 * Runs `body` on a page, which may throw nothing, break no policy and ask no other server. `prepare`
 * gets the page before it loads, and the other options are Playwright's.
 */
async function visit(running, query, body, {prepare, ...options} = {}) {
  const context = await (await launched).newContext({timezoneId: 'UTC', ...options});
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', error => faults.push(error.message));
  page.on('dialog', dialog => faults.push(dialog.message()));
  page.on('console', line => /Policy|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on('request', sent => !sent.url().includes(running.address) && faults.push(sent.url()));
  const panel = name => page.getByRole('region', {name, exact: true});
  try {
    await prepare?.(page);
    await page.goto(`http://${running.address}/${query}`);
    await body(page, panel);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

/** Waits until the text is shown within `place`. */
const shows = (place, text) => place.getByText(text).filter({visible: true}).first().waitFor();
const settled = page =>
  page.waitForFunction(
    () => document.querySelector('h1') && !document.querySelector('[aria-busy]'),
  );

async function drag(page, track, from, to) {
  await track.scrollIntoViewIfNeeded();
  const {x, y, width, height} = await track.boundingBox();
  await dragBetween(page, ...[from, to].map(part => [x + width * part, y + height / 2]));
}

/** Waits until all of the element is on the screen, and no box has scrolled it away. */
async function inView(locator) {
  const shownPart = element =>
    new Promise(resolve => {
      const observer = new IntersectionObserver(([{intersectionRatio}]) => {
        observer.disconnect();
        resolve(intersectionRatio);
      });
      observer.observe(element);
    });
  await eventually(async () => (await locator.evaluate(shownPart)) > 0.95, `${locator} in view`);
}

/** The item on which a panel's list has landed. */
const current = panel => panel.locator('.box [aria-current]');

/** The texts of `rows` in a panel's list, from the page on screen to the last. */
async function everyRow(panel, rows = 'tbody td:first-child') {
  const next = panel.getByRole('button', {name: 'Next page'});
  const found = await panel.locator(rows).allTextContents();
  while ((await next.count()) > 0 && (await next.isEnabled())) {
    await next.click();
    found.push(...(await panel.locator(rows).allTextContents()));
  }
  return found;
}

/** A point on a timeline's last lane, `part` of the way along the bar with that label. */
async function pointOn(timeline, label, part) {
  const bar = timeline.getByLabel(label);
  await bar.scrollIntoViewIfNeeded();
  const {x, width} = await bar.boundingBox();
  const {y} = await timeline.locator('.track').last().boundingBox();
  return [x + part * width, y + 3];
}

async function dragBetween(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, {steps: 3});
  await page.mouse.up();
}

const fieldOf = (page, name) => new URL(page.url()).searchParams.get(name);

module.exports = {
  current,
  drag,
  dragBetween,
  everyRow,
  fieldOf,
  inView,
  pointOn,
  settled,
  shows,
  visit,
};
