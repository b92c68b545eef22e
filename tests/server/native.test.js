const assert = require('node:assert/strict');
const {once} = require('node:events');
const http = require('node:http');
const {test} = require('node:test');
const {eventually, assertProblem, headersOf, inSeconds, jwt, tokenOf} = require('./clients');
const {questionIn} = require('./policies');
const {checkSchema, description, text} = require('./openapi');
const {partylog, run, serving} = require('./servers');

const connect = (server, ...players) => Promise.all(players.map(player => server.lines(player)));
const ids = ({party}) => party.members.map(member => member.id);
const overHttp = {require_connection: false};

async function ok(coming) {
  const answer = await coming;
  assert.equal(answer.ok, true, answer.message);
  return answer;
}

/** The schema of each command in the OpenAPI file, by its name. */
const described = new Map(
  description.components.schemas.Command.allOf[1].oneOf.flatMap(schema =>
    (schema.properties.do.enum ?? [schema.properties.do.const]).map(name => [name, schema]),
  ),
);

test(
  'every command of a player works, and every push arrives',
  serving(
    'lobby',
    {rules: {who_invites: 'leader', hold_after_match: true}, flags: ['--no-matcher']},
    async server => {
      const sockets = await connect(server, 'ann', 'bob', 'cy', 'di');
      const used = new Set();
      const [ann, bob, cy, di] = sockets.map(socket => (command, fields) => {
        used.add(command);
        return ok(socket.send(checkSchema('Line', {do: command, ...fields})));
      });
      const settings = {min_count: 2, max_count: 4, region: 'eu'};
      await ann('create', {
        settings,
        max_size: 4,
        access: 'open',
        listed: true,
        data: {a: 'b'},
        tags: {mode: 'raid'},
      });
      const found = await ok(
        server.apply('bob', {ask: 'find', tags: {mode: 'raid'}, seats: 2, limit: 5, after: 0}),
      );
      assert.deepEqual(ids(await bob('enter', {party: found.parties[0].id})), ['ann', 'bob']);
      await ann('configure', {access: 'request', listed: false, max_size: 4});
      for (const [who, ending, fields] of [
        [cy, 'withdraw', {party: 1}],
        [ann, 'approve', {target: 'cy'}],
      ]) {
        await cy('ask_to_join', {player: 'bob', with_party: true});
        await who(ending, fields);
      }
      await di('ask_to_join', {party: 1});
      for (const command of ['reject', 'ban', 'unban']) await ann(command, {target: 'di'});
      await ann('kick', {target: 'cy'});
      await bob('suggest', {target: 'cy'});
      await ann('dismiss', {target: 'cy'});
      await ann('invite', {target: 'cy'});
      await ann('revoke', {target: 'cy'});
      await cy('accept', {invite: (await ann('invite', {target: 'cy', with_party: true})).invite});
      await cy('leave');
      await ann('invite', {target: 'cy'});
      assert.equal((await ok(server.apply('cy', {ask: 'invites'}))).received.length, 1);
      assert.deepEqual(
        Object.keys((await ok(server.apply('cy', {ask: 'view', party: 1}))).party.members[0]),
        ['id', 'name'],
      );
      await cy('decline', {from: 'ann'});
      const {code, code_id} = await ann('create_code', {max_uses: 2});
      await di('join', {code});
      await ann('revoke_code', {code_id});
      await ann('set_data', {data: {a: ''}, tags: {}, keep_ready: true});
      await bob('set_member_data', {data: {hero: 'mage'}});
      await ann('set_settings', {settings});
      await ann('start_ready_check', {ttl: '1m'});
      for (const member of [bob, di])
        await member('set_ready', {ready: true, properties: {numeric_properties: {skill: 1}}});
      await bob('heartbeat');

      const {entry} = await ann('queue', {settings, ttl: '1m'});
      await ok(
        server.admin({
          do: 'match',
          entries: [entry],
          match: 'm1',
          data: {address: 'game.test:7777'},
        }),
      );
      const {token, data} = await sockets[1].next('matched');
      assert.deepEqual(data, {address: 'game.test:7777'});
      assert.deepEqual((await ok(server.apply('bob', {ask: 'ticket'}))).ticket.data, data);
      await bob('accept_match', {token});
      await ann('rematch', {match: 'm1'});
      await ann('cancel_queue');
      await cy('cancel_ticket', {
        ticket: (await cy('queue_solo', {settings, ttl: '1m', properties: {}})).ticket,
      });

      const rules = {queues: {all: {teams: 1, team_size: 3, accept_within: '5m'}}};
      await ok(server.admin({do: 'set_rules', rules}));
      for (const ending of ['decline_match', 'confirm_match']) {
        await ann('queue', {settings: {queue: 'all'}});
        await eventually(async () => (await ok(server.apply('ann', {ask: 'match'}))).match);
        await bob('confirm_match');
        await di('confirm_match');
        await ann(ending);
      }
      for (const member of [ann, bob, di]) await member('leave_match');
      await ann('promote', {target: 'bob'});
      await sockets[3].close();
      await sockets[0].take(push => push.type === 'presence' && !push.online.includes('di'));
      await bob('disband');
      await bob('quick_join', {tags: {mode: 'raid'}});

      assert.deepEqual([...used].sort(), [...described.keys()].sort());
      const heard = new Set([
        'matched',
        'presence',
        ...sockets.flatMap(socket => socket.received.map(push => push.type)),
      ]);
      const pushes = description.components.schemas.Push.allOf[1].oneOf;
      assert.deepEqual([...heard].sort(), pushes.map(push => push.properties.type.const).sort());
      for (const [index, player] of ['ann', 'bob', 'cy', 'di'].entries())
        assert.ok(sockets[index].received.every(push => push.to === player));
    },
  ),
);

