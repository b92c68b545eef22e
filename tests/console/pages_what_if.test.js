// What if, in Chromium.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {everyRow, fieldOf, shows, visit} = require('./browser');
const {demoLog, logOf, numbers, secondsIn} = require('./consoles');
const {sharedConsole} = require('./shared_console');

/** The grace is cut while bob plays. He loses his seat by that, and is refused hours later. */
const tightened = logOf(
  'tightened',
  ['casual', 'offline_grace=2m'],
  [
    ...['ann', 'bob'].map(actor => ({at: '20:00:01', do: 'connect', actor})),
    {at: '20:00:02', do: 'invite', actor: 'ann', target: 'bob'},
    {at: '20:00:03', do: 'accept', actor: 'bob', from: 'ann'},
    {at: '20:05:00', do: 'set_rules', rules: {offline_grace: '30s'}},
    {at: '20:10:00', do: 'disconnect', actor: 'bob'},
    {at: '20:11:00', do: 'connect', actor: 'bob'},
    {at: '23:00:00', do: 'connect', actor: 'bob', session: 'phone'},
    {at: '23:00:01', do: 'connect', actor: 'cy'},
    {at: '23:00:02', do: 'disconnect', actor: 'cy'},
  ],
);

/** Bob leaves for good, and the log goes on for an hour. */
const deserted = logOf(
  'deserted',
  ['casual', 'offline_grace=2m'],
  [
    ...['ann', 'bob'].map(actor => ({at: '20:00:01', do: 'connect', actor})),
    {at: '20:00:02', do: 'invite', actor: 'ann', target: 'bob'},
    {at: '20:00:03', do: 'accept', actor: 'bob', from: 'ann'},
    ...numbers(1100).map(round => ({
      at: secondsIn(3 + round),
      do: 'set_data',
      actor: 'ann',
      data: {round: `r${round}`},
    })),
    {at: '20:30:00', do: 'disconnect', actor: 'bob'},
    {at: '21:30:00', do: 'connect', actor: 'cy'},
  ],
);
const shared = sharedConsole([demoLog(), tightened, deserted]);
const longerGrace = 'view=what-if&set=offline_grace=5m';

test('what if shows both stories, and names a bad value', () =>
  visit(shared, '?log=evening&party=533', async (page, panel) => {
    await page.getByRole('link', {name: 'What if'}).click();
    await page.getByLabel('New value').fill('soon');
    await page.keyboard.press('Enter');
    await shows(page.getByRole('alert'), /offline_grace.*'soon'/);
    await page.getByLabel('New value').fill('5m');
    await page.keyboard.press('Enter');
    const stories = panel('Both stories');
    await shows(stories, '3 outcomes differ.');
    const cells = name => stories.getByRole('row', {name}).getByRole('cell').allTextContents();
    assert.deepEqual(await cells(/21:40:20/), [
      '21:40:20',
      'erin used code 343; erin joined party 533',
      '≠erin tried to join by code: party_full',
    ]);
    assert.match((await cells(/In the end/))[2], /bob, carol, dave$/);
    await page.goBack();
    await shows(page.getByRole('alert'), 'soon');
    assert.equal(await page.getByLabel('New value').inputValue(), 'soon');
    await page.goForward();
    await page.getByLabel('Only differences').check();
    await stories.getByText('the same').first().waitFor({state: 'hidden'});
    await page.goBack();
    await shows(stories, 'the same');
    assert.ok(!(await page.getByLabel('Only differences').isChecked()));
  }));

test('what if reaches a deadline that was set before the window', () =>
  visit(
    shared,
    '?log=evening&player=bob&view=what-if&set=offline_grace=5m&since=2026-03-01T21:39:00Z',
    (_, panel) => shows(panel('Both stories').locator('tr.differs'), 'bob lost their seat'),
  ));

test('what if follows a cause that lies in another player’s story', () =>
  visit(shared, `?log=evening&player=erin&${longerGrace}`, async (_, panel) => {
    await shows(panel('Both stories'), '1 outcome differs. The story ends otherwise.');
    await shows(
      panel('Both stories').locator('tr.differs'),
      'erin tried to join by code: party_full',
    );
  }));

test('what if tells of differences before the window', () =>
  visit(
    shared,
    `?log=evening&player=bob&since=2026-03-01T21:41:00Z&${longerGrace}`,
    async (_, panel) => {
      const stories = panel('Both stories');
      await shows(
        stories,
        '3 outcomes differ, 3 of them before this window. The story ends otherwise.',
      );
      await shows(stories.locator('tr.differs'), 'bob lost their seat');
    },
  ));

test('a fork that begins late says so, and the rule stays when the window changes', () =>
  visit(
    shared,
    '?log=tightened&player=bob&since=2026-03-01T22:00:00Z&view=what-if',
    async (page, panel) => {
      const stories = panel('Both stories');
      await page.getByLabel('New value').fill('5m');
      await page.keyboard.press('Enter');
      await shows(stories, '2 of them before this window');
      await page.getByRole('link', {name: 'An hour before the story'}).click();
      await shows(stories, 'No outcome differs if the change takes effect at 2026-03-01 22:00:00.');
      await shows(panel('Change a rule'), 'was 30s, and becomes');
      await stories.getByRole('link', {name: 'Run it from the log’s beginning'}).click();
      await shows(stories, '2 of them before this window');

      await page.getByRole('link', {name: 'All', exact: true}).click();
      await shows(stories, '2 outcomes differ. The story ends otherwise.');
      assert.equal(fieldOf(page, 'set'), 'offline_grace=5m');
    },
  ));

test('the old value is each one that the rule has had', () =>
  visit(shared, '?log=tightened&party=1&view=what-if', async (page, panel) => {
    await shows(panel('Change a rule'), 'was 2m, then 30s from 2026-03-01 20:05:00, and becomes');
    assert.equal(await page.getByLabel('New value').getAttribute('placeholder'), '30s');
    await page.getByLabel('Rule', {exact: true}).selectOption('max_size');
    await shows(panel('Change a rule'), 'was 4, and becomes');
  }));

test('what if runs to the end of a long story, and of the deadlines that outlast it', () =>
  visit(
    shared,
    '?log=deserted&player=bob&view=what-if&set=offline_grace=45m',
    async (page, panel) => {
      const stories = panel('Both stories');
      await shows(stories, /^1,001 to 1,1\d\d of 1,1\d\d outcomes/);
      await page.getByLabel('Only differences').check();
      await shows(stories, /^2 outcomes$/);
      assert.deepEqual(await everyRow(stories), ['20:32:00', '21:15:00', 'In the end']);
    },
  ));
