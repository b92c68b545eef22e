// A studio's backend, as the manual describes it, beside a cluster.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {Feed, bearer, keyOf, keysFile} = require('./backends');
const {assertProblem, eventually, tokenOf} = require('./clients');
const {Cluster, Database} = require('./clusters');
const {withPolicyService} = require('./policies');

const mutes = ({command, pairs}) =>
  'say' in command && command.actor === 'troll'
    ? {forbidden: true, message: 'You are muted until Friday.'}
    : {pairs: pairs.map(() => ({}))};

/** Calls an admin route of `node` with the key of that name. */
const caller = (node, name) => (route, body) =>
  node.request(body ? 'POST' : 'GET', `/v1/admin/${route}`, body ?? '', bearer(keyOf(name)));

async function startsGamesThroughFailover(cluster, owner, standby) {
  const feed = await new Feed('?event=MatchFormed', keyOf('matchmaker')).connect(owner);
  const sockets = [];
  const queueTwo = async () => {
    for (let count = 0; count < 2; ++count) {
      sockets.push(await standby.lines(`player${sockets.length}`));
      await sockets.at(-1).send({do: 'queue_solo', settings: {queue: 'duel'}});
    }
    return (await sockets.at(-1).next('match_sync', ({match}) => match)).match.id;
  };
  const matches = [await queueTwo()];
  await cluster.kill(owner);
  await feed.closed;
  await cluster.owner();
  matches.push(await queueTwo());
  await feed.connect(standby);
  matches.push(await queueTwo());

  await eventually(() => feed.commits.length >= matches.length);
  assert.deepEqual(
    feed.commits.map(({command}) => command.match),
    matches,
  );
  const send = caller(standby, 'matchmaker');
  for (const match of matches)
    assert.equal((await send('apply', {do: 'set_match', match, data: {at: match}})).body.ok, true);
  for (const [index, socket] of sockets.entries())
    await socket.next('match_sync', ({match}) => match?.data.at === matches[index >> 1]);
}

async function refusesMutedPlayer(one, other) {
  const [troll, ann] = [await one.lines('troll'), await other.lines('ann')];
  for (const player of [troll, ann]) await player.send({do: 'quick_join', tags: {mode: 'chat'}});
  const {reason, message} = await troll.send({say: 'you all stink'});
  assert.deepEqual([reason, message], ['forbidden', 'You are muted until Friday.']);
  await ann.send({say: 'gg'});
  assert.equal((await troll.next('message')).message, 'gg');
  assert.ok(!ann.received.some(({type}) => type === 'message'));
}

async function suspendsCheat(owner, edge) {
  const [cheat, bob] = [await edge.lines('cheat'), await owner.lines('bob')];
  const phone = await edge.events('cheat');
  for (const player of [cheat, bob]) await player.send({do: 'quick_join', tags: {mode: 'raid'}});
  await bob.next('sync', ({party}) => party?.members.length === 2);
  const ask = node => node.as('cheat')('POST /v1/apply', {ask: 'party_of'});
  assert.equal((await ask(edge)).status, 200);

  const desk = caller(owner, 'desk');
  const suspend = {do: 'suspend', target: 'cheat', note: 'aimbot', ttl: '7d'};
  assert.equal((await desk('apply', suspend)).body.ok, true);
  await Promise.all([cheat.closed, phone.closed]);
  await bob.next('sync', ({party}) => party?.leader === 'bob' && party.members.length === 1);
  for (const node of [owner, edge]) {
    assertProblem(await ask(node), 403, 'suspended');
    const again = await node.lines();
    assert.deepEqual(await again.signIn(tokenOf('cheat')), {
      type: 'rejected',
      message: 'You are suspended.',
    });
  }
  const why = async query => JSON.stringify((await desk(`read/why?player=cheat${query}`)).body);
  assert.match(await why(''), /cheat was suspended until .*\(desk\).*aimbot/);
  assert.doesNotMatch(await why('&share'), /aimbot|desk/);

  await desk('apply', {do: 'unsuspend', target: 'cheat', note: 'appeal'});
  await edge.lines('cheat');
}

test('a backend starts games through a failover, mutes, suspends, and keeps to its scopes', () =>
  withPolicyService(mutes, async policy => {
    const log = new Database().newLog('lobby', {'queues.duel.team_size': 1});
    const keys = keysFile({matchmaker: 'read,matchmaking', desk: 'read,support'});
    const flags = [`--admin-keys=${keys}`, policy, '--policy-for=say'];
    const cluster = await Cluster.start(log, 1000, 0);
    const [first, second] = [await cluster.add(flags), await cluster.add(flags)];
    await cluster.serving();
    await startsGamesThroughFailover(cluster, first, second);

    const third = await cluster.add(flags);
    await cluster.serving();
    await refusesMutedPlayer(third, second);
    await suspendsCheat(second, third);
    assert.equal((await caller(third, 'matchmaker')('erase', {players: ['cheat']})).status, 403);
    await cluster.stop();
  }));
