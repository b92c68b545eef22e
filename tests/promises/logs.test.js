// A log that the first release wrote opens whole, and a cluster can be upgraded while it serves.

const assert = require('node:assert/strict');
const {spawn} = require('node:child_process');
const {once} = require('node:events');
const path = require('node:path');
const {test} = require('node:test');
const {eventually} = require('../server/clients');
const {Cluster, Database} = require('../server/clusters');
const {gather, partylog, run, scratch} = require('../server/servers');
const {assertWithin, first, linesOf} = require('./first_release');

const database = new Database();
const stores = {
  RocksDB: () => [path.join(scratch(), 'log')],
  PostgreSQL: () => [database.url, `--realm=realm ${++database.realms}`],
};

const verified = (log, options) => JSON.parse(run(['verify', ...log, '--json'], options));

/** Once any earlier writer's lease has ended. */
function apply(log, line) {
  const input = JSON.stringify(line);
  const attempt = () => partylog(['apply', ...log, '--json', '--resume'], {input});
  return eventually(() => linesOf(attempt().stdout).at(-1));
}

function startSimulated(log, preset) {
  run(['init', ...log, '--preset', preset, '--at=2026-03-01T20:00Z'], first);
  // Enough for a snapshot and a segment of the index.
  run(['simulate', ...log, '--players=500', '--commands=60000'], first);
  return log;
}

const fates = {
  async closed() {},
  async pruned(log) {
    assert.match(run(['prune', ...log, '--before=2026-03-01T20:08Z'], first), /Dropped/);
  },
  async killed(log) {
    const writer = spawn('partylog', ['apply', ...log, '--json', '--resume'], first);
    writer.stdin.on('error', () => {});
    for (let count = 0; count < 50_000; ++count)
      writer.stdin.write(`{"do":"connect","actor":"new${count}","request_id":"${count}"}\n`);
    await once(writer.stdout, 'data');
    writer.kill('SIGKILL');
    await once(writer, 'exit');
  },
};

const presets = ['casual', 'strict', 'coop', 'ranked'];
let turn = 0;
for (const [store, newPlace] of Object.entries(stores)) {
  for (const [fate, befall] of Object.entries(fates)) {
    const preset = presets[turn++ % presets.length];
    test(`a ${preset} log on ${store} that was ${fate} opens whole, and goes on`, async () => {
      const log = startSimulated(newPlace(), preset);
      await befall(log);
      const {ok, position, digest} = verified(log, first);
      assertWithin({ok, position, digest}, verified(log), 'verify');
      const history = ['history', ...log, '--json'];
      assertWithin(linesOf(run(history, first)), linesOf(run(history)), 'history');

      // Until a commit needs format 2, the way back is open.
      assert.ok((await apply(log, {do: 'connect', actor: 'newcomer'})).ok);
      assert.equal(verified(log, first).digest, verified(log).digest);

      assert.ok((await apply(log, {do: 'create', actor: 'newcomer', access: 'open'})).position);
      assert.ok(verified(log).ok);
      assertRefusedByName(log);
    });
  }

  test(`the first release refuses a new log on ${store}`, () => {
    const log = newPlace();
    run(['init', ...log]);
    assertRefusedByName(log);
  });
}

function assertRefusedByName(log) {
  const before = verified(log);
  for (const subcommand of ['show', 'history', 'verify', 'apply']) {
    const ran = partylog([subcommand, ...log], {...first, input: ''});
    assert.match(ran.stderr, /format 2/, subcommand);
    assert.equal(ran.status, 3, subcommand);
  }
  assert.deepEqual(verified(log), before);
}

test('a cluster is upgraded node by node, the standbys first', async () => {
  const log = stores.PostgreSQL();
  const rules = ['friends_only=false', 'heartbeat_timeout=1h', 'client_rate=100000'];
  run(['init', ...log, '--preset=ranked', ...rules.map(rule => `--set=${rule}`)], first);
  const cluster = await Cluster.start(log, 1000, 3, () => first);
  const parties = new Map();

  async function useEveryNode() {
    await cluster.serving();
    for (const node of cluster.nodes) {
      const [leader, member, caller] = ['l', 'm', 'c'].map(role => `${role}${parties.size}`);
      const events = await node.events(member);
      const party = await gather(node, [leader, member]);
      await events.next('party_changed', news => news.version === party.version);
      assert.ok((await (await node.rpc(caller)).call('party.create')).party_id);
      parties.set(leader, party.id);
    }
  }

  await useEveryNode();
  for (const old of cluster.nodes.toReversed()) {
    cluster.nodes = cluster.nodes.filter(node => node !== old);
    await old.stop();
    await cluster.add([], {});
    await useEveryNode();
  }
  for (const [leader, id] of parties)
    assert.equal((await cluster.nodes[0].as(leader)('GET /v1/parties/current')).body.id, id);
  await cluster.stop();
  assert.ok(verified(log).ok);
  assertRefusedByName(log);
});