test(
  'the OpenAPI file is served, is valid, and has just the commands and routes that exist',
  serving('lobby', {}, async server => {
    assert.equal((await server.request('GET', '/v1/openapi.yaml')).text, text);
    const {Validator} = await import('@seriousme/openapi-schema-validator');
    assert.deepEqual(await new Validator().validate(description), {valid: true});

    const {message} = await server.apply('ann', {do: 'zzzzzzzzzzzz'});
    assert.deepEqual(
      message.split('choose from ')[1].split(', ').sort(),
      [...described.keys()].sort(),
    );
    for (const [route, item] of Object.entries(description.paths)) {
      const {headers} = await server.request('TRACE', route.replace(/{\w+}/g, '1'));
      const methods = Object.keys(item).filter(key => key !== 'parameters');
      assert.deepEqual(headers.allow.toLowerCase().split(', ').sort(), methods.sort(), route);
    }
    const {stderr} = partylog(['history', ...server.log, '--reason=zzzzzzzzzzzz']);
    const ownReasons = ['unauthorized', 'unavailable', 'outcome_unknown', 'internal'];
    assert.deepEqual(description.components.schemas.Reason.enum, [
      ...stderr.trim().split('choose from ')[1].match(/\w+/g),
      ...ownReasons,
    ]);
    assert.throws(() => checkSchema('Answer', {ok: true, events: []}), /events/);
  }),
);

test(
  'a player can neither speak for the host nor for another player',
  serving('lobby', {rules: overHttp}, async server => {
    const socket = await server.lines('eve');
    const {position} = await ok(server.apply('ann', {do: 'create'}));
    const forHost = [
      'connect',
      'disconnect',
      'tick',
      'resume',
      'set_rules',
      'match',
      'fail_queue',
      'evict',
      'forget',
    ];
    for (const [line, cause] of [
      ...['actor', 'at', 'facts', 'origin', 'source', 'client'].map(field => [
        {do: 'create', [field]: false},
        new RegExp(`leave out '${field}'`),
      ]),
      ...forHost.map(command => [{do: command}, /command for a player/]),
      [{ask: 'party_of', player: 'ann'}, /only about its own player/],
      [{ask: 'view', player: 'ann', party: 1}, /only about its own player/],
      [{ask: 'find', player: 'ann'}, /only about its own player/],
      [{ask: 'entries'}, /only the host/],
      [{ask: 'members', do: 'create'}, /either 'do'/],
      [{do: 'create', colour: 1}, /colour/],
      [{do: 'invite', target: ''}, /target/],
      [{say: 'hi', from: 'ann'}, /no other field/],
    ]) {
      const response = await server.request('POST', '/v1/apply', line, headersOf('eve'));
      assertProblem(response, 400, 'invalid', cause);
      const {ok, reason, message} = await socket.send(line);
      assert.deepEqual([ok, reason, message], [false, 'invalid', response.body.message]);
    }
    for (const body of [
      '',
      '[]',
      '{"do":"create"}\n{"do":"leave"}',
      '{"do":"create","\\u0061ctor":"ann"}',
    ])
      assertProblem(
        await server.request('POST', '/v1/apply', body, headersOf('eve')),
        400,
        'invalid',
      );
    assertProblem(
      await server.request('POST', '/v1/apply', {do: 'create'}),
      401,
      'unauthorized',
      /Bearer TOKEN/,
    );
    const next = await ok(server.apply('eve', '\ufeff{"do":"create","actor":null}\r\n'));
    assert.deepEqual([next.position, next.party.leader], [position + 1, 'eve']);
  }),
);

