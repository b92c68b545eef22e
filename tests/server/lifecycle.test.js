const assert = require('node:assert/strict');
const {spawnSync} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const {test} = require('node:test');
const {assertProblem, eventually, freePort, keys} = require('./clients');
const {
  Server,
  assertNoStart,
  gather,
  newLog,
  partylog,
  run,
  scratch,
  serving,
} = require('./servers');

const noKeys = Object.fromEntries(Object.keys(keys).map(name => [name, '']));

/**
 * Creates parties from 32 connections for as long as the server does, and returns their leaders by
 * id.
 */
function load(server, name) {
  const acknowledged = new Map();
  const client = async (_, index) => {
    for (let turn = 0; ; ++turn) {
      const player = `${name}-${index}-${turn}`;
      const response = await server
        .as(player)('POST /v1/parties', {settings: {}})
        .catch(() => null);
      if (response?.status !== 200) return response?.status;
      acknowledged.set(response.body.id, player);
    }
  };
  return {acknowledged, ended: Promise.all(Array.from({length: 32}, client))};
}

const leadersIn = log =>
  new Map(
    JSON.parse(run(['show', ...log, '--json'])).parties.map(party => [party.id, party.leader]),
  );
const lasting = {heartbeat_timeout: 'never'};

test(
  'it refuses to start with the cause',
  serving('ranked', {}, async server => {
    const log = newLog('ranked');
    for (const [words, env, status, cause] of [
      [log, {...noKeys, PARTYLOG_ADMIN_KEY: ' '}, 2, /set PARTYLOG_TOKEN_SECRET to/],
      [log, {...keys, PARTYLOG_ADMIN_KEY: keys.PARTYLOG_API_KEY}, 2, /must differ/],
      [[...log, '--dev', '--listen=0.0.0.0:0'], keys, 2, /only this machine/],
      [[...log, '--listen=8080'], keys, 2, /HOST:PORT/],
      [[...log, '--listen=127.0.0.1:99999'], keys, 2, /HOST:PORT/],
      [[...log, `--listen=${server.address}`], keys, 2, /in use/],
      [
        [...log, '--policy-url=https://user:secret@127.0.0.1/'],
        keys,
        2,
        /^partylog: --policy-url: expected http:(?!.*secret)/,
      ],
      [[...log, '--trusted-proxy=nginx'], keys, 2, /--trusted-proxy: 'nginx' is no address/],
      [[...log, '--lease=5s'], keys, 2, /served by one node/],
      [[...log, '--realm=eu'], keys, 2, /on one machine/],
      [[...log, '--idle-timeout=0s'], keys, 2, /above 0s/],
      [[path.join(scratch(), 'none')], keys, 3, /no log/],
      [server.log, keys, 3, /writer|writing/],
    ]) {
      const ran = partylog(['serve', ...words], {env});
      assert.match(ran.stderr, cause);
      assert.equal(ran.status, status);
    }
    assert.equal(JSON.parse(run(['verify', ...log, '--json'])).position, 1);
    assert.match(partylog(['token', 'ann'], {env: noKeys}).stderr, /set PARTYLOG_TOKEN_SECRET/);
  }),
);

test(
  '--dev makes up keys that work',
  serving('ranked', {flags: ['--dev'], env: noKeys}, async server => {
    const headers = {
      Authorization: `Bearer ${server.announced.PARTYLOG_API_KEY}`,
      'X-Session-Token': run(['token', 'ann'], {env: server.announced}).trim(),
    };
    assert.equal((await server.request('GET', '/v1/party-invites', '', headers)).status, 200);
    assert.equal((await server.as('ann')('GET /v1/party-invites')).status, 401);
  }),
);

test('a secret or a key that is short is refused', () => {
  const short = 'k'.repeat(31);
  for (const name of [
    'API_KEY',
    'TOKEN_SECRET',
    'PREVIOUS_TOKEN_SECRET',
    'ADMIN_KEY',
    'METRICS_KEY',
  ])
    assertNoStart(['--dev'], new RegExp(`_${name} is shorter than 32`), {
      ...keys,
      [`PARTYLOG_${name}`]: short,
    });
  assertNoStart(['--hex-secret'], /shorter than 32/, {
    ...keys,
    PARTYLOG_TOKEN_SECRET: 'ab'.repeat(31),
  });
  for (const [words, name] of [
    [['token', 'ann'], 'PARTYLOG_TOKEN_SECRET'],
    [['console', ...newLog('lobby'), '--listen=127.0.0.1:0'], 'PARTYLOG_CONSOLE_KEY'],
    [['serve', 'postgresql:///none', '--realm=eu'], 'PARTYLOG_CLUSTER_KEY'],
  ]) {
    const {status, stderr} = partylog(words, {env: {...keys, [name]: short}});
    assert.match(stderr, new RegExp(`${name} is shorter than 32`));
    assert.equal(status, 2);
  }
  run(['token', 'ann'], {env: {PARTYLOG_TOKEN_SECRET: `${short}k`}});
});

const only = name => ({env: {...noKeys, [name]: keys[name]}});

test(
  'the routes of a key that is not set are off',
  serving('lobby', only('PARTYLOG_TOKEN_SECRET'), async server => {
    for (const [route, name] of Object.entries({
      'GET /v1/party-invites': /PARTYLOG_API_KEY/,
      'GET /v1/ws?ticket=t': /PARTYLOG_API_KEY/,
      'POST /v1/admin/apply': /PARTYLOG_ADMIN_KEY/,
      'GET /metrics': /PARTYLOG_METRICS_KEY/,
      'POST /v1/node': /PARTYLOG_CLUSTER_KEY/,
    }))
      assertProblem(
        await server.as('ann')(route, '', {Authorization: 'Bearer '}),
        404,
        'not found',
        name,
      );
    assert.equal((await (await server.lines('ann')).send({do: 'create'})).ok, true);
    assert.equal((await server.request('GET', '/v1/healthz')).status, 200);
  }),
);

