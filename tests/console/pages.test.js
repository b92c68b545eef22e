// Search, Take away and what all pages share, in Chromium, used as a person would.

const assert = require('node:assert/strict');
const {once} = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const {test} = require('node:test');
const {run, scratch} = require('../server/servers');
const {settled, shows, visit} = require('./browser');
const {apply, demoLog, logNamed, withConsole} = require('./consoles');
const {sharedConsole} = require('./shared_console');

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

const shared = sharedConsole([evening, markupLog()]);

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
    await shows(panel('lobby'), `${(await shared.get('/api/lobby')).body.last} commits`);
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

test('what is taken away is a test that passes, and a report without the others', () =>
  visit(shared, '?log=evening&player=bob&view=take-away', async page => {
    const file = await download(page, 'Download case.jsonl');
    assert.match(run(['test', file]), /^ok/);
    assert.doesNotMatch(fs.readFileSync(file, 'utf8'), /bob/);
    await page.getByLabel('Keep real ids and names').check();
    assert.match(fs.readFileSync(await download(page, 'Download bob.jsonl'), 'utf8'), /xXBobXx/);

    assert.match(
      await page.getByRole('textbox', {name: /reply/}).inputValue(),
      /^Hello xXBobXx,.*the party was full\./s,
    );
    const report = fs.readFileSync(await download(page, /player’s report/), 'utf8');
    assert.match(report, /still offline after 2 minutes/);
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
