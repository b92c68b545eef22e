const assert = require('node:assert/strict');
const {once} = require('node:events');
const {test} = require('node:test');
const {assertProblem, eventually} = require('./clients');
const {Cluster, Database} = require('./clusters');
const {gather, run, withClockShifted} = require('./servers');

const database = new Database();

/** The transactions that wait for the replica, or behind one that does, and name `table`. */
async function waiting(table = '') {
  const rows = await database.sql(`SELECT pid, xact_start FROM pg_stat_activity
    WHERE wait_event IN ('SyncRep', 'transactionid', 'tuple') AND query LIKE '%${table}%'`);
  return rows.split('\n').filter(Boolean);
}

test('while the replica is away, nodes pile up no backends and say nothing is back', async () => {
  const cluster = await Cluster.start(database.newLog('ranked'), 500, 2);
  await cluster.serving();
  await database.set({synchronous_standby_names: '*'});
  await eventually(() => cluster.nodes.every(node => /database is away/.test(node.stderr)));
  const said = cluster.nodes.map(node => node.stderr.length);
  const mostBackends = 12;
  const attempts = new Set();
  await eventually(async () => {
    for (const attempt of await waiting()) attempts.add(attempt);
    return attempts.size > 2 * mostBackends;
  });
  const backends = await database.sql(
    `SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'partylog%'`,
  );
  const since = cluster.nodes.map((node, index) => node.stderr.slice(said[index]));
  await database.set({synchronous_standby_names: ''});
  assert.ok(Number(backends) <= mostBackends, backends);
  assert.doesNotMatch(since.join(), /is back/);
  await cluster.serving();
  await cluster.stop();
});

test('a standby tells its sockets nothing that the replica lacks', async () => {
  const cluster = await Cluster.start(database.newLog('casual'), 3600_000, 2);
  const [owner, standby] = cluster.nodes;
  const heard = await standby.events('bob');
  await owner.events('ann');
  await database.set({synchronous_standby_names: '*'});
  const invited = owner.admin({do: 'invite', actor: 'ann', target: 'bob'});
  const cancel = table =>
    eventually(() =>
      database.sql(`SELECT pg_cancel_backend(pid) FROM pg_stat_activity
        WHERE wait_event = 'SyncRep' AND query LIKE '%${table}%'`),
    );
  await cancel('partylog_frames');
  await eventually(() => run(['history', ...cluster.log]).includes('invited'));
  // The standby must ask again by itself, since its next renewal is twenty minutes away.
  const first = await eventually(async () => (await waiting('partylog_nodes'))[0]);
  await cancel('partylog_nodes');
  await eventually(async () => (await waiting('partylog_nodes')).some(again => again !== first));
  // The answer comes after all that the standby had sent before.
  heard.socket.ping();
  await once(heard.socket, 'pong');
  const early = [...heard.received];
  await database.set({synchronous_standby_names: ''});
  assert.deepEqual(early, []);
  assert.equal((await invited).ok, true);
  await heard.next('party_invite');
  await cluster.stop();
});

test('a standby whose clock is fast shortens no grace', async () => {
  const cluster = await Cluster.start(database.newLog('casual', {offline_grace: '2m'}), 1000, 1);
  const standby = await cluster.add([], {env: withClockShifted(300)});
  const [, bob] = [await standby.rpc('ann'), await standby.rpc('bob')];
  await standby.admin({do: 'invite', actor: 'ann', target: 'bob'});
  await standby.admin({do: 'accept', actor: 'bob', from: 'ann'});
  await bob.close();
  const members = async () =>
    (await standby.admin({ask: 'party_of', player: 'ann'})).party?.members.map(
      member => member.online,
    );
  await eventually(async () => (await members()).includes(false));
  await cluster.kill(cluster.nodes[0]);
  await cluster.owner();
  assert.deepEqual(await members(), [true, false]);
  await cluster.stop();
});

test('a call that the owner may have run is not forwarded again', async () => {
  const cluster = await Cluster.start(database.newLog('ranked'), 3000, 2, () => ({
    isRelayed: true,
  }));
  const [owner, standby] = cluster.nodes;
  await cluster.serving();
  await gather(standby, ['ann']);
  // It drops the connection as it passes on a record that is too long for a ping.
  owner.relay.toOwner = (bytes, inward) => {
    if (bytes.length > 1000) inward.destroy();
    return bytes;
  };
  const create = '{"settings":{}}'.padEnd(1000);
  assertProblem(await standby.as('bob')('POST /v1/parties', create), 504, 'outcome_unknown');
  await cluster.serving();
  assert.equal(await owner.metric('parties'), 2);
  assert.equal(await owner.metric('commands_refused_total'), 0);
  await cluster.stop();
});
