// Each page of the console in Chromium, used as a person would.

const assert = require('node:assert/strict');
const {once} = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const {after, before, test} = require('node:test');
const {launchChromium} = require('../support/chromium');
const {run, scratch} = require('../server/servers');
const {Console, apply, damage, demoLog, logNamed, withConsole} = require('./consoles');

const markup = '<img src=x onerror="alert(1)">&amp;';
const evening = demoLog();

/** A lobby in which every text that a player can choose is markup. */
function markupLog() {
  const log = logNamed('lobby', 'lobby');
  const answers = apply(log, [
    {at: '20:00:01', do: 'connect', actor: 'ann', name: 'xXBobXx'},
    {at: '20:00:02', do: 'connect', actor: markup, name: markup},
    {at: '20:00:03', do: 'connect', actor: 'cy'},
    {at: '20:00:04', do: 'create', actor: 'ann'},
    {at: '20:00:05', do: 'configure', actor: 'ann', access: 'request'},
    {at: '20:00:06', do: 'invite', actor: 'ann', target: markup, facts: {friends: true}},
    {at: '20:00:07', do: 'accept', actor: markup, from: 'ann', facts: {friends: true}},
    {at: '20:00:08', do: 'set_data', actor: 'ann', data: {map: markup}},
    {at: '20:00:09', do: 'ask_to_join', actor: 'cy', party: 1},
    {at: '20:00:10', do: 'ban', actor: 'ann', target: markup, origin: markup},
  ]);
  assert.deepEqual(
    answers.filter(({ok}) => !ok),
    [],
  );
  return log;
}

let browser;
let shared;
before(async () => {
  browser = await launchChromium();
  shared = await Console.start([evening, markupLog()]);
});
after(() => Promise.all([browser?.close(), shared?.stop()]));

/** Runs `body` on a page, which may throw nothing, break no policy and ask no other server. */
async function visit(running, query, body, options = {}) {
  const context = await browser.newContext({timezoneId: 'UTC', ...options});
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', error => faults.push(error.message));
  page.on('dialog', dialog => faults.push(dialog.message()));
  page.on('console', line => /Policy|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on('request', sent => !sent.url().includes(running.address) && faults.push(sent.url()));
  const panel = name => page.getByRole('region', {name, exact: true});
  try {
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
  await page.mouse.move(x + width * from, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * to, y + height / 2, {steps: 3});
  await page.mouse.up();
}

async function download(page, name) {
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', {name}).click(),
  ]);
  const file = path.join(scratch(), saved.suggestedFilename());
  await saved.saveAs(file);
  return file;
}

test('search finds a name, a party and a position in all the logs, by keyboard', () =>
  visit(shared, '', async (page, panel) => {
    const search = async text => {
      await page.locator('main').focus();
      await page.keyboard.press('/');
      await page.keyboard.type(`${text}\n`);
    };
    await shows(panel('lobby'), '11 commits');
    await search('party 533');
    await shows(panel('evening'), 'party 533 formed, led by alice');
    await shows(panel('lobby'), 'The log never names a party 533.');
    await search('#30195');
    await shows(panel('evening'), 'bob lost their seat');
    await shows(panel('lobby'), 'There is no position 30195');
    await search(' XXBOBXX');
    await panel('lobby').getByRole('link', {name: 'ann xXBobXx'}).waitFor();
    await panel('evening').getByRole('link', {name: 'bob xXBobXx'}).press('Enter');
    await shows(panel('Why'), 'bob was not kicked');
    await page.goBack();
    await shows(page, 'Search for XXBOBXX');
  }));

