// A ticket in Chromium: from a part of a name to the letter that answers it.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const {after, before, test} = require('node:test');
const {launchChromium} = require('../support/chromium');
const {Console, apply, logNamed} = require('./consoles');

function namedLog() {
  const log = logNamed('named', 'coop');
  const dragons = Array.from({length: 14}, (_, number) => [`d${number}`, `xXDragon${number}Xx`]);
  apply(log, [
    ...[['u1', 'Zoë'], ['u2', 'Dragon'], ['u3', '王小龍'], ...dragons].map(([actor, name]) => ({
      at: '20:00:01',
      do: 'connect',
      actor,
      name,
    })),
    {at: '20:01:00', do: 'invite', actor: 'u2', target: 'u1'},
    {at: '20:01:05', do: 'accept', actor: 'u1', from: 'u2'},
    {at: '20:30:00', do: 'disband', actor: 'u2'},
  ]);
  return log;
}

let browser;
let running;
before(async () => {
  browser = await launchChromium();
  running = await Console.start([namedLog()]);
});
after(() => Promise.all([browser?.close(), running?.stop()]));

async function visit(query) {
  const page = await browser.newPage({timezoneId: 'UTC'});
  await page.goto(`http://${running.address}/${query}`);
  return page;
}

test('search finds a part of a name, the best first, and pages through the rest', async () => {
  const page = await visit('');
  const found = page.locator('.found');
  const search = async (text, first) => {
    await page.getByRole('searchbox').fill(text);
    await page.getByRole('searchbox').press('Enter');
    await found.first().getByText(first, {exact: true}).waitFor();
  };
  await search('zoe', 'Zoë');
  await search('龍', '王小龍');
  await search('dragon', 'Dragon');
  assert.equal(await found.count(), 10);
  await page.getByRole('button', {name: 'Show more'}).click();
  await found.nth(14).waitFor();
  assert.equal(new Set(await found.allTextContents()).size, 15);
  assert.equal(await page.getByRole('button', {name: 'Show more'}).count(), 0);
});

test('the player is answered with a letter, as text and as a file', async () => {
  const page = await visit('?log=named&player=u1&view=take-away');
  const letter = await page.getByRole('textbox', {name: /reply/}).inputValue();
  assert.match(letter, /^Hello Zoë,.*Sunday 1 March 2026.*Dragon, the leader, disbanded/s);
  assert.doesNotMatch(letter, /u1|u2|party 1|#|left/);

  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', {name: /player’s report/}).click(),
  ]);
  const file = await browser.newPage();
  await file.setContent(fs.readFileSync(await saved.path(), 'utf8'));
  const words = text => text.split(/\s+/).filter(Boolean);
  assert.deepEqual(
    words(await file.locator('body').innerText()),
    words(`Your party history ${letter}`),
  );
});
