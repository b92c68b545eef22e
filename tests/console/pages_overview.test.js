// The overview in Chromium.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {run} = require('../server/servers');
const {current, everyRow, inView, settled, shows, visit} = require('./browser');
const {apply, logNamed, logOf, numbers, secondsIn} = require('./consoles');
const {sharedConsole} = require('./shared_console');

/** A busy game whose host is down for ten minutes. */
function outageLog() {
  const log = logNamed('outage', 'casual');
  run(['simulate', log, '--players=400', '--commands=24000']);
  apply(log, [
    {at: '20:20:00', do: 'resume'},
    {at: '20:25:00', do: 'tick'},
  ]);
  return log;
}

/** Every two minutes, a dozen join codes expire together. */
const codes = logOf(
  'codes',
  ['casual', 'code_ttl=1m'],
  [
    ...numbers(12).flatMap(host =>
      ['connect', 'create'].map(command => ({at: '20:00:00', do: command, actor: `host${host}`})),
    ),
    ...numbers(100).flatMap(round => [
      {at: secondsIn(10 * round), do: 'set_data', actor: 'host1', data: {round: `r${round}`}},
      ...numbers(round % 12 === 0 && round < 90 ? 12 : 0).map(host => ({
        at: secondsIn(10 * round),
        do: 'create_code',
        actor: `host${host}`,
      })),
    ]),
  ],
);

/** More are refused than the page first asks for, and others are only active. */
function crowdLog() {
  const log = logNamed('crowd', 'casual');
  apply(log, [
    ...numbers(1100).map(number => ({at: '20:00:01', do: 'leave', actor: `refused${number}`})),
    ...numbers(50).map(number => ({at: '20:00:02', do: 'connect', actor: `other${number}`})),
  ]);
  return log;
}

const shared = sharedConsole([outageLog(), codes, crowdLog()]);

test('who was hit is everyone', () =>
  visit(
    shared,
    '?log=crowd&from=2026-03-01T20:00:00Z&to=2026-03-01T20:00:01Z',
    async (page, panel) => {
      const hit = panel('Who was hit');
      await shows(hit, '1 to 200 of 1,100 players');
      assert.deepEqual(
        new Set(await everyRow(hit)),
        new Set(numbers(1100).map(number => `refused${number}`)),
      );
      await page.locator('.moment').last().fill('20:00:02');
      await page.keyboard.press('Enter');
      await shows(hit, '1 to 200 of 1,100 players');
    },
  ));

test('a spike lists as many players as it counts, whatever its causes', () =>
  visit(shared, '?log=outage', async (page, panel) => {
    await settled(page);
    const spikes = await panel('Spikes').getByRole('listitem').all();
    assert.ok(spikes.length >= 2);
    assert.ok((await panel('Spikes').locator('li b').count()) > spikes.length);
    for (const spike of spikes) {
      const [players] = (await spike.locator('.soft').first().textContent()).match(/^\d+ players/);
      await spike.getByRole('link').first().click();
      await settled(page);
      await shows(panel('Who was hit').locator('.count'), RegExp(`\\b${players}$`));
    }
  }));

test('from a spike, a player’s page opens at the incident', () =>
  visit(shared, '?log=outage', async (page, panel) => {
    await panel('Spikes')
      .getByRole('link', {name: /20:21:00 to/})
      .click();
    await panel('Who was hit')
      .getByRole('link', {name: /^player/})
      .first()
      .click();
    await shows(current(panel('Why')), 'the 1m to reconnect ran out at 20:21:00');
    await inView(current(panel('Why')));
    await shows(current(panel('History')), '20:21:00');
  }));

test('the spikes are counted, and one that names no player lists its parties', () =>
  visit(shared, '?log=codes', async (page, panel) => {
    const spikes = panel('Spikes');
    await shows(spikes, 'These are the highest 5 of 7 spikes.');
    await spikes.getByRole('link', {name: 'Show all'}).click();
    await spikes.getByRole('listitem').nth(6).getByRole('link').click();
    await shows(panel('Who was hit'), /^12 parties$/);
    await panel('Who was hit').getByRole('link', {name: 'party 3'}).click();
    await shows(panel('Stepper').getByRole('status'), /20:15:00.*expired/);
    assert.equal(await page.getByRole('alert').count(), 0);
  }));