test("a player's page explains, zooms and filters, and each view has a URL", () =>
  visit(shared, '?log=evening&player=bob', async (page, panel) => {
    await shows(panel('Why'), /grace ran out at 21:40:02/);
    await shows(panel('Names used'), 'xXBobXx');
    await shows(panel('Teammates').getByRole('row', {name: /alice/}), '8m 39s');
    const timeline = panel('Timeline');
    await timeline.getByLabel('bob was offline from 21:38:02 until 21:40:58').waitFor();
    assert.deepEqual(await timeline.locator('.label').allTextContents(), [
      'bob',
      'alice',
      'carol',
      'dave',
    ]);

    await drag(page, timeline.locator('.track').last(), 0.75, 0.95);
    await timeline.getByRole('link', {name: 'alice'}).waitFor({state: 'detached'});
    await page.getByLabel('Only refusals').check();
    await panel('History').getByText('bob connected').first().waitFor({state: 'detached'});
    await page.reload();
    await settled(page);
    assert.equal(await panel('History').locator('tr.refusal, tr:has(td)').count(), 2);
    assert.deepEqual(await timeline.locator('.label').allTextContents(), ['bob']);
    await page.goBack();
    await shows(panel('History'), 'bob connected');
    await page.goBack();
    await timeline.getByRole('link', {name: 'alice'}).waitFor();

    await page.getByLabel('Reason').fill('banned');
    await page.keyboard.press('Enter');
    await shows(panel('History'), 'bob has no commit that meets those conditions');
  }));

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

test('why begins with the latest setbacks, and goes back on request', async () => {
  const log = logNamed('kicks', 'casual');
  const round = minute => [
    {at: `20:0${minute}:01`, do: 'invite', actor: 'ann', target: 'bob'},
    {at: `20:0${minute}:02`, do: 'accept', actor: 'bob', from: 'ann'},
    {at: `20:0${minute}:03`, do: 'kick', actor: 'ann', target: 'bob'},
  ];
  apply(log, [
    ...['ann', 'bob'].map(actor => ({at: '20:00:00', do: 'connect', actor})),
    ...[1, 2, 3, 4, 5, 6].flatMap(round),
  ]);
  await withConsole([log], running =>
    visit(running, '?log=kicks&player=bob', async (page, panel) => {
      await shows(panel('Why'), '20:06:03');
      assert.equal(await panel('Why').getByRole('listitem').count(), 4);
      await page.getByRole('link', {name: 'Explain the whole window'}).click();
      await shows(panel('Why'), '20:01:03');
      assert.equal(await panel('Why').getByRole('listitem').count(), 6);
    }),
  );
});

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
        assert.ok(page.url().endsWith(expected), page.url());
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

      await page.getByLabel('Times in').fill('+02:00');
      await page.keyboard.press('Enter');
      await page.locator('#zone:invalid').waitFor();
      await page.reload();
      await settled(page);
      assert.equal(await page.getByLabel('Times in').inputValue(), 'Europe/Berlin');
    },
    {timezoneId: 'Europe/Berlin'},
  ));

