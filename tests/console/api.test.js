// The console's API and its guards, without a browser.

const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const {test} = require('node:test');
const {eventually, rawConnection, request} = require('../server/clients');
const {Server, gather, newLog, partylog, run, scratch} = require('../server/servers');
const {Console, apply, damage, demoLog, logNamed, withConsole} = require('./consoles');

const evening = demoLog();
const key = 'the-key-that-opens-the-console-for-support';
const basic = pair => ({Authorization: `Basic ${Buffer.from(pair).toString('base64')}`});

test('a bad request names its cause, writes nothing and opens no path', () =>
  withConsole([evening], async running => {
    const file = path.join(scratch(), 'file');
    const before = run(['verify', evening]);
    for (const [target, status, message] of [
      ['/api/morning/why', 404, /no log named 'morning'/],
      [`/api/${encodeURIComponent(evening)}/show`, 404, /no log named/],
      ['/api/evening/why/more', 404, /route/],
      ['/../../etc/hostname', 404, /route/],
      ['/api/evening/why', 400, /player is required/],
      ['/api/evening/why?plaer=bob', 400, /'plaer'.*player/],
      ['/api/evening/why?player=bob&player=ann', 400, /twice/],
      ['/api/evening/why?player=bob&share=false', 400, /takes no value/],
      ['/api/evening/why?player=%ff', 400, /UTF-8/],
      ['/api/evening/why?player=bob&since=soon', 400, /--since/],
      ['/api/evening/history?limit=10001', 400, /limit.*10000/],
      ['/api/evening/history?follow', 400, /'follow'/],
      [`/api/evening/show?log=${file}`, 400, /'log'/],
      [`/api/evening/show?tz=${file}`, 400, /--tz/],
      [`/api/evening/report?output=${file}`, 400, /'output'/],
      [`/api/evening/extract?player=bob&o=${file}`, 400, /'o'/],
      ...['apply', 'prune', 'erase', 'export', 'backup', 'test', 'serve'].map(name => [
        `/api/evening/${name}`,
        400,
        /subcommand/,
      ]),
    ]) {
      const answer = await running.get(target);
      assert.equal(answer.status, status, target);
      assert.match(answer.body.message, message);
    }
    assert.equal((await request(running.address, 'POST', '/api/evening/show')).status, 405);
    assert.ok(!fs.existsSync(file));
    assert.equal(run(['verify', evening]), before);
  }));

test('no answer has a code or a handoff token', async () => {
  const log = logNamed('secrets', 'casual');
  const {code} = apply(log, [
    {at: '20:00:01', do: 'connect', actor: 'ann'},
    {at: '20:00:01', do: 'connect', actor: 'bob'},
    {at: '20:00:01', do: 'connect', actor: 'cy'},
    {at: '20:00:02', do: 'create', actor: 'ann'},
    {at: '20:00:03', do: 'create_code', actor: 'ann', max_uses: 3},
  ]).at(-1);
  const answers = apply(log, [
    {at: '20:00:04', do: 'join', actor: 'bob', code},
    {at: '20:00:05', do: 'join', actor: 'cy', code},
    {at: '20:00:06', do: 'queue', actor: 'ann'},
    {at: '20:00:07', do: 'match', entries: [1], match: 'm1'},
    {at: '20:00:07', ask: 'ticket', player: 'bob'},
  ]);
  const {token} = answers.at(-1).ticket;
  assert.ok(code && token && answers[0].ok);
  await withConsole([log], async running => {
    for (const query of [
      'history',
      'history?party=1&sentences&states',
      'history?player=bob&share',
      'why?player=bob',
      'show',
      'diff?from=1&to=10',
      'timeline?party=1',
      'report',
      'extract?party=1&real-names',
      'replay?set=max_size=2',
      'replay?set=max_size=2&fork&player=cy',
    ]) {
      const {status, text} = await running.get(`/api/secrets/${query}`);
      assert.equal(status, 200, text);
      for (const secret of [code, code.replaceAll('-', ''), token])
        assert.ok(!text.includes(secret), query);
    }
  });
});