test(
  'an answer shows a stranger nothing of a party, and a retry runs once',
  serving('lobby', {rules: overHttp}, async server => {
    const create = {do: 'create', data: {plan: 'secret'}, request_id: 'r'};
    const made = await ok(server.apply('ann', create));
    assert.deepEqual(await server.apply('ann', create), {...made, repeated: true});
    const shown = async line => {
      const {at: _, position, ...answer} = await server.apply('eve', line);
      return answer;
    };
    for (const access of ['invite', 'locked']) {
      await ok(server.apply('ann', {do: 'configure', access}));
      for (const line of [
        {do: 'enter'},
        {do: 'ask_to_join'},
        {do: 'withdraw'},
        {do: 'leave'},
        {ask: 'view'},
      ])
        assert.deepEqual(await shown({...line, party: 1}), await shown({...line, party: 99}));
      assert.deepEqual(
        await shown({do: 'enter', player: 'ann'}),
        await shown({do: 'enter', player: 'nobody'}),
      );
    }
    assert.match(run(['why', ...server.log, '--player', 'eve']), /party_private/);

    await ok(server.apply('ann', {do: 'configure', access: 'invite'}));
    await ok(server.apply('ann', {do: 'ban', target: 'eve'}));
    await ok(server.apply('bob', {do: 'create', access: 'open'}));
    await ok(server.apply('eve', {do: 'enter', player: 'bob'}));
    for (const line of [{do: 'enter'}, {do: 'ask_to_join'}]) {
      for (const with_party of [true, false])
        assert.deepEqual(
          await shown({...line, with_party, player: 'ann'}),
          await shown({...line, with_party, player: 'nobody'}),
        );
    }
  }),
);

test(
  "a player's lines count as a client's",
  serving(
    'lobby',
    {rules: {...overHttp, client_rate: 1, code_source_failures: 1}},
    async server => {
      const answers = await Promise.all(
        Array.from({length: 30}, () => server.apply('ann', {do: 'leave'})),
      );
      assert.ok(
        answers.some(answer => answer.reason === 'rate_limited' && answer.retry_after_ms > 0),
      );
      const guess = {do: 'join', code: 'AAAAAAAA'};
      const headers = {'X-Forwarded-For': '192.0.2.1'};
      const {body} = await server.as('bob')('POST /v1/apply', guess, headers);
      assert.equal(body.reason, 'invalid_code');
      assert.equal(
        (await (await server.lines('cy', {headers})).send(guess)).reason,
        'code_redemption_cooldown',
      );
    },
  ),
);

test(
  'a socket signs in first, and says why if it cannot',
  serving('lobby', {}, async server => {
    for (const [first, cause, code] of [
      [{token: jwt({sub: 'ann', exp: inSeconds(-60)})}, /expired/, 1008],
      [{token: ''}, /token is empty/, 1002],
      [{do: 'create', tag: 1}, /first message must be/, 1002],
    ]) {
      const socket = await server.lines();
      socket.socket.send(JSON.stringify(first));
      assert.match((await socket.next('rejected')).message, cause);
      assert.equal(await socket.closed, code);
    }
    const {socket, ...eager} = await server.lines();
    for (const message of [{token: tokenOf('ann')}, '{', {do: 'create', tag: ['any']}])
      socket.send(message === '{' ? message : JSON.stringify(message));
    while (eager.received.at(-1)?.ok !== true) await once(socket, 'message');
    assert.deepEqual(
      eager.received.map(({type, tag}) => [type, tag]),
      [
        ['welcome', undefined],
        ['sync', undefined],
        ['answer', null],
        ['sync', undefined],
        ['answer', ['any']],
      ],
    );
  }),
);

test(
  'a message goes to the party alone, is limited, and is not logged',
  serving('lobby', {rules: {client_rate: 20}}, async server => {
    const [ann, bob, phone, cy, eve] = await connect(server, 'ann', 'bob', 'bob', 'cy', 'eve');
    await ann.send({do: 'create', access: 'open'});
    for (const member of [bob, cy]) await member.send({do: 'enter', party: 1});
    await ann.send({do: 'kick', target: 'cy'});
    const message = {text: 'go <b>left</b>\u001b', ping: [1, 2]};
    await ok(ann.send({say: message}));
    for (const device of [bob, phone])
      assert.deepEqual(await device.next('message'), {
        type: 'message',
        from: 'ann',
        party: 1,
        message,
      });
    await ok(server.apply('bob', {say: 'a'.repeat(1022)}));
    assert.equal((await ann.next('message')).from, 'bob');
    assert.match((await bob.send({say: 'a'.repeat(1023)})).message, /at most 1024 bytes/);
    for (const outsider of [cy, eve]) {
      assert.equal((await outsider.send({say: 'hi'})).reason, 'not_in_party');
      assert.ok(outsider.received.every(({type}) => type !== 'message'));
    }
    const flood = await Promise.all(Array.from({length: 300}, () => ann.send({say: 'spam'})));
    assert.ok(flood.some(answer => answer.reason === 'rate_limited'));
    assert.doesNotMatch(run(['export', ...server.log]), /spam|go <b>/);
  }),
);

