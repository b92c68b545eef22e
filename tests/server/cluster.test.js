const assert = require('node:assert/strict');
const {execSync} = require('node:child_process');
const {once} = require('node:events');
const {test} = require('node:test');
const {Events, assertProblem, eventually, keys, rawConnection} = require('./clients');
const {Cluster, Database} = require('./clusters');
const {gather, newCertificate, partylog, run} = require('./servers');

const database = new Database();
const party_id = '1';
const about = target_user_id => ({party_id, target_user_id});

/** The body of a test, which gets three nodes of which the first is the owner. */
function clustered(preset, rules, body, leaseMs = 3000) {
  return async () => {
    const cluster = await Cluster.start(database.newLog(preset, rules), leaseMs);
    try {
      await body(cluster, ...cluster.nodes);
    } finally {
      for (const node of cluster.nodes) node.process.kill('SIGCONT');
      await cluster.stop();
    }
    for (const node of cluster.nodes) assert.doesNotMatch(node.stderr, /hunter2/);
    run(['replay', ...cluster.log, '--check']);
  };
}

test(
  "one player's flood of queries leaves a standby's calls to the others",
  clustered(
    'lobby',
    {client_rate: 20, require_connection: false},
    async (cluster, owner, standby) => {
      await cluster.serving();
      const query = () => standby.apply('eve', {ask: 'party_of'});
      const flood = Promise.all(Array.from({length: 700}, query));
      for (let player = 0; player < 10; ++player)
        assert.ok((await standby.apply(`player${player}`, {do: 'create'})).ok);
      const outcomes = new Set((await flood).map(answer => answer.reason ?? answer.detail ?? 'ok'));
      outcomes.delete('rate_limited');
      assert.deepEqual([...outcomes], ['ok']);
    },
  ),
);

/** A party with a member on each node. */
async function spread(nodes) {
  const names = ['ann', 'bob', 'cat'];
  const clients = await Promise.all(names.map((name, index) => nodes[index].rpc(name)));
  await clients[0].call('party.create');
  for (const index of [1, 2]) {
    await clients[0].call('party.invite', about(names[index]));
    await clients[index].call('party.accept', {party_id});
  }
  return clients;
}

test(
  'standbys carry on through an erasure and a prune, even one that has missed both',
  clustered('coop', {}, async (cluster, owner, one, other) => {
    await spread([other, one, owner]);
    const bobs = [await one.lines('bob'), await other.lines('bob')];
    other.process.kill('SIGSTOP');
    await owner.admin({do: 'connect', actor: 'bob', session: 'phone', name: 'Bobby'});
    run(['erase', `--server=http://${one.address}`, '--player=bob']);
    assert.doesNotMatch(run(['export', ...cluster.log]), /"bob"|Bobby/);
    other.process.kill('SIGCONT');
    for (const socket of bobs) assert.equal(await socket.closed, 1001);
    one.process.kill('SIGSTOP');
    await owner.admin({do: 'connect', actor: 'dan'});
    await owner.admin({do: 'connect', actor: 'eve'});
    run(['prune', `--server=http://${owner.address}`, '--before=now']);
    one.process.kill('SIGCONT');

    await cluster.kill(owner);
    await cluster.serving();
    for (const node of cluster.nodes)
      assert.match((await node.apply('bob', {do: 'create'})).message, /erased/);
    const {party} = await one.admin({ask: 'party_of', player: 'ann'});
    assert.deepEqual(
      party.members.map(member => member.id),
      ['ann', 'cat'],
    );
  }),
);

test(
  'a client may use any node',
  clustered('ranked', {friends_only: false}, async (cluster, owner, one, other) => {
    const odd = 'a+b &c=%2F/ü';
    const {ticket} = (await one.as(odd)('POST /v1/ws/ticket')).body;
    const heard = await other.open(new Events(other.address, {}, `?ticket=${ticket}`));
    await assert.rejects(owner.open(new Events(owner.address, {}, `?ticket=${ticket}`)), /401/);

    let party = await gather(one, ['ann', odd]);
    assert.deepEqual((await other.as(odd)('GET /v1/parties/current')).body, party);
    await heard.next('party_changed', news => news.version === party.version);
    party = (
      await other.as('ann')(`DELETE /v1/parties/1/members/${encodeURIComponent(odd)}`, {
        expected_version: party.version,
      })
    ).body;
    assert.equal(party.members.length, 1);
    assertProblem(await one.as(odd)('GET /v1/parties/1'), 404, 'party_not_found');
    assertProblem(
      await one.as(odd)('POST /v1/parties', Buffer.from([0xff])),
      400,
      'invalid',
      /UTF-8/,
    );

    await one.as(odd)('POST /v1/matchmaker/tickets', {min_count: 2});
    await owner.as('sol')('POST /v1/matchmaker/tickets', {min_count: 2});
    assert.deepEqual(
      (await heard.next('matchmaker_matched')).users.map(user => user.player_id),
      [odd, 'sol'],
    );

    await one.admin({do: 'set_rules', rules: {code_player_failures: 1}});
    await one.as('eve')('POST /v1/parties/join', {code: 'x'.repeat(16)});
    assert.ok(
      (await other.as('eve')('POST /v1/parties/join', {code: 'x'.repeat(16)})).headers[
        'retry-after'
      ] > 800,
    );
    assert.match(partylog(['apply', ...cluster.log], {input: ''}).stderr, /has another writer/);
  }),
);