test('without a key it answers only under the names of this machine, and not to other sites', () =>
  withConsole([evening], async running => {
    for (const Host of ['localhost:9000', 'LOCALHOST', '127.0.0.1', '[::1]:1'])
      assert.equal((await running.get('/api', {Host})).status, 200, Host);
    for (const Host of ['game.example', 'localhost.game.example', '127.0.0.1.game.example'])
      assert.equal((await running.get('/', {Host})).status, 403, Host);
    assert.equal((await running.get('/', {Host: 'a@localhost'})).status, 400);
    assert.match(
      await (
        await rawConnection(running.address, 'GET /api HTTP/1.0\r\n\r\n')
      ).heard,
      / 403 /,
    );
    const linked = {'Sec-Fetch-Site': 'cross-site'};
    assert.equal((await running.get('/api/evening/show', linked)).status, 403);
    const page = await running.get('/?log=evening', linked);
    assert.equal(page.status, 200);
    assert.match(page.headers['content-security-policy'], /^default-src 'none'/);
    assert.doesNotMatch(page.headers['content-security-policy'], /unsafe|http|\*/);
  }));

test('it refuses to start open to other machines, or on logs that it cannot tell apart', () => {
  for (const [words, status, message] of [
    [[evening, '--listen=0.0.0.0:0'], 2, /PARTYLOG_CONSOLE_KEY/],
    [[evening, `${evening}/`, '--listen=127.0.0.1:0'], 2, /two logs are named 'evening'/],
    [[evening, '--user-header=X-User'], 2, /--trusted-proxy/],
    [[`${evening}-not`, '--listen=127.0.0.1:0'], 3, /evening-not/],
  ]) {
    const ran = partylog(['console', ...words], {env: {PARTYLOG_CONSOLE_KEY: ' '}});
    assert.equal(ran.status, status);
    assert.match(ran.stderr, message);
  }
});

test('a key lets in a browser or a helpdesk, and each look at a player is logged', () =>
  withConsole(
    [evening],
    async running => {
      for (const headers of [
        {},
        basic('dana:wrong'),
        basic(key),
        {Authorization: 'Bearer wrong'},
        {'X-Forwarded-User': 'dana'},
      ]) {
        const refused = await running.get('/api/evening/why?player=ann', headers);
        assert.equal(refused.status, 401);
        assert.match(refused.headers['www-authenticate'], /^Basic /);
      }
      await running.get('/api/evening/why?player=bob', {
        ...basic(`dana\n:${key}`),
        Host: 'support.example',
      });
      await running.get('/api/evening/players?text=erin', {Authorization: `Bearer ${key}`});
      await eventually(() => running.visits.length === 2);
      assert.deepEqual(
        running.visits.map(({at, ...rest}) => rest),
        [
          {
            user: 'dana\n',
            address: '127.0.0.1',
            log: 'evening',
            subcommand: 'why',
            flags: [['player', 'bob']],
          },
          {
            user: '',
            address: '127.0.0.1',
            log: 'evening',
            subcommand: 'players',
            flags: [['text', 'erin']],
          },
        ],
      );
    },
    {PARTYLOG_CONSOLE_KEY: `${key}\n`},
  ));

test('only a trusted proxy can name the user', async () => {
  await withConsole(
    [evening, '--trusted-proxy=127.0.0.1', '--user-header=X-Email'],
    async running => {
      for (const headers of [
        {},
        {'X-Email': ''},
        {'X-Email': ['eve', 'dana']},
        {'X-Forwarded-User': 'dana'},
      ])
        assert.equal((await running.get('/api', headers)).status, 403);
      const headers = {'X-Email': 'dana@studio.example', 'X-Forwarded-For': '192.0.2.7'};
      assert.equal((await running.get('/api/evening/why?player=bob', headers)).status, 200);
      const [visit] = await eventually(() => running.visits.length > 0 && running.visits);
      assert.deepEqual([visit.user, visit.address], Object.values(headers));
    },
  );
  await withConsole([evening, '--trusted-proxy=192.0.2.0/24'], async running =>
    assert.equal((await running.get('/api', {'X-Forwarded-User': 'dana'})).status, 403),
  );
});

