// A party's page in Chromium.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {
  current,
  dragBetween,
  fieldOf,
  inView,
  pointOn,
  settled,
  shows,
  visit,
} = require('./browser');
const {demoLog, logOf, numbers, secondsIn} = require('./consoles');
const {sharedConsole} = require('./shared_console');

/** Its timeline has more lanes than fit on a screen. */
const long = logOf(
  'long',
  ['casual'],
  [
    {at: '20:00:00', do: 'connect', actor: 'ann'},
    {at: '20:00:00', do: 'create', actor: 'ann'},
    ...numbers(20).flatMap(number => {
      const [actor, at] = [`guest${number}`, secondsIn(number)];
      return [
        {at, do: 'connect', actor},
        {at, do: 'invite', actor: 'ann', target: actor},
        {at, do: 'accept', actor, from: 'ann'},
        {at: secondsIn(number + 1), do: 'leave', actor},
      ];
    }),
    ...numbers(1040).map(round => ({
      at: secondsIn(30 + round),
      do: 'set_data',
      actor: 'ann',
      data: {round: `r${round}`},
    })),
  ],
);
const shared = sharedConsole([demoLog(), long]);

test("the stepper goes through a party's commits by key, and marks what changed", () =>
  visit(shared, '?log=evening&party=533&position=29791', async (page, panel) => {
    const stepper = panel('Stepper');
    const press = async (key, text) => {
      await page.keyboard.press(key);
      await shows(stepper.getByRole('status'), text);
      return Promise.all(['ins', 'del', 'mark'].map(tag => stepper.locator(tag).allTextContents()));
    };
    await shows(stepper, 'Step 8 of 13');
    assert.deepEqual(await press('ArrowRight', 'Step 9'), [
      [],
      ['bob'],
      ['4 of 4 → 3 of 4', '7 → 8'],
    ]);
    assert.match(page.url(), /position=30195/);
    assert.deepEqual((await press('j', 'erin joined'))[0], ['erin']);
    assert.deepEqual(await press('ArrowRight', 'party_full'), [[], [], []]);
    await press('Home', 'Step 1 ');
    assert.match((await press('ArrowRight', 'Step 2'))[1].join(), /^bob from alice/);
    await press('End', 'Step 13');
    await panel('Commits').getByText('bob disconnected').click();
    await shows(stepper.locator('mark'), 'online → offline');
    await page.goBack();
    await shows(stepper, 'Step 13');
  }));

test('the stepper counts all the commits, and goes on past a page of them', () =>
  visit(shared, '?log=long&party=1&position=1042', async (page, panel) => {
    await shows(panel('Stepper'), 'Step 1,000 of 1,081');
    await shows(panel('Commits'), '801 to 1,000 of 1,081 commits');
    await page.keyboard.press('ArrowRight');
    await shows(panel('Stepper'), 'r959 → r960');
    await shows(current(panel('Commits')), secondsIn(30 + 960));
    await page.keyboard.press('End');
    await shows(panel('Stepper'), 'Step 1,081 of 1,081');
  }));

test('a click or a zoom on the timeline shows the party as it was then', () =>
  visit(shared, '?log=evening&party=533', async (page, panel) => {
    const [timeline, step] = [panel('Timeline'), panel('Stepper').getByRole('status')];
    const whileOffline = part => pointOn(timeline, 'bob was offline from 21:38:02', part);
    await settled(page);
    await page.mouse.click(...(await whileOffline(0.5)));
    await shows(step, /Step 7 .* the last before 2026-03-01 21:39:0/);
    await shows(panel('Stepper').getByRole('row', {name: /bob/}), 'offline');

    await dragBetween(page, await whileOffline(0.6), await whileOffline(1.1));
    await shows(step, 'party 533 got code 343');
    await timeline.getByRole('link', {name: /bob lost their seat/}).click();
    await shows(step, 'Step 9 ');

    // A step out of the zoom takes the zoom along.
    await page.keyboard.press('Home');
    await shows(step, 'Step 1 ');
    await timeline.locator('.cursor').waitFor();
    assert.match(fieldOf(page, 'zoom'), /^2026-03-01T21:3[01]/);
  }));

test('the roster is in view while stepping, on a wide screen and on a narrow one', async () => {
  for (const viewport of [
    {width: 1280, height: 600},
    {width: 400, height: 700},
  ]) {
    await visit(
      shared,
      '?log=long&party=1',
      async (page, panel) => {
        const roster = panel('Stepper').getByRole('table');
        await settled(page);
        await page.keyboard.press('ArrowRight');
        await shows(panel('Stepper'), 'Step 2 ');
        await inView(roster);
        await panel('Commits').getByText('guest20 joined').click();
        await shows(roster, 'guest20');
        await inView(roster);
      },
      {viewport},
    );
  }
});
