// What the SDKs of gg-scale and Citadel rely on, beyond the normal path.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {assertProblem, eventually} = require('./clients');
const {gather, serving} = require('./servers');

const open = {friends_only: false, heartbeat_timeout: '1h'};
const tickets = '/v1/matchmaker/tickets';

test(
  'gg-scale: a ticket has every field, and its id is in the error that it causes',
  serving('ranked', {}, async server => {
    const sol = server.as(7);
    const {body} = await sol(`POST ${tickets}`, {min_count: 2});
    assert.deepEqual(
      [body.entry_id, body.party_id, body.match_address, body.region, body.game_mode],
      [1, 0, '', '', ''],
    );
    const [{location, value}] = (await sol(`POST ${tickets}`, {})).body.errors;
    assert.deepEqual([location, value], ['active_ticket_id', body.id]);
    assert.equal((await sol(`DELETE ${tickets}/${value}`)).status, 204);
    assertProblem(await sol(`DELETE ${tickets}/${value}`), 409, 'ticket already finalised');
    assertProblem(await server.as(8)(`DELETE ${tickets}/${value}`), 404, 'not found');
  }),
);

test(
  'gg-scale: an external matchmaker gives the session or the address',
  serving('ranked', {flags: ['--no-matcher']}, async server => {
    for (const [player, wish, data, inTicket] of [
      [
        1,
        {mode: 'game_session'},
        {session_id: 's1', join_code: 'ABC'},
        {session_id: 's1', join_code: 'ABC', host_player_id: 1},
      ],
      [
        2,
        {fleet: 'f'},
        {address: 'game.test:1', protocol_hint: 'udp'},
        {match_address: 'game.test:1', protocol_hint: 'udp', host_player_id: undefined},
      ],
    ]) {
      const heard = await server.events(player);
      const {id, entry_id} = (await server.as(player)(`POST ${tickets}`, wish)).body;
      await server.admin({do: 'match', entries: [entry_id], match: `m${player}`, data});
      const event = await heard.next('matchmaker_matched');
      assert.deepEqual({...event, ...data}, event);
      const ticket = (await server.as(player)(`GET ${tickets}/${id}`)).body;
      for (const [field, value] of Object.entries(inTicket)) assert.equal(ticket[field], value);
    }
  }),
);

test(
  'gg-scale: its other routes are 501, and an error says where the SDK looks',
  serving('ranked', {rules: open}, async server => {
    const ann = server.as(1);
    for (const route of ['POST /v1/auth/refresh', 'GET /v1/friends', 'GET /v1/profile'])
      assertProblem(await server.request(...route.split(' ')), 501, 'not implemented');
    const {body} = await ann('POST /v1/parties', {settings: {min_count: 4, max_count: 2}});
    assert.match(body.code, /max_count/);

    const settings = {string_properties: {a: 'b'}, numeric_properties: {c: 1}, attributes: {}};
    assert.equal((await ann('POST /v1/parties', {settings})).status, 200);
    const expected_version = 1;
    for (const [route, sent, location] of [
      [
        'PATCH /v1/parties/1',
        {expected_version, settings: {min_count: 'x'}},
        'body.settings.min_count',
      ],
      ['POST /v1/parties/1/invites', {expected_version}, 'body.player_id'],
      ['POST /v1/parties/1/heartbeat', {expected_version, colour: 1}, 'body.colour'],
      ['POST /v1/parties/1/invite-codes', {expected_version, max_uses: 8}, 'body.max_uses'],
      ['POST /v1/parties/1/queue', {expected_version}, 'header.Idempotency-Key'],
      ['POST /v1/parties/join', {code: 'SHORT'}, 'body.code'],
    ]) {
      const response = await ann(route, sent);
      assertProblem(response, 422, 'validation failed');
      assert.equal(response.body.errors[0].location, location);
    }
    await server.admin({do: 'set_rules', rules: {code_length: 8}});
    assertProblem(
      await server.as(2)('POST /v1/parties/join', {code: 'SHORT'}),
      404,
      'invalid_invite',
    );
  }),
);

for (const preset of ['ranked', 'strict']) {
  test(
    `seven invites in a row pass under ${preset}`,
    serving(preset, {rules: {...open, client_rate: undefined}}, async server => {
      await server.events(1);
      await gather(server, [1]);
      for (let version = 1; version <= 7; ++version) {
        const invite = {expected_version: version, player_id: version + 1};
        assert.equal((await server.as(1)('POST /v1/parties/1/invites', invite)).status, 200);
      }
    }),
  );
}

const wish = {min_count: 4, max_count: 4, ttl_ms: 600_000};
const party_id = '1';

test(
  'Citadel: a ticket is cancelled when the last socket of its owner closes',
  serving('strict', {rules: {match_offline: true}}, async server => {
    const entries = async () => (await server.admin({ask: 'entries'})).entries.length;
    const [ann, bob, sol, phone] = await Promise.all(
      ['ann', 'bob', 'sol', 'sol'].map(player => server.rpc(player, {route: '/'})),
    );
    await ann.call('party.create');
    await ann.call('party.invite', {party_id, target_user_id: 'bob'});
    await bob.call('party.accept', {party_id});
    await ann.call('matchmaker.add', {...wish, party_id});
    await sol.call('matchmaker.add', wish);
    await phone.close();
    await bob.close();
    await ann.notification('party.presence.delta');
    assert.equal(await entries(), 2);
    await sol.close();
    await eventually(async () => (await entries()) === 1);
    await ann.close();
    await eventually(async () => (await entries()) === 0);
    const back = await server.rpc('sol');
    assert.deepEqual(await back.call('matchmaker.status', {ticket_id: '3'}), {state: 'removed'});
  }),
);

test(
  'Citadel: numbering from 1 again brings no stale roster, and errors have its words',
  serving('strict', {}, async server => {
    const [first, bob, sol] = await Promise.all(
      ['ann', 'bob', 'sol'].map(player => server.rpc(player)),
    );
    await first.call('party.create');
    await first.call('party.invite', {party_id, target_user_id: 'bob'});
    await bob.call('party.accept', {party_id});
    await first.close();
    const ann = await server.rpc('ann');
    assert.equal(await ann.call('party.create'), 'user already belongs to a party');
    assert.deepEqual((await ann.call('party.invite', {party_id, target_user_id: 'bob'})).members, [
      'ann',
      'bob',
    ]);

    assert.equal(
      await ann.call('party.remove', {party_id, target_user_id: 'ann'}),
      'party membership required',
    );
    for (const [change, error] of [
      [{ttl_ms: 0}, 'ttl_ms must be greater than zero'],
      [{count_multiple: 0}, 'count_multiple must be greater than zero'],
      [{max_count: 3}, 'max_count must be greater than or equal to min_count'],
    ])
      assert.equal(await sol.call('matchmaker.add', {...wish, ...change}), error);
    for (const [client, payload] of [
      [sol, wish],
      [ann, {...wish, party_id}],
    ]) {
      await client.call('matchmaker.add', payload);
      assert.equal(
        await client.call('matchmaker.add', payload),
        'party member already has a queued ticket',
      );
    }
  }),
);
