// What a node that does not write does by itself.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {assertProblem, eventually, inSeconds, jwt, sleep} = require('./clients');
const {Cluster, Database} = require('./clusters');
const {run} = require('./servers');

const database = new Database();

/** The body of a test, which gets the owner, behind a relay, and two edges. */
function linked(rules, body, leaseMs = 3600_000) {
  return async () => {
    const log = database.newLog('lobby', {require_connection: false, ...rules});
    const cluster = await Cluster.start(log, leaseMs, 3, () => ({isRelayed: true}));
    await cluster.serving();
    try {
      await body(cluster, ...cluster.nodes);
    } finally {
      await cluster.stop();
    }
    run(['replay', ...log, '--check']);
  };
}

const untilOut = (node, player) =>
  eventually(async () => (await node.admin({ask: 'party_of', player})).party === null);

test(
  "a socket's queries and heartbeats send the owner nothing",
  linked({heartbeat_timeout: '1h'}, async (_, owner, edge) => {
    const [ann, rpc] = [await edge.lines('ann'), await edge.rpc('ann')];
    await ann.send({do: 'create'});
    await ann.send({do: 'heartbeat'});
    let records = 0;
    owner.relay.toOwner = bytes => ++records && bytes;
    for (let turn = 0; turn < 10; ++turn) {
      assert.equal((await ann.send({do: 'heartbeat'})).party.id, 1);
      assert.equal((await ann.send({ask: 'party_of'})).party.id, 1);
      assert.deepEqual((await rpc.call('party.status', {party_id: '1'})).members, ['ann']);
    }
    assert.equal(records, 0);
    await ann.send({do: 'leave'});
    assert.equal((await ann.send({do: 'heartbeat'})).reason, 'not_in_party');
  }),
);

test(
  'a client sees its writes, on a socket after their pushes, and over HTTP on any node',
  linked({}, async (cluster, _, edge) => {
    const ann = await edge.lines('ann');
    await ann.send({do: 'create'});
    for (let turn = 0; turn < 60; ++turn) {
      const data = {turn: String(turn)};
      const {position} = await ann.send({do: 'set_data', data});
      assert.ok(ann.received.some(push => push.position === position));
      assert.deepEqual((await ann.send({ask: 'party_of'})).party.data, data);

      await cluster.nodes[turn % 3].apply('ann', {do: 'set_member_data', data});
      const {party} = await cluster.nodes[(turn + 1) % 3].apply('ann', {ask: 'party_of'});
      assert.deepEqual(party.members[0].data, data);
    }
  }),
);

test(
  'a member stays while any node hears their heartbeats, and goes once none does',
  linked({heartbeat_timeout: '2s'}, async (cluster, owner, one, other) => {
    await owner.apply('ann', {do: 'create'});
    let last = 0;
    for (const node of [one, other, owner, one]) {
      for (const until = Date.now() + 2300; Date.now() < until; await sleep(100)) {
        last = Date.now();
        assert.ok((await node.apply('ann', {do: 'heartbeat'})).ok);
      }
    }
    await untilOut(owner, 'ann');
    const left = JSON.parse(run(['history', ...cluster.log, '--json', '--cause=timed_out']));
    assert.ok(Date.parse(left.at) >= last + 1990, `${Date.parse(left.at) - last} ms`);
  }),
);

test(
  'the members whom an edge has vouched for are timed again when it dies',
  linked({heartbeat_timeout: '2s'}, async (cluster, owner, edge) => {
    await owner.apply('ann', {do: 'create'});
    const ann = await edge.lines('ann');
    for (const _ of [1, 2]) assert.ok((await ann.send({do: 'heartbeat'})).ok);
    await cluster.kill(edge);
    await untilOut(owner, 'ann');
  }),
);

test(
  'an edge that is cut off from the owner says so, still pushes, and comes back',
  linked(
    {},
    async (cluster, owner, edge) => {
      const ann = await edge.lines('ann');
      await ann.send({do: 'create'});
      owner.relay.isCut = true;
      await eventually(async () => (await edge.request('GET', '/v1/healthz')).status === 503);
      assert.equal((await ann.send({ask: 'party_of'})).reason, 'unavailable');
      await owner.apply('ann', {do: 'configure', access: 'open'});
      await ann.next('sync', ({party}) => party?.access === 'open');
      owner.relay.isCut = false;
      await cluster.serving();
      assert.equal((await ann.send({ask: 'party_of'})).party.access, 'open');
    },
    2000,
  ),
);

test(
  "an edge takes no erased player's old token, though it has answered that one before",
  linked({}, async (_, owner, edge) => {
    const headers = {Authorization: `Bearer ${jwt({sub: 'ann', exp: inSeconds(3600)})}`};
    const ask = () => edge.request('POST', '/v1/apply', {ask: 'party_of'}, headers);
    await owner.apply('ann', {do: 'create'});
    for (const _ of [1, 2]) assert.equal((await ask()).body.party.id, 1);
    run(['erase', `--server=http://${owner.address}`, '--player=ann']);
    for (const _ of [1, 2]) assertProblem(await ask(), 401, 'unauthorized', /erased/);
  }),
);
