// Matches and queues, in Chromium.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {run} = require('../server/servers');
const {settled, shows, visit} = require('./browser');
const {apply, logOf} = require('./consoles');
const {sharedConsole} = require('./shared_console');

const queue = (at, actor, rating) => ({
  at,
  do: 'queue_solo',
  actor,
  settings: {queue: 'duel'},
  facts: {profiles: {[actor]: {rating}}},
});
const rules = ['team_size=1', 'rating_gap=100', 'rating_step=50'].map(
  rule => `queues.duel.${rule}`,
);

/** Ann and Bob are 300 apart, and so wait 40s. Bob leaves, and Cy takes his seat. */
const log = logOf(
  'duels',
  ['lobby', 'require_connection=false', ...rules],
  [queue('20:00:00', 'ann', 1000), queue('20:00:10', '<b>bob', 1300), {at: '20:01:00', do: 'tick'}],
);
const match = apply(log, [{at: '20:01:00', ask: 'match', player: 'ann'}])[0].match.id;
apply(log, [
  {at: '20:02:00', do: 'leave_match', actor: '<b>bob'},
  {at: '20:02:01', do: 'backfill', match},
  queue('20:03:00', 'cy', 1010),
  {at: '20:10:00', do: 'end_match', match},
]);
const shared = sharedConsole([log]);

const rowsOf = async place =>
  Promise.all(
    (await place.locator('tbody tr').all()).map(row => row.locator('td').allTextContents()),
  );

test('a player’s page leads to their match, which is whole', () =>
  visit(shared, '?log=duels&player=ann', async (page, panel) => {
    await shows(panel('Why'), /rating gap of 300, and 250 was allowed/);
    await panel('History')
      .getByRole('link', {name: `match ${match}`})
      .first()
      .click();
    await shows(page, 'Waited');
    await settled(page);
    assert.deepEqual((await rowsOf(panel('Teams'))).map(([, ...cells]) => cells).sort(), [
      ['<b>bob', '30s', 'left at 2026-03-01 20:02:00'],
      ['ann', '40s', ''],
      ['cy', '0s', 'came by backfill at 2026-03-01 20:03:00'],
    ]);
    const told = run(['history', log, `--match=${match}`, '--json', '--sentences'])
      .trim()
      .split('\n');
    assert.deepEqual(
      (await rowsOf(panel('History'))).filter(cells => cells.length > 0).map(cells => cells[2]),
      told.map(line => JSON.parse(line).text),
    );
  }));

test('a search finds a match, and the page of an unknown one says so', () =>
  visit(shared, `?q=${match}`, async (page, panel) => {
    await page.getByRole('link', {name: `match ${match}`}).click();
    await shows(panel('Teams'), 'cy');
    await page.goto(page.url().replace(match, 'other'));
    await shows(panel('Teams'), /never names a match/);
  }));

test('what if takes the rules of a queue, and compares the waits', () =>
  visit(shared, '?log=duels&player=ann&view=what-if', async (page, panel) => {
    await page.getByLabel('Rule', {exact: true}).selectOption('queues.duel.rating_limit');
    await shows(page, 'was none, and becomes');
    await page.getByLabel('Rule', {exact: true}).selectOption('queues.duel.rating_step');
    await shows(page, 'was 50, and becomes');
    await page.getByLabel('New value').fill('200');
    await page.keyboard.press('Enter');
    await shows(panel('Both stories'), 'All 3 entries of duel');
    const [recorded, forked] = await rowsOf(panel('Both stories'));
    assert.deepEqual([recorded[3], forked[3]], ['40s', '10s']);
  }));
