// Zones and typed times, in Chromium.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {fieldOf, settled, shows, visit} = require('./browser');
const {demoLog, logOf} = require('./consoles');
const {sharedConsole} = require('./shared_console');

/** Ann plays on three evenings, and has party 1 on the first. */
const week = logOf(
  'week',
  ['casual'],
  [
    {at: '21:00:00', do: 'connect', actor: 'ann'},
    {at: '21:00:01', do: 'create', actor: 'ann'},
    {at: '21:30:00', do: 'disconnect', actor: 'ann'},
    ...['03', '05'].flatMap(day => [
      {at: `2026-03-${day}T21:00:00`, do: 'connect', actor: 'ann'},
      {at: `2026-03-${day}T21:30:00`, do: 'disconnect', actor: 'ann'},
    ]),
  ],
);
const shared = sharedConsole([demoLog(), week]);

test("times are in the viewer's zone, which can be changed, and a window can be typed", () =>
  visit(
    shared,
    '?log=evening&player=bob',
    async (page, panel) => {
      await shows(panel('Why'), /grace ran out at 06:40:02/);
      assert.equal(await page.getByLabel('Times in').inputValue(), 'Asia/Seoul');
      await page.getByLabel('Times in').fill('america/new_york');
      await page.keyboard.press('Enter');
      await shows(panel('Why'), /grace ran out at 16:40:02/);
      await shows(panel('History').getByRole('row', {name: /#30195/}), '16:40:02');

      const [from, to] = await page.locator('.moment').all();
      await from.fill('2026-03-08 02:30');
      await from.press('Enter');
      assert.match(await from.evaluate(input => input.validationMessage), /this zone has/);
      await from.fill('16:41');
      await to.fill('16:41');
      await to.press('Enter');
      await page.waitForURL(/since=2026-03-01T21:41:00Z&until=2026-03-01T21:41:59Z/);
      await settled(page);
      assert.doesNotMatch(await panel('Why').textContent(), /grace/);
      await shows(panel('Why'), 'twice (16:41:10, 16:41:31)');
    },
    {timezoneId: 'Asia/Seoul'},
  ));

test('a window is read as it was meant, or refused', () =>
  visit(
    shared,
    '?log=evening&player=bob',
    async (page, panel) => {
      const [from, to] = [0, 1].map(index => page.locator('.moment').nth(index));
      const type = async (first, last) => {
        if (first !== null) await from.fill(first);
        await to.fill(last);
        await to.press('Enter');
        return page.evaluate(() => document.querySelector('.moment:invalid')?.validationMessage);
      };
      for (const [first, last, expected] of [
        [null, '22:41', 'until=2026-03-01T21:41:59Z'],
        ['23:30', '0:30', 'since=2026-03-01T22:30:00Z&until=2026-03-01T23:30:59Z'],
        [
          '2026-03-01T21:40Z',
          '2026-03-01 21:40 utc',
          'since=2026-03-01T21:40:00Z&until=2026-03-01T21:40:59Z',
        ],
        [
          '2026-10-25 02:00+02:00',
          '2026-10-25',
          'since=2026-10-25T00:00:00Z&until=2026-10-25T22:59:59Z',
        ],
        ['2026-03-01 22:36', '22:37', 'since=2026-03-01T21:36:00Z&until=2026-03-01T21:37:59Z'],
      ]) {
        assert.equal(await type(first, last), undefined);
        await settled(page);
        assert.ok(page.url().endsWith(`${expected}&tz=Europe/Berlin`), page.url());
        assert.ok(await to.evaluate(input => input === document.activeElement));
      }
      // Nothing happened in those two minutes, but he had company.
      await shows(panel('Teammates').getByRole('row', {name: /carol/}), '1m 59s');
      assert.match(
        await type('2026-10-25 02:30', ''),
        /twice.*02:30:00\+02:00 or .*02:30:00\+01:00/,
      );
      assert.match(await type('2026-03-01 21:30-21:45', ''), /Write a time/);
      assert.match(await type('2026-03-02', '2026-03-01'), /before the start/);
    },
    {timezoneId: 'Europe/Berlin'},
  ));

test('a link shows the same times to a viewer in another zone', async () => {
  let links;
  await visit(
    shared,
    '?log=evening&player=bob',
    async (page, panel) => {
      await shows(panel('Why'), /grace ran out at 06:40:02/);
      const party = await panel('Why')
        .getByRole('link', {name: 'party 533'})
        .first()
        .getAttribute('href');
      links = [new URL(page.url()).search, party];
    },
    {timezoneId: 'Asia/Seoul'},
  );
  for (const link of links) {
    await visit(
      shared,
      link,
      async page => {
        await shows(page.locator('.box'), '06:40:02');
        assert.equal(await page.getByLabel('Times in').inputValue(), 'Asia/Seoul');
        // The link's zone does not become the viewer's own.
        await page.goto(`http://${shared.address}/`);
        await page.waitForURL(/tz=Europe\/Berlin/);
      },
      {timezoneId: 'Europe/Berlin'},
    );
  }
});

test('the header names the zone that the times are in, whatever was refused', () =>
  visit(
    shared,
    '?log=evening&player=bob&tz=Mars/Olympus',
    async (page, panel) => {
      const box = page.getByLabel('Times in');
      const isRefused = async name => {
        await shows(
          page.getByRole('alert'),
          RegExp(`${name}” is not a known.*Times are in Europe/Berlin`),
        );
        await shows(panel('Why'), /grace ran out at 22:40:02/);
        assert.deepEqual(
          [await box.inputValue(), fieldOf(page, 'tz')],
          ['Europe/Berlin', 'Europe/Berlin'],
        );
      };
      const type = async name => {
        await box.fill(name);
        await box.press('Enter');
      };
      await isRefused('Mars/Olympus');
      // The browser knows this one, and the console does not.
      await type('+02:00');
      await isRefused('02:00');
      await type('Berlin');
      await isRefused('Berlin');

      await type('utc');
      await shows(panel('Why'), /grace ran out at 21:40:02/);
      assert.equal(await page.getByRole('alert').count(), 0);
      await page.goBack();
      await shows(panel('Why'), /grace ran out at 22:40:02/);
      assert.equal(await box.inputValue(), 'Europe/Berlin');
      await page.goto(`http://${shared.address}/`);
      await page.waitForURL(/tz=UTC/);
    },
    {timezoneId: 'Europe/Berlin'},
  ));

test('a time alone is on the day that is on screen', () =>
  visit(shared, '', async page => {
    const third = 'since=2026-03-03T20:00:00Z&until=2026-03-03T22:00:00Z';
    for (const [query, typed, name, expected] of [
      [`player=ann&${third}`, '21:10', 'since', '03T21:10'],
      [`player=ann&${third}`, '08:00', 'since', '03T08:00'],
      [`player=ann&view=take-away&${third}`, '21:10', 'since', '03T21:10'],
      ['player=ann', '23:00', 'since', '05T23:00'],
      [
        'player=ann&since=&zoom=2026-03-03T20:00:00Z..2026-03-03T22:00:00Z',
        '21:10',
        'since',
        '03T21:10',
      ],
      ['party=1', '08:00', 'since', '01T08:00'],
      ['party=1&view=what-if', '23:00', 'since', '01T23:00'],
      ['last=All&from=2026-03-03T21:00:00Z&to=2026-03-03T22:00:00Z', '21:10', 'from', '03T21:10'],
    ]) {
      await page.goto(`http://${shared.address}/?log=week&${query}`);
      await settled(page);
      await page.locator('.moment').first().fill(typed);
      await page.keyboard.press('Enter');
      assert.equal(fieldOf(page, name), `2026-03-${expected}:00Z`, query);
    }
  }));
