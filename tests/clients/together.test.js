// The three clients in one party, and the lines that the manual shows for each.

const assert = require('node:assert/strict');
const {once} = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const {test} = require('node:test');
const {promisify} = require('node:util');
const {eventually, tokenOf} = require('../server/clients');
const {serving} = require('../server/servers');
const {launchChromium} = require('../support/chromium');
const {built, startDriver} = require('./drivers');

const execFile = promisify(require('node:child_process').execFile);

/** A page that has the package's modules, and its origin. */
async function openPage(context) {
  const files = http.createServer(({url}, response) => {
    const file = path.join(built, 'js/node_modules/partylog-client', path.basename(url));
    response.setHeader('Content-Type', url.endsWith('.js') ? 'text/javascript' : 'text/html');
    response.end(url.endsWith('.js') ? fs.readFileSync(file) : '');
  });
  await once(files.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${files.address().port}`;
  const browser = await launchChromium();
  context.after(() => browser.close().then(() => files.close()));
  const page = await browser.newPage();
  await page.goto(origin);
  return {page, origin};
}

test('a C# player, a C++ player and a browser share a party and play a match', async context => {
  const {page, origin} = await openPage(context);
  const rules = {
    'queues.trio.teams': 1,
    'queues.trio.team_size': 3,
    'queues.trio.accept_within': '5m',
  };
  await serving('lobby', {rules, flags: [`--allow-origin=${origin}`]}, async server => {
    const url = `http://${server.address}`;
    await page.evaluate(
      async ([url, token]) => {
        const {Client} = await import('/client.js');
        Object.assign(window, {client: new Client({url, token}), heard: []});
        window.client.on('message', ({message}) => window.heard.push(message));
      },
      [url, tokenOf('web')],
    );
    const web = (op, {line} = {}) =>
      page.evaluate(
        ([op, line]) =>
          op === 'run'
            ? window.client.run(line)
            : {match: window.client.match, heard: window.heard},
        [op, line],
      );
    const [sharp, plus] = ['C#', 'C++'].map(language => startDriver(context, language));
    for (const [name, driver] of Object.entries({sharp, plus})) {
      await driver('token', {token: tokenOf(name)});
      await driver('start', {url, timeoutMs: 30_000, heartbeatMs: 10_000, keptCode: ''});
    }
    const all = [sharp, plus, web];
    const run = async (player, line) => assert.equal((await player('run', {line})).ok, true);
    const see = (players, holds) =>
      Promise.all(players.map(player => eventually(async () => holds(await player('state')))));

    for (const player of all) await run(player, {do: 'quick_join'});
    await plus('say', {text: 'go ⚔'});
    await see([sharp, web], ({heard}) => heard[0] === 'go ⚔');
    await run(sharp, {do: 'queue', settings: {queue: 'trio'}});
    await see(all, ({match}) => match?.state === 'accepting');
    for (const player of all) await run(player, {do: 'confirm_match'});
    const [{id: match, teams}] = (await server.admin({ask: 'matches'})).matches;
    assert.deepEqual(teams, [['sharp', 'plus', 'web']]);
    await server.admin({do: 'set_match', match, data: {address: 'game-7'}});
    await see(all, ({match}) => match?.data.address === 'game-7');
    for (const player of all)
      await run(player, {do: 'accept_match', token: (await player('state')).match.token});
    await server.admin({do: 'end_match', match});
    await see(all, ({match}) => !match);
  })();
});

test(
  "each package runs the manual's lines",
  serving('lobby', {}, async server => {
    const [host, port] = server.address.split(':');
    const env = player => ({
      ...process.env,
      URL: `http://${server.address}`,
      TOKEN: tokenOf(player),
    });
    const outputs = [
      await execFile('node', [path.join(built, 'js/manual.mjs')], {env: env('ann')}),
      await execFile('dotnet', [path.join(built, 'manual/out/Manual.dll')], {env: env('bob')}),
      await execFile(path.join(built, 'cpp/build/client/partylog_client_example'), [
        host,
        port,
        tokenOf('cy'),
      ]),
    ];
    for (const {stdout} of outputs) assert.match(stdout, /^The party has \d\.$/m);
  }),
);
