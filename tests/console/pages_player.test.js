// A player's page in Chromium.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {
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
} = require('./browser');
const {demoLog, logOf, numbers, secondsIn} = require('./consoles');
const {sharedConsole} = require('./shared_console');

const guests = 250;

/** Every few seconds, another guest invites bob and then kicks him. */
const kicks = logOf(
  'kicks',
  ['casual'],
  [
    {at: '20:00:00', do: 'connect', actor: 'bob'},
    ...numbers(guests).flatMap(number => {
      const [actor, at] = [`guest${number}`, secondsIn(10 * number)];
      return [
        {at, do: 'connect', actor},
        {at, do: 'invite', actor, target: 'bob'},
        {at, do: 'accept', actor: 'bob', from: actor},
        {at: secondsIn(10 * number + 3), do: 'kick', actor, target: 'bob'},
      ];
    }),
  ],
);
const shared = sharedConsole([demoLog(), kicks]);

test("a player's page explains, zooms and filters, and each view has a URL", () =>
  visit(shared, '?log=evening&player=bob', async (page, panel) => {
    await shows(panel('Why'), /grace ran out at 21:40:02/);
    await shows(panel('Names used'), 'xXBobXx');
    await shows(panel('Teammates').getByRole('row', {name: /alice/}), '8m 39s');
    const timeline = panel('Timeline');
    await timeline.getByLabel('bob was offline from 21:38:02 until 21:40:58').waitFor();
    const lanes = () => timeline.locator('.label:has(bdi)').allTextContents();
    assert.deepEqual(await lanes(), ['bob', 'alice', 'carol', 'dave']);

    await drag(page, timeline.locator('.track').last(), 0.75, 0.95);
    await timeline.getByRole('link', {name: 'alice'}).waitFor({state: 'detached'});
    await page.getByLabel('Only refusals').check();
    await panel('History').getByText('bob connected').first().waitFor({state: 'detached'});
    await page.reload();
    await settled(page);
    assert.equal(await panel('History').locator('tr.refusal, tr:has(td)').count(), 2);
    assert.deepEqual(await lanes(), ['bob']);
    await page.goBack();
    await shows(panel('History'), 'bob connected');
    await page.goBack();
    await timeline.getByRole('link', {name: 'alice'}).waitFor();

    await page.getByLabel('Reason').fill('banned');
    await page.keyboard.press('Enter');
    await shows(panel('History'), 'bob has no commit that meets those conditions');
  }));

test('why explains the whole window, and opens at the latest', () =>
  visit(shared, '?log=kicks&player=bob', async (_, panel) => {
    const why = panel('Why');
    await shows(why, '201 to 250 of 250 explanations');
    await inView(why.getByText('guest250'));
    await why.getByRole('button', {name: 'First page'}).click();
    assert.deepEqual(
      await everyRow(why, 'li .time'),
      numbers(guests).map(number => `2026-03-01 ${secondsIn(10 * number + 3)}`),
    );
  }));

test('the teammates are all there, also those for whom the timeline has no lane', () =>
  visit(shared, '?log=kicks&player=bob', async (_, panel) => {
    await shows(panel('Teammates'), '1 to 200 of 250 teammates');
    assert.deepEqual(
      await everyRow(panel('Teammates')),
      numbers(guests).map(number => `guest${number}`),
    );
    await shows(panel('Timeline'), 'Left out: the lanes of 51 players');
  }));

test('a list that the API gives in pages is put together and counted', () =>
  visit(
    shared,
    '?log=kicks&player=bob&event=Kicked',
    async (_, panel) => {
      await shows(panel('History'), '1 to 200 of 250 commits');
      assert.equal(new Set(await everyRow(panel('History'))).size, guests);
    },
    {
      prepare: page =>
        page.route(/history\?/, route =>
          route.continue({url: route.request().url().replace('limit=10000', 'limit=90')}),
        ),
    },
  ));

test('a click on the timeline lands on that moment, and so does a link to it', () =>
  visit(shared, '?log=evening&player=bob', async (page, panel) => {
    const timeline = panel('Timeline');
    const offline = 'bob was offline from 21:38:02 until 21:40:58';
    await settled(page);
    await page.mouse.click(...(await pointOn(timeline, offline, 0.25)));
    await shows(timeline.getByRole('status'), /before 2026-03-01 21:38:4.*bob disconnected/);
    await shows(current(panel('History')), 'bob disconnected');
    const {x} = await timeline.locator('.cursor').boundingBox();
    assert.ok(Math.abs(x - (await pointOn(timeline, offline, 0.25))[0]) < 2);

    await timeline.getByRole('link', {name: /^21:41:31/}).click();
    await shows(current(panel('History')), '#31315');
    await page.reload();
    await shows(current(panel('History')), '#31315');
    await shows(current(panel('Why')), 'tried to join by code twice');
  }));

test('a zoom lands on its first commit, on whichever page of the lists that is', () =>
  visit(shared, '?log=kicks&player=bob', async (page, panel) => {
    const timeline = panel('Timeline');
    await settled(page);
    await timeline.locator('.track').nth(1).scrollIntoViewIfNeeded();
    const points = [];
    for (const name of [/^20:20:03/, /^20:25:03/]) {
      const {x, y} = await timeline.getByRole('link', {name}).boundingBox();
      points.push([x, y]);
    }
    await dragBetween(page, ...points);
    const [from] = fieldOf(page, 'zoom').split('..');
    assert.match(from, /T20:(19|20):/);
    const first = secondsIn(
      10 * Math.ceil((Date.parse(from) - Date.parse('2026-03-01T20:00:03Z')) / 10_000) + 3,
    );
    await shows(current(panel('Why')), first);
    await panel('Why').scrollIntoViewIfNeeded();
    await inView(current(panel('Why')));
    await shows(panel('History'), /^201 to 400 of/);
    await panel('History').scrollIntoViewIfNeeded();
    await inView(current(panel('History')));

    // The buttons zoom in on the cursor, and leave it where it is.
    const landed = await current(panel('History')).textContent();
    for (let times = 0; times < 4; ++times)
      await page.getByRole('button', {name: 'Zoom in'}).click();
    await timeline.locator('.cursor').waitFor();
    assert.equal(await current(panel('History')).textContent(), landed);
  }));

test('Back returns to the same place on the page, and to the same row of the history', () =>
  visit(shared, '?log=kicks&player=bob', async (page, panel) => {
    await settled(page);
    await panel('History').getByRole('button', {name: 'Next page'}).click();
    const name = await panel('History').getByRole('link', {name: /^#/}).nth(100).textContent();
    const link = panel('History').getByRole('link', {name, exact: true});
    await link.scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    assert.ok(top > 0);
    await link.click();
    await shows(page, 'Search for #');
    await page.goBack();
    await settled(page);
    await inView(link);
    assert.equal(await page.evaluate(() => scrollY), top);
  }));