test('nodes call one another over TLS, and pass on the messages of a party', async () => {
  const {cert, key, ca} = newCertificate();
  const tls = [`--tls-cert=${cert}`, `--tls-key=${key}`];
  const cluster = await Cluster.start(database.newLog('lobby'), 3000, 0, () => ({ca}));
  for (const _ of [1, 2, 3]) await cluster.add([...tls, `--tls-ca=${cert}`]);
  const players = ['ann', 'bob', 'cat'];
  const sockets = await Promise.all(players.map((player, at) => cluster.nodes[at].lines(player)));
  await sockets[0].send({do: 'create', access: 'open'});
  for (const socket of sockets.slice(1)) await socket.send({do: 'enter', party: 1});
  for (const socket of sockets) {
    for (const say of [1, 2]) assert.equal((await socket.send({say})).ok, true);
  }
  for (const [at, socket] of sockets.entries()) {
    for (const from of players.filter(player => player !== players[at])) {
      for (const said of [1, 2])
        assert.equal((await socket.next('message', sent => sent.from === from)).message, said);
    }
  }
  assert.ok(sockets.every(({received}) => received.every(({type}) => type !== 'message')));

  const doubter = await cluster.add(tls);
  assertProblem(
    await doubter.as('ann')('GET /v1/party-invites'),
    503,
    'unavailable',
    /certificate/,
  );
  await cluster.stop();
});

test('the network between nodes sees neither the key nor a call, and cannot repeat or change one', async () => {
  const cluster = await Cluster.start(database.newLog('ranked'), 3000, 0);
  const owner = await cluster.add([], {isRelayed: true});
  const {relay} = owner;
  const [sent, answered] = [[], []];
  relay.toOwner = bytes => sent.push(bytes) && bytes;
  relay.toEdge = bytes => answered.push(bytes) && bytes;
  const standby = await cluster.add();
  await cluster.serving();

  const longest = '{"settings":{"region":"atlantis"}}'.padEnd(65_536);
  assert.equal((await standby.as('annabel')('POST /v1/parties', longest)).status, 200);
  const seen = Buffer.concat([...sent, ...answered]);
  for (const text of [keys.PARTYLOG_CLUSTER_KEY, 'annabel', 'atlantis'])
    assert.ok(!seen.includes(text), text);

  // A repeated link is opened, but none of its records is.
  const [handshake, ...records] = sent;
  const calls = async () =>
    (await owner.metric('commands_accepted_total')) +
    (await owner.metric('commands_refused_total'));
  const before = await calls();
  const again = await rawConnection(owner.address, handshake);
  await once(again.socket, 'data');
  again.socket.write(Buffer.concat(records));
  assert.match(await again.heard, /^HTTP\/1.1 101 [^]*\r\n\r\n$/);
  assert.equal(await calls(), before);

  const url = String(handshake).split(' ')[1];
  for (const target of [url.replace('word=', 'word=9'), '/v1/node']) {
    const headers = {Authorization: `Bearer ${keys.PARTYLOG_CLUSTER_KEY}`};
    assertProblem(await owner.request('POST', target, '', headers), 401, 'unauthorized');
  }
  assertProblem(await standby.request('POST', url, ''), 503, 'unavailable');
  relay.toEdge = () => answered.at(-1);
  assertProblem(await standby.as('bob')('GET /v1/party-invites'), 504, 'outcome_unknown');
  await cluster.stop();
});

test(
  'only a node with the key may forward',
  clustered('ranked', {}, async cluster => {
    const stranger = await cluster.add([], {
      env: {...keys, PARTYLOG_CLUSTER_KEY: 'wrong'.repeat(7)},
    });
    assertProblem(
      await stranger.as('ann')('GET /v1/party-invites'),
      503,
      'unavailable',
      /cluster keys/,
    );
    await eventually(() => /cannot serve.*cluster keys/.test(stranger.stderr));
    assertProblem(await stranger.request('GET', '/v1/healthz'), 503, 'unavailable');
    assert.equal((await cluster.nodes[1].request('GET', '/v1/healthz')).status, 200);
    const keyless = await cluster.add([], {env: {...keys, PARTYLOG_CLUSTER_KEY: ''}});
    assert.match((await keyless.admin({do: 'tick'})).message, /no PARTYLOG_CLUSTER_KEY/);
  }),
);