test('a name in Latin-1 loses only that byte, and SIGHUP ends no console', () =>
  withConsole([evening, '--trusted-proxy=127.0.0.1'], async running => {
    running.process.kill('SIGHUP');
    for (const name of ['Zo\xe9', 'Am\xe9lie']) {
      const [headers, shown] = [{'X-Forwarded-User': name}, name.replace('\xe9', '\ufffd')];
      assert.equal((await running.get('/api', headers)).body.user, shown);
      await running.get('/api/evening/players?text=erin', headers);
      await eventually(() => running.visits.some(({user}) => user === shown));
    }
  }));

test('a question that is stuck holds up no other', async () => {
  // Reading the head marker blocks while that is a pipe.
  const stuck = logNamed('stuck', 'casual');
  await withConsole([stuck, evening], async running => {
    const marker = path.join(stuck, 'HEAD');
    const content = fs.readFileSync(marker);
    fs.rmSync(marker);
    execFileSync('mkfifo', [marker]);
    let isAnswered = false;
    const slow = running.get('/api/stuck/show').then(() => (isAnswered = true));
    const pipe = await fs.promises.open(marker, 'w');
    assert.equal((await running.get('/api/evening/why?player=bob')).lines().length, 2);
    assert.ok(!isAnswered);
    fs.rmSync(marker);
    fs.writeFileSync(marker, content);
    await pipe.close();
    await slow;
  });
});

test('a question whose asker has gone is given up', () =>
  withConsole([evening], async running => {
    const {socket, heard} = await rawConnection(
      running.address,
      'GET /api/evening/replay?check HTTP/1.1\r\nHost: localhost\r\n\r\n',
    );
    socket.end();
    assert.match(await heard, /503.*cancelled/s);
  }));

test('it follows a live writer through an erasure', async () => {
  const server = await Server.start(newLog('coop'));
  await withConsole(server.log, async running => {
    const ask = query => running.get(`/api/log/${query}`);
    assert.match((await ask('timeline?player=ann')).notes[0], /never names/);
    await Promise.all(['ann', 'secret-bob'].map(player => server.rpc(player)));
    await gather(server, ['ann', 'secret-bob']);
    assert.match((await ask('timeline?player=ann')).text, /secret-bob/);
    run(['erase', `--server=http://${server.address}`, '--player=secret-bob']);
    for (const {text} of await Promise.all(
      ['timeline?player=ann', 'history?sentences', 'show?position=6'].map(ask),
    )) {
      assert.match(text, /ann/);
      assert.doesNotMatch(text, /secret-bob/);
    }
  });
  await server.stop();
});

test('damage is a 409 with what is sound, and a restored log is read again', async () => {
  const log = path.join(scratch(), 'copy');
  run(['backup', evening, log]);
  await withConsole([log], async running => {
    const sound = await running.get('/api/copy/replay');
    damage(log);
    const damaged = await running.get('/api/copy/replay');
    assert.equal(damaged.status, 409);
    assert.equal(damaged.text, partylog(['replay', log, '--json']).stdout);
    assert.match(
      damaged.notes[0],
      RegExp(`damaged at position ${damaged.headers['partylog-damage']}:`),
    );
    fs.rmSync(log, {recursive: true});
    assert.equal((await running.get('/api/copy/replay')).status, 503);
    run(['backup', evening, log]);
    assert.equal((await running.get('/api/copy/replay')).text, sound.text);
  });
});

test('it stops rather than answer a question that it cannot log', async () => {
  const running = await Console.start([evening]);
  running.process.stdout.destroy();
  await assert.rejects(running.get('/api/evening/why?player=bob'));
  assert.notEqual(await running.exited, 0);
});

test('it stops cleanly while questions are under way', async () => {
  const running = await Console.start([evening]);
  const count = 40;
  const asked = Array.from({length: count}, () => running.get('/api/evening/replay?check'));
  const ended = Promise.allSettled(asked);
  await eventually(() => running.visits.length === count);
  await running.stop();
  await ended;
});