test(
  'a server that can verify no login serves its admin, and is not healthy',
  serving('lobby', only('PARTYLOG_ADMIN_KEY'), async server => {
    assert.equal((await server.admin({do: 'tick'})).ok, true);
    assert.match((await server.apply('ann', {do: 'create'})).message, /takes no token/);
    assertProblem(
      await server.request('GET', '/v1/healthz'),
      503,
      'unavailable',
      /no token secret/,
    );
  }),
);

test(
  'the metrics take their own key or the admin key, and their key opens nothing else',
  serving('lobby', {}, async server => {
    const status = async (method, route, key) =>
      (await server.request(method, route, '', key && {Authorization: `Bearer ${key}`})).status;
    for (const key of [undefined, keys.PARTYLOG_API_KEY, run(['token', 'ann']).trim()])
      assert.equal(await status('GET', '/metrics', key), 401);
    for (const key of [keys.PARTYLOG_METRICS_KEY, keys.PARTYLOG_ADMIN_KEY])
      assert.equal(await status('GET', '/metrics', key), 200);
    assert.equal(await status('POST', '/v1/admin/apply', keys.PARTYLOG_METRICS_KEY), 401);
  }),
);

test(
  'SIGHUP ends no server and no socket',
  serving('lobby', {}, async server => {
    const ann = await server.lines('ann');
    server.process.kill('SIGHUP');
    assert.equal((await ann.send({do: 'create'})).ok, true);
  }),
);

test('a server that is killed under load comes back with every acknowledged write', async () => {
  const log = newLog('ranked', lasting);
  for (let round = 0; round < Number(process.env.PARTYLOG_KILLS ?? 5); ++round) {
    const server = await Server.start(log);
    const {acknowledged, ended} = load(server, round);
    await eventually(() => acknowledged.size > 200);
    await server.kill();
    await ended;
    const leaders = leadersIn(log);
    for (const [id, leader] of acknowledged) assert.equal(leaders.get(id), leader);
  }
  const server = await Server.start(log);
  assert.equal(await server.metric('parties'), leadersIn(log).size);
  await server.stop();
  run(['verify', ...log]);
});

test('connections share writes, and a stop answers all that it has decided', async () => {
  const server = await Server.start(newLog('ranked', lasting));
  const {acknowledged, ended} = load(server, 'p');
  await eventually(() => acknowledged.size > 500);
  const commits = await server.metric('durable_position');
  assert.ok((await server.metric('writes_total')) < commits - 2);
  await server.stop();
  await ended;
  assert.deepEqual(leadersIn(server.log), acknowledged);
});

test('when the disk fails, nothing is acknowledged that is not stored, and it exits', async () => {
  const log = newLog('ranked', lasting);
  const server = await Server.start(log, [], {before: 'trap "" XFSZ; ulimit -f 64'});
  const {acknowledged, ended} = load(server, 'p');
  assert.equal(await server.exited, 3);
  assert.match(server.stderr, /a write to the log failed/);
  await ended;
  const leaders = leadersIn(log);
  assert.ok(acknowledged.size > 0);
  for (const [id, leader] of acknowledged) assert.equal(leaders.get(id), leader);
});

test('a restart evicts nobody', async () => {
  const log = newLog('casual');
  let server = await Server.start(log);
  const sockets = [await server.events('ann'), await server.rpc('bob')];
  await gather(server, ['ann', 'bob']);
  await server.stop();
  for (const socket of sockets) assert.equal(await socket.closed, 1012);
  server = await Server.start(log);
  const snapshot = await (await server.rpc('bob')).notification('party.presence.snapshot');
  assert.deepEqual([snapshot.party_id, snapshot.online_members], ['1', ['bob']]);
  await server.stop();
});

for (const name of ['server.md', 'protocols.md']) {
  test(`the commands that ${name} starts with work as pasted`, async () => {
    const page = fs.readFileSync(path.join(__dirname, '../../docs', name), 'utf8');
    const commands = page.match(/```sh\n(.*?)```/s)[1].replaceAll('8080', await freePort());
    const script = `trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT\n${commands}`;
    const ran = spawnSync('bash', ['-ec', script], {
      cwd: scratch(),
      encoding: 'utf8',
      timeout: 120_000,
    });
    assert.equal(ran.status, 0, ran.stderr);
    assert.match(ran.stdout, /"members":\[{"\w*id":"alice".*{"\w*id":"bob"/);
    assert.match(ran.stdout, /"(detail|reason)":"not_leader"/);
    assert.match(ran.stdout, /bob tried to .*not_leader/);
  });
}

test('a server whose directory is removed stops, even if nobody writes', async () => {
  const server = await Server.start(newLog('casual'));
  spawnSync('rm', ['-r', ...server.log]);
  assert.equal(await server.exited, 3);
  assert.match(server.stderr, /removed, moved or replaced/);
});

test('a server refuses a leap of the clock, and says how to accept it', () => {
  const log = path.join(scratch(), 'log');
  run(['init', log, '--at=2020-01-01T00:00Z']);
  const ran = partylog(['serve', log, '--listen=127.0.0.1:0']);
  assert.equal(ran.status, 3);
  assert.match(ran.stderr, /more than 365d after.*nothing was written.*--max-clock-leap never/);
});