test(
  "after a takeover: one resync, the same answers, and only the lost node's players offline",
  clustered('strict', {offline_grace: '1h'}, async (cluster, ...nodes) => {
    const [ann, bob, cat] = await spread(nodes);
    await ann.call('party.promote', about('bob'));
    const invited = await bob.call('party.invite', about('dan'), 77);
    const bobsEvents = await nodes[2].events('bob');
    await bobsEvents.next('party_changed');

    await cluster.kill(nodes[0]);
    for (const client of [bob, cat]) {
      const delta = await client.notification('party.presence.delta');
      assert.deepEqual(delta.online_members, ['bob', 'cat']);
      const [barrier, {kind, type, ...snapshot}, ...more] = client.received.filter(message =>
        /^party\.\w+$/.test(message.type),
      );
      assert.deepEqual(barrier, {
        kind: 27,
        type: 'party.resync_required',
        party_id,
        party_revision: invited.revision,
        generation: 3,
      });
      assert.deepEqual([type, snapshot, more], ['party.snapshot', invited, []]);
    }
    assert.equal((await bobsEvents.next('party_changed')).version, invited.revision);
    await cluster.serving();
    assert.deepEqual(await bob.call('party.invite', about('dan'), 77), invited);
    assert.match(
      run(['history', ...cluster.log, '--player=ann']),
      /ann disconnected.*; their seat .*\[node \w+ is gone\]/,
    );
    await nodes[1].rpc('ann');
    await cat.notification('party.presence.delta', delta => delta.online_members.length === 3);
  }),
);

test(
  'a standby that is paused loses its players, and closes their sockets when it wakes',
  clustered('strict', {}, async (cluster, ...nodes) => {
    const [ann, , cat] = await spread(nodes);
    nodes[2].process.kill('SIGSTOP');
    assert.deepEqual((await ann.notification('party.presence.delta')).online_members, [
      'ann',
      'bob',
    ]);
    nodes[2].process.kill('SIGCONT');
    assert.equal(await cat.closed, 1001);
  }),
);

test(
  'an owner that was paused shows nothing stale, and stands by',
  clustered('ranked', {}, async (cluster, old, ...others) => {
    await gather(old, ['ann']);
    old.process.kill('SIGSTOP');
    const owner = await cluster.owner(others);
    assert.equal(
      (await owner.as('ann')('DELETE /v1/parties/1', {expected_version: 1})).status,
      200,
    );
    const waiting = old.as('ann')('GET /v1/parties/1');
    old.process.kill('SIGCONT');
    assert.ok([404, 503].includes((await waiting).status));
    await cluster.serving();
    assertProblem(await old.as('ann')('GET /v1/parties/1'), 404, 'party_not_found');
    assert.equal(await old.metric('owner'), 0);
  }),
);

test(
  'everyone stays online through a long outage of the database',
  clustered('casual', {}, async (cluster, ...nodes) => {
    const clients = await spread(nodes);
    await database.control('crash');
    await eventually(() => nodes[0].stderr.includes('has stopped writing'));
    for (const node of nodes)
      assertProblem(await node.request('GET', '/v1/healthz'), 503, 'unavailable');
    assert.match(await clients[1].call('party.leave', {party_id}), /^unavailable/);
    await database.control('start');
    await cluster.serving();
    for (const client of clients) {
      await client.notification('party.resync_required');
      assert.deepEqual((await client.call('party.status', {party_id})).members, [
        'ann',
        'bob',
        'cat',
      ]);
    }
  }),
);

test(
  'an owner that stops hands over without waiting for its lease',
  clustered(
    'ranked',
    {},
    async (cluster, owner, ...others) => {
      await gather(owner, ['ann']);
      await owner.stop();
      await cluster.serving(others);
      assert.equal((await others[0].as('ann')('GET /v1/parties/1')).status, 200);
    },
    3600_000,
  ),
);

test(
  'the stop of the only node with players is a restart to them',
  clustered('casual', {}, async (cluster, owner, ...others) => {
    await spread([owner, owner, owner]);
    await owner.stop();
    await cluster.serving(others);
    const {party} = await others[0].admin({ask: 'party_of', player: 'ann'});
    assert.deepEqual(
      party.members.map(member => member.online),
      [false, false, false],
    );
  }),
);

for (const ending of ['kill', 'stop']) {
  test(
    `a start after the ${ending} of all nodes evicts nobody`,
    clustered('casual', {}, async (cluster, ...nodes) => {
      await spread(nodes);
      await Promise.all(cluster.nodes.splice(0).map(node => node[ending]()));
      const node = await cluster.add();
      await cluster.serving();
      const snapshot = await (await node.rpc('cat')).notification('party.presence.snapshot');
      assert.deepEqual([snapshot.party_revision, snapshot.online_members], [3, ['cat']]);
    }),
  );
}

test('a node stops when the database has lost commits', async () => {
  const cluster = await Cluster.start(database.newLog('ranked'), 1000, 2);
  const inDirectory = line => execSync(line, {cwd: database.directory});
  await database.control('stop');
  inDirectory('cp -a data earlier');
  await database.control('start');
  await cluster.serving();
  const heard = await Promise.all(cluster.nodes.map(node => node.events('ann')));
  await gather(cluster.nodes[0], ['ann']);
  for (const events of heard) await events.next('party_changed');

  await database.control('crash');
  inDirectory('rm -r data && mv earlier data');
  await database.control('start');
  for (const node of cluster.nodes) {
    assert.equal(await node.exited, 3, node.stderr);
    assert.match(node.stderr, /lost the commits.*synchronous replication/);
  }
});