test(
  'a member cannot make a party so large that the sockets of the others count as slow',
  serving('lobby', {}, async server => {
    const [ann, eve] = await connect(server, 'ann', 'eve');
    await ann.send({do: 'create', access: 'open'});
    await eve.send({do: 'enter', party: 1});
    for (let key = 0; key < 32; ++key)
      await ok(eve.send({do: 'set_member_data', data: {[key]: '\x01'.repeat(1024)}}));
    ann.socket.pause();
    const answer = ann.send({do: 'set_ready', ready: true});
    const flips = Array.from({length: 40}, (_, turn) =>
      server.apply('eve', {do: 'set_ready', ready: turn % 2 === 0}),
    );
    await Promise.all(flips);
    const {party} = await ok(server.apply('eve', {do: 'set_member_data', data: {0: 'last'}}));
    ann.socket.resume();
    await ok(answer);
    await ann.next('sync', push => push.party?.version >= party.version);
    assert.equal(await server.metric('slow_sockets_total'), 0);
  }),
);

test('the policy service is asked at each way in, and a block looks like any other no', async () => {
  const asked = [];
  const service = http.createServer(async (request, response) => {
    const pairs = (await questionIn(request)).pairs.map(({from, to}) => {
      asked.push(`${from} ${to}`);
      const pair = [from, to].sort().join(' ');
      return {friends: !pair.includes('stranger'), veto: pair === 'bob foe'};
    });
    response.end(JSON.stringify({pairs}));
  });
  await once(service.listen(0, '127.0.0.1'), 'listening');
  const flags = [`--policy-url=http://127.0.0.1:${service.address().port}/`];
  await serving('lobby', {flags, rules: {...overHttp, max_size: 8}}, async server => {
    const refusal = async (player, line) => {
      const {reason, message} = await server.apply(player, line);
      return {reason, message};
    };
    await ok(server.apply('ann', {do: 'create', access: 'friends'}));
    await ok(server.apply('bob', {do: 'enter', party: 1}));
    assert.deepEqual(asked, ['ann bob', 'bob ann']);
    const stranger = await refusal('stranger', {do: 'enter', player: 'bob'});
    assert.equal(stranger.reason, 'vetoed');
    assert.deepEqual(await refusal('foe', {do: 'enter', party: 1}), stranger);

    await ok(server.apply('cy', {do: 'create', access: 'open'}));
    await ok(server.apply('foe', {do: 'enter', player: 'cy'}));
    const merge = {party: 1, with_party: true};
    assert.deepEqual(await refusal('cy', {do: 'enter', ...merge}), stranger);
    await ok(server.apply('cy', {do: 'ask_to_join', ...merge}));
    assert.deepEqual(await refusal('ann', {do: 'approve', target: 'cy'}), stranger);
    await ok(server.apply('cy', {do: 'kick', target: 'foe'}));
    assert.deepEqual(ids(await ok(server.apply('ann', {do: 'approve', target: 'cy'}))), [
      'ann',
      'bob',
      'cy',
    ]);
    await ok(server.apply('ann', {do: 'promote', target: 'bob'}));
    assert.deepEqual(await refusal('foe', {do: 'ask_to_join', party: 1}), stranger);
  })().finally(() => service.close().closeAllConnections());
});

test(
  'a socket that asks for changes gets them, and answers without a party',
  serving('lobby', {flags: ['--io-threads=3']}, async server => {
    const [ann, bob] = [
      await server.lines('ann', {query: '?changes=true'}),
      await server.lines('bob'),
    ];
    const create = {do: 'create', access: 'open', data: {map: 'a', mode: 'b'}, request_id: 'r'};
    assert.equal((await ann.send(create)).party, undefined);
    await ann.next('sync', ({party}) => party?.id === 1);
    assert.deepEqual(ids(await bob.send({do: 'enter', party: 1})), ['ann', 'bob']);
    assert.deepEqual(ids(await ann.next('change')), ['bob']);
    await ann.send({do: 'set_data', data: {map: ''}});
    assert.deepEqual((await ann.next('change')).party.data, {map: ''});
    await bob.next('sync', ({party}) => party?.data.mode === 'b' && !party.data.map);
    assert.deepEqual(ids(await ann.send(create)), ['ann']);
    assertProblem(
      await server.request('GET', '/v1/socket?changes=1'),
      400,
      'invalid',
      /true or false/,
    );
  }),
);
