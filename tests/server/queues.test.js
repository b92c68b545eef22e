// The rules' queues, through each protocol and with a policy service.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {assertProblem, eventually} = require('./clients');
const {withPolicyService} = require('./policies');
const {gather, run, serving} = require('./servers');

const duel = rules =>
  Object.fromEntries(
    Object.entries({team_size: 1, ...rules}).map(([name, value]) => [`queues.duel.${name}`, value]),
  );
const queueUp = {do: 'queue_solo', settings: {queue: 'duel'}};

test('profiles come from the policy service, and reach no player', async () => {
  const profiles = {
    ann: {rating: 1717, avoid: ['mal']},
    mal: {rating: 1717},
    far: {rating: 9000},
    bob: {rating: 1771},
    sloppy: {rating: 'high'},
  };
  const asked = [];
  const answer = ({players, needs_profiles}, _, response) => {
    if (needs_profiles) asked.push(...players);
    response.statusCode = players.includes('broken') ? 500 : 200;
    return {profiles: {[players[0]]: profiles[players[0]]}};
  };
  const play = async server => {
    const players = ['broken', 'sloppy', 'unknown', 'ann', 'mal', 'far', 'bob'];
    const sockets = await Promise.all(players.map(player => server.lines(player)));
    const heard = [];
    const answers = [];
    for (const lines of sockets) {
      lines.socket.on('message', text => heard.push(String(text)));
      answers.push((await lines.send(queueUp)).reason ?? 'ok');
    }
    assert.deepEqual(answers, [...Array(3).fill('no_profile'), ...Array(4).fill('ok')]);
    assert.deepEqual(asked, players);
    const [ann, mal] = sockets.slice(3);
    const {match} = await ann.next('match_sync', push => push.match);
    assert.deepEqual(match.teams.flat().sort(), ['ann', 'bob']);
    assert.deepEqual((await mal.send({ask: 'queues'})).queues[0].waiting, 2);
    assert.equal((await mal.send({ask: 'match'})).match, null);
    for (const line of [
      {ask: 'matches'},
      {ask: 'match', player: 'ann'},
      {do: 'end_match', match: match.id},
      {...queueUp, facts: {profiles: {mal: {rating: 1}}}},
    ])
      assert.equal((await mal.send(line)).ok, false, JSON.stringify(line));
    const told = ['export', 'why', 'history', 'report'].map(name =>
      run([name, ...server.log, '--player=ann', ...(name === 'export' ? [] : ['--share'])]),
    );
    assert.doesNotMatch([...heard, ...told].join(), /rating|avoid|\b17[17]{2}\b|1\.7[17]{2}E3/);
  };
  await withPolicyService(answer, flag =>
    serving(
      'lobby',
      {flags: [flag, '--policy-timeout=30s'], rules: duel({rating_gap: 100})},
      play,
    )(),
  );
});

test(
  'on gg-scale’s routes the game mode names the queue',
  serving('ranked', {rules: {...duel(), require_ready: false}}, async server => {
    const ticket = (player, body) => server.as(player)('POST /v1/matchmaker/tickets', body);
    assertProblem(await ticket('sol', {game_mode: 'chess'}), 409, 'no_queue');
    assertProblem(await ticket('sol', {game_mode: 'duel', min_count: 4}), 400, 'invalid');
    const heard = await server.events('sol');
    assert.equal((await ticket('sol', {game_mode: 'duel'})).status, 201);
    const party = await gather(server, ['ann'], {game_mode: 'duel'});
    const queued = await server.as('ann')(
      `POST /v1/parties/${party.id}/queue`,
      {expected_version: party.version},
      {'Idempotency-Key': 'k'},
    );
    assert.equal(queued.status, 200, queued.text);
    const {match_id, users} = await heard.next('matchmaker_matched');
    assert.deepEqual(users.map(({player_id}) => player_id).sort(), ['ann', 'sol']);
    const state = async () => (await server.as('ann')(`GET /v1/parties/${party.id}`)).body.state;
    assert.equal(await state(), 'matched');
    assert.equal((await server.admin({do: 'end_match', match: match_id})).ok, true);
    assert.equal(await state(), 'idle');
  }),
);

test(
  'a gg-scale ticket lists neither a player who has left the match nor one who is erased',
  serving('ranked', {rules: duel({team_size: 2})}, async server => {
    const tickets = '/v1/matchmaker/tickets';
    const queue = async player => {
      const body = {game_mode: 'duel', string_properties: {nick: `${player} secret`}};
      const {id} = (await server.as(player)(`POST ${tickets}`, body)).body;
      return () => server.as(player)(`GET ${tickets}/${id}`);
    };
    const matched = async read =>
      (await eventually(async () => (await read()).body.users)) && (await read()).body;
    const users = async read => (await matched(read)).users.map(user => user.player_id).sort();
    const reads = [];
    for (const player of ['ann', 'bob', 'cy', 'di']) reads.push(await queue(player));
    const {match_id} = await matched(reads[1]);
    assert.equal((await server.admin({do: 'leave_match', actor: 'ann'})).ok, true);
    assert.equal((await server.admin({do: 'backfill', match: match_id})).ok, true);
    const eve = await queue('eve');
    assert.deepEqual(await users(eve), ['bob', 'cy', 'di', 'eve']);
    const {host_player_id, created_at, matched_at} = await matched(eve);
    assert.ok(host_player_id === 'bob' && created_at <= matched_at);

    assert.equal((await server.admin({do: 'end_match', match: match_id})).ok, true);
    run(['erase', `--server=http://${server.address}`, '--player=bob']);
    for (const read of [reads[2], eve]) assert.doesNotMatch((await read()).text, /bob/);
  }),
);

test(
  'a backend can match a queue itself',
  serving('lobby', {rules: duel({matcher: 'host'})}, async server => {
    const sockets = await Promise.all(['ann', 'bob'].map(player => server.lines(player)));
    for (const lines of sockets) await lines.send(queueUp);
    const {entries} = await server.admin({ask: 'entries'});
    const teams = entries.map(({id}) => [id]);
    assert.equal((await server.admin({do: 'match', match: 'm1', teams, region: 'eu'})).ok, true);
    const {match} = await sockets[1].next('match_sync', push => push.match);
    assert.deepEqual([match.id, match.region, match.teams], ['m1', 'eu', [['ann'], ['bob']]]);
    await eventually(async () => (await server.admin({ask: 'matches'})).matches.length === 1);
  }),
);
