// A backend that follows a cluster's feed.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {Feed, bearer, keyOf, keysFile} = require('./backends');
const {eventually} = require('./clients');
const {Cluster, Database} = require('./clusters');

test('a backend starts one game for each match, through a failover', async () => {
  const log = new Database().newLog('lobby', {'queues.duel.team_size': 1});
  const flags = [`--keys=${keysFile({matchmaker: 'read,matchmaking'})}`];
  const cluster = await Cluster.start(log, 1000, 0);
  const [owner, standby] = [await cluster.add(flags), await cluster.add(flags)];
  await cluster.serving();
  const feed = await new Feed('?event=MatchFormed', keyOf('matchmaker')).connect(owner);
  const send = (route, body) =>
    standby.request('POST', `/v1/admin/${route}`, body, bearer(keyOf('matchmaker')));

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
  for (const match of matches)
    assert.equal((await send('apply', {do: 'set_match', match, data: {at: match}})).body.ok, true);
  for (const [index, socket] of sockets.entries())
    await socket.next('match_sync', ({match}) => match?.data.at === matches[index >> 1]);
  assert.equal((await send('erase', {players: ['player0']})).status, 403);
  await cluster.stop();
});