test('Back returns to the same place on the page', () =>
  visit(shared, '?log=evening&player=player7', async (page, panel) => {
    await settled(page);
    const link = panel('History').getByRole('link', {name: /^#/}).nth(100);
    await link.scrollIntoViewIfNeeded();
    const {y} = await link.boundingBox();
    await link.click();
    await shows(page, 'Search for #');
    await page.goBack();
    await link.waitFor();
    await settled(page);
    assert.equal((await link.boundingBox()).y, y);
  }));

test('names that run from right to left keep their places, and a repeated search finds more', async () => {
  const log = logNamed('names', 'casual');
  await withConsole([log], running =>
    visit(
      running,
      '?q=1001',
      async (page, panel) => {
        await shows(page, 'No player has');
        apply(log, [
          {at: '20:00:01', do: 'connect', actor: 'محمد', name: 'علي'},
          {at: '20:00:01', do: 'connect', actor: '1001', name: 'דוד'},
          {at: '20:00:02', do: 'invite', actor: 'محمد', target: '1001'},
          {at: '20:00:03', do: 'accept', actor: '1001', from: 'محمد'},
        ]);
        await page.getByRole('searchbox').press('Enter');
        await page.getByRole('link', {name: /1001/}).click();
        await settled(page);
        const lefts = await panel('History')
          .locator('tr:last-child bdi')
          .evaluateAll(names => names.map(name => name.offsetLeft));
        assert.ok(lefts.length >= 4);
        assert.deepEqual(
          lefts,
          lefts.toSorted((one, other) => one - other),
        );
      },
      {viewport: {width: 1900, height: 800}},
    ),
  );
});

test('what if reaches a deadline that was set before the window', () =>
  visit(
    shared,
    '?log=evening&player=bob&view=what-if&set=offline_grace=5m&since=2026-03-01T21:39:00Z',
    (_, panel) => shows(panel('Both stories').locator('tr.differs'), 'bob lost their seat'),
  ));

test('an empty page says why', async () => {
  await visit(shared, '?log=evening&player=Bob', (_, panel) =>
    shows(panel('Why'), "did you mean 'bob'?"),
  );
  await visit(shared, '?log=evening&party=99999', (_, panel) =>
    shows(panel('Commits'), 'never names a party 99999'),
  );
  await visit(shared, '?log=morning', page =>
    shows(page.getByRole('alert'), "no log named 'morning'"),
  );
});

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

test('the stepper goes on past a page of commits', async () => {
  const log = logNamed('long', 'casual');
  const changes = Array.from({length: 1100}, (_, round) => ({
    at: '20:00:03',
    do: 'set_data',
    actor: 'ann',
    data: {round: `r${round}`},
  }));
  apply(log, [
    {at: '20:00:01', do: 'connect', actor: 'ann'},
    {at: '20:00:02', do: 'create', actor: 'ann'},
    ...changes,
  ]);
  await withConsole([log], running =>
    visit(running, '?log=long&party=1&position=1002', async (page, panel) => {
      await shows(panel('Stepper'), 'Step 1,000 of 1,000+');
      await page.keyboard.press('ArrowRight');
      await shows(panel('Stepper'), 'r998 → r999');
      await page.keyboard.press('End');
      await shows(panel('Stepper'), 'Step 1,101 of 1,101');
    }),
  );
});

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

test('what is taken away is a test that passes, and a report without the others', () =>
  visit(shared, '?log=evening&player=bob&view=take-away', async page => {
    const file = await download(page, 'Download case.jsonl');
    assert.match(run(['test', file]), /^ok/);
    assert.doesNotMatch(fs.readFileSync(file, 'utf8'), /bob/);
    await page.getByLabel('Keep real ids and names').check();
    assert.match(fs.readFileSync(await download(page, 'Download bob.jsonl'), 'utf8'), /xXBobXx/);

    assert.match(
      await page.getByRole('textbox', {name: /reply/}).inputValue(),
      /^2026-03-01 \(UTC\).*The party is full\.$/s,
    );
    const report = fs.readFileSync(await download(page, /player’s report/), 'utf8');
    assert.match(report, /grace ran out/);
    assert.doesNotMatch(report, /erin/);
    assert.match(fs.readFileSync(await download(page, /staff report/), 'utf8'), /erin/);
  }));

const markupViews = [
  {q: markup},
  {log: 'lobby', q: '#11'},
  {log: 'lobby', player: markup},
  {log: 'lobby', player: 'ann'},
  {log: 'lobby', party: 1, position: 11},
  {log: 'lobby', player: markup, view: 'what-if', set: 'invite_ttl=1ms'},
  {log: 'lobby', player: markup, view: 'take-away', 'real-names': true},
  {log: 'lobby', from: '2026-03-01T20:00:00Z', to: '2026-03-01T20:01:00Z'},
].map(fields => `?${new URLSearchParams(fields)}`);

test('markup stays text, and fits a narrow dark screen, on every page', async () => {
  for (const query of markupViews) {
    await visit(
      shared,
      query,
      async page => {
        await settled(page);
        await shows(page.locator('main'), markup);
        assert.equal(await page.locator('main img, [role=alert]').count(), 0, query);
        assert.ok(
          await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
          query,
        );
        assert.equal(
          await page.evaluate(() => getComputedStyle(document.body).backgroundColor),
          'rgb(15, 19, 26)',
        );
      },
      {viewport: {width: 360, height: 700}, colorScheme: 'dark'},
    );
  }
});

test('the stepper has requests, bans and data', () =>
  visit(shared, '?log=lobby&party=1&position=11', async page => {
    const group = name => page.getByRole('group', {name, exact: true});
    await shows(group('Bans').locator('ins'), markup);
    await shows(group('Requests to join'), 'cy');
    await shows(group('Data'), markup);
  }));

test('the overview follows a log that grows, and shows who was hit by a spike', async () => {
  const log = logNamed('outage', 'casual');
  await withConsole([log], running =>
    visit(
      running,
      '?log=outage&from=2026-03-01T20:00:00Z&to=2026-03-02T00:00:00Z',
      async (page, panel) => {
        await shows(panel('Who was hit'), 'Nobody was hit');
        const chart = panel('Removals and refusals');
        await shows(chart, 'Nobody was removed or refused');
        run(['simulate', log, '--players=200', '--commands=8000']);
        apply(log, [
          {at: '20:10:00', do: 'resume'},
          {at: '20:15:00', do: 'tick'},
        ]);
        await shows(page, 'at 2026-03-01 20:11:00');
        await chart.getByRole('link', {name: 'Left:expired'}).waitFor();
        await panel('Who was hit').getByRole('table').waitFor();
        await drag(page, chart.locator('.track').nth(2), 0.9, 1);
        await page.waitForURL(/from=2026-03-01T20:(09|10)/);
        await settled(page);
        await shows(panel('Who was hit'), 'These are the 50 who were hit most.');

        await page.getByRole('link', {name: 'All', exact: true}).click();
        await panel('Spikes')
          .getByRole('link', {name: /20:11:00/})
          .click();
        await panel('Who was hit')
          .getByRole('button', {name: /Only Left:expired/})
          .waitFor();
        await panel('Who was hit')
          .getByRole('link', {name: /^player/})
          .first()
          .click();
        await shows(panel('Why'), 'the host restarted at 20:10:00');
      },
    ),
  );
});

test('a log that is pruned or damaged meanwhile says so, and shows what is left', async () => {
  const log = path.join(scratch(), 'copy');
  run(['backup', evening, log]);
  await withConsole([log], running =>
    visit(running, '?log=copy&party=533&position=31315', async (page, panel) => {
      await shows(panel('Stepper'), 'Step 12 of 13');
      run(['prune', log, '--before=2026-03-01T21:39Z']);
      await panel('Timeline').getByRole('link', {name: 'bob', exact: false}).first().click();
      await shows(panel('Why'), 'The log has been pruned, and begins at 2026-03-01 21:39:00');
      await panel('Timeline').getByLabel('bob was in party 533 until 21:40:02').waitFor();

      damage(log, 0.9);
      await page.goBack();
      await shows(panel('Commits').getByRole('alert'), /the log is damaged at position \d+/);
      await shows(panel('Commits'), 'bob lost their seat');
    }),
  );
});

test('a console that has stopped is told of, and the page can try again', async () => {
  const first = await Console.start([evening]);
  await visit(first, '?log=evening&player=bob', async (page, panel) => {
    await settled(page);
    await first.stop();
    await page.getByLabel('Only refusals').check();
    await shows(panel('History').getByRole('alert'), 'the console does not answer');
    await withConsole([evening, `--listen=${first.address}`], async () => {
      await page.getByRole('button', {name: 'Try again'}).click();
      await shows(panel('History'), 'party_full');
    });
  });
});

test('a browser signs in with the key, and is shown its name', () => {
  const password = 'the-key-that-opens-the-console-for-support';
  return withConsole(
    [evening],
    running =>
      visit(
        running,
        '?log=evening&player=bob',
        async (page, panel) => {
          await shows(panel('Why'), 'bob was not kicked');
          await shows(page.getByRole('banner'), 'dana');
        },
        {httpCredentials: {username: 'dana', password}},
      ),
    {PARTYLOG_CONSOLE_KEY: password},
  );
});

test('it works under a path of a proxy that names the user', () =>
  withConsole([evening, '--trusted-proxy=127.0.0.1'], async running => {
    const proxy = http.createServer(({url, headers}, response) => {
      if (!url.startsWith('/support/')) return response.writeHead(404).end();
      const target = `http://${running.address}${url.slice('/support'.length)}`;
      http.get(target, {headers: {...headers, 'x-forwarded-user': 'dana'}}, answer =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const address = `127.0.0.1:${proxy.address().port}/support`;
    try {
      await visit({address}, '?q=bob', async (page, panel) => {
        await page.getByRole('link', {name: 'bob xXBobXx'}).click();
        await shows(panel('Why'), 'bob was not kicked');
        await settled(page);
      });
    } finally {
      proxy.close();
    }
    assert.deepEqual([...new Set(running.visits.map(({user}) => user))], ['dana']);
  }));
