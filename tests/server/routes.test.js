const assert = require('node:assert/strict');
const {test} = require('node:test');
const {Events, assertProblem, eventually} = require('./clients');
const {Server, gather, newLog, run, serving} = require('./servers');

const open = {rules: {friends_only: false, heartbeat_timeout: '1h'}};
const at = party => ({expected_version: party.version});
const key = text => ({'Idempotency-Key': text});
const ids = party => party.members.map(member => member.player_id);

async function ok(coming, status = 200) {
  const response = await coming;
  assert.equal(response.status, status, response.text);
  return response.body;
}

async function getReady(server, party) {
  for (const {player_id} of party.members) {
    const body = {...at(party), ready: true, properties: {numeric_properties: {skill: 1200.5}}};
    party = await ok(server.as(player_id)(`PUT /v1/parties/${party.id}/members/me/ready`, body));
  }
  return party;
}

test(
  'create, code, ready, queue, match and rematch',
  serving('ranked', open, async server => {
    const [ann, bob] = [server.as(1), server.as(2)];
    const heard = await server.events(2);
    const settings = {region: 'eu', game_mode: 'trio', min_count: 3};
    let party = await ok(ann('POST /v1/parties', {settings}));
    const [{joined_at, last_seen_at, disconnect_deadline}] = party.members;
    assert.deepEqual(party, {
      id: 1,
      project_id: 1,
      leader_id: 1,
      state: 'idle',
      version: 1,
      roster_version: 1,
      max_members: 8,
      settings: {
        ...settings,
        mode: 'match_only',
        max_count: 3,
        count_multiple: 1,
        allow_cross_region: true,
      },
      members: [{player_id: 1, ready_version: 0, joined_at, last_seen_at, disconnect_deadline}],
    });
    assert.equal(Date.parse(disconnect_deadline) - Date.parse(last_seen_at), 3600_000);

    const code = await ok(ann('POST /v1/parties/1/invite-codes', {...at(party), max_uses: 1}));
    assert.deepEqual([code.id, code.party_version, code.code.length], [1, 2, 16]);
    party = await ok(
      bob('POST /v1/parties/join', {code: code.code.toLowerCase().replace(/.{4}/g, '$&-')}),
    );
    assert.deepEqual(await heard.next('party_changed'), {party_id: 1, version: 3, state: 'idle'});
    assertProblem(await ann('POST /v1/parties/1/queue', at(party), key('a')), 409, 'not_ready');

    const play = async (route, body, idempotency) => {
      party = await getReady(server, party);
      assert.ok(party.members.every(member => member.ready_version === party.roster_version));
      const send = () => ann(route, {...body, expected_version: before}, key(idempotency));
      const before = party.version;
      party = await ok(send());
      assert.equal(party.state, 'queued');
      assert.deepEqual(await ok(send()), party);
      const ticket = party.members[1].ticket_id;
      assert.equal((await ok(bob(`GET /v1/matchmaker/tickets/${ticket}`))).status, 'queued');

      await ok(
        server.as(3)('POST /v1/matchmaker/tickets', {...settings, attributes: {a: ['<b>']}}),
        201,
      );
      const matched = await heard.next('matchmaker_matched');
      const mate = {
        queue_entry_id: party.current_queue_entry_id,
        party_id: 1,
        region: 'eu',
        numeric_properties: {skill: 1200.5},
      };
      const users = [
        {player_id: 1, ...mate},
        {player_id: 2, ...mate},
        {
          player_id: 3,
          queue_entry_id: mate.queue_entry_id + 1,
          region: 'eu',
          attributes: {a: ['<b>']},
        },
      ];
      assert.deepEqual(matched, {
        ticket_id: ticket,
        match_id: matched.match_id,
        mode: 'match_only',
        host_player_id: 1,
        users,
      });
      const polled = await ok(bob(`GET /v1/matchmaker/tickets/${ticket}`));
      assert.deepEqual(
        [
          polled.status,
          polled.match_id,
          polled.users,
          polled.host_player_id,
          polled.entry_id,
          polled.party_id,
        ],
        ['matched', matched.match_id, users, 1, mate.queue_entry_id, 1],
      );

      assertProblem(await send(), 409, 'stale_version');
      party = await ok(bob('GET /v1/parties/current'));
      assertProblem(
        await ann('POST /v1/parties/1/queue', at(party), key(`${idempotency}2`)),
        409,
        'stale_version',
      );
      assert.deepEqual(
        [party.state, party.last_match_id, party.members[1].ticket_id],
        ['matched', matched.match_id, ticket],
      );
      assert.ok(party.members.every(member => member.ready_version === 0));
    };
    await play('POST /v1/parties/1/queue', {}, 'a');
    assertProblem(
      await ann('POST /v1/parties/1/rematch', {...at(party), last_match_id: 'other'}, key('b')),
      409,
      'stale_version',
    );
    await play('POST /v1/parties/1/rematch', {last_match_id: party.last_match_id}, 'b');
    assert.equal((await ok(ann('DELETE /v1/parties/1/queue', at(party)))).state, 'idle');
  }),
);

test(
  'settings, heartbeats, kicks, leaving and disbanding',
  serving('ranked', open, async server => {
    const odd = 'a/b c%ü';
    let party = await gather(server, ['ann', '007', odd, '9223372036854775808', 'eve']);
    const [ann, eve] = [server.as('ann'), server.as('eve')];
    const [kicked, last] = [await server.events(odd), await server.events('eve')];
    assert.deepEqual(ids(party), ['ann', '007', odd, '9223372036854775808', 'eve']);

    const settings = {
      fleet: 'f',
      min_count: 0,
      max_count: 0,
      count_multiple: 0,
      query: 'x > 1',
      mode: '',
    };
    assertProblem(await eve('PATCH /v1/parties/1', {...at(party), settings}), 403, 'not_leader');
    const changed = await ok(ann('PATCH /v1/parties/1', {...at(party), settings}));
    assert.deepEqual(changed.settings, {
      ...settings,
      mode: 'fleet_allocation',
      min_count: 1,
      max_count: 1,
      count_multiple: 1,
      allow_cross_region: true,
    });
    assert.equal(changed.roster_version, party.roster_version + 1);
    assertProblem(await ann('DELETE /v1/parties/1', at(party)), 409, 'stale_version');

    const beaten = await ok(eve('POST /v1/parties/1/heartbeat', at(party)));
    assert.equal(beaten.version, changed.version);
    assert.ok(beaten.members[4].last_seen_at > party.members[4].last_seen_at);
    assert.equal(beaten.members[0].last_seen_at, party.members[0].last_seen_at);

    assertProblem(
      await ann('DELETE /v1/parties/1/members/nobody', at(changed)),
      404,
      'party_not_found',
    );
    party = await ok(ann(`DELETE /v1/parties/1/members/${encodeURIComponent(odd)}`, at(changed)));
    assert.equal(ids(party).includes(odd), false);
    await kicked.next('party_changed', news => news.version === party.version);
    party = await ok(server.as('007')('DELETE /v1/parties/1/members/me', at(party)));
    party = await ok(ann('DELETE /v1/parties/1/members/ann', at(party)));
    assert.deepEqual(
      [party.leader_id, ids(party)],
      ['9223372036854775808', ['9223372036854775808', 'eve']],
    );

    const closed = await ok(server.as(party.leader_id)('DELETE /v1/parties/1', at(party)));
    assert.deepEqual(
      [closed.state, closed.version, closed.members],
      ['closed', party.version + 1, []],
    );
    assert.equal(
      (await last.next('party_changed', news => news.state === 'closed')).version,
      closed.version,
    );
    assertProblem(await eve('GET /v1/parties/current'), 404, 'party_not_found');
    assert.ok(kicked.received.every(event => event.payload.version <= changed.version));
  }),
);

test(
  'invites are listed, accepted, declined and revoked',
  serving('ranked', open, async server => {
    const [ann, bob] = [server.as(1), server.as(2)];
    const heard = await server.events(2);
    await gather(server, [1]);
    const invite = expected_version =>
      ok(ann('POST /v1/parties/1/invites', {expected_version, player_id: 2}));
    const first = await invite(1);
    assert.deepEqual(first, {
      id: 1,
      party_id: 1,
      party_version: 2,
      target_id: 2,
      expires_at: first.expires_at,
    });
    assert.deepEqual(await heard.next('party_invite'), {
      invite_id: 1,
      party_id: 1,
      from_player_id: 1,
    });
    const renewed = await invite(2);
    await server.events(2);
    assert.deepEqual(await ok(bob('GET /v1/party-invites')), [renewed]);
    assert.deepEqual(await ok(ann('GET /v1/party-invites')), []);

    assertProblem(
      await server.as(3)('POST /v1/party-invites/1/accept', {expected_version: 2}),
      404,
      'invalid_invite',
    );
    assertProblem(
      await server.as(3)('DELETE /v1/party-invites/1', {expected_version: 2}),
      404,
      'invalid_invite',
    );
    assertProblem(
      await bob('POST /v1/party-invites/1/accept', {expected_version: 1}),
      409,
      'stale_version',
    );
    for (const _ of [1, 2])
      assert.equal(
        await ok(bob('DELETE /v1/party-invites/1', {expected_version: 2}, key('no'))),
        null,
      );
    await invite(3);
    assert.equal(await ok(ann('DELETE /v1/party-invites/2', {expected_version: 4})), null);
    await invite(5);
    assert.deepEqual(
      ids(await ok(bob('POST /v1/party-invites/3/accept', {expected_version: 6}))),
      [1, 2],
    );
    await heard.next('party_changed');
    assert.deepEqual(
      heard.received.map(event => event.payload.invite_id),
      [2, 3],
    );
    for (const [player_id, status, code] of [
      [2, 409, 'party_already_active'],
      [1, 404, 'invalid_invite'],
    ])
      assertProblem(
        await ann('POST /v1/parties/1/invites', {expected_version: 7, player_id}),
        status,
        code,
      );
  }),
);

test(
  'an invite that will form a party has version 0',
  serving('casual', {}, async server => {
    assertProblem(await server.as('ann')('POST /v1/parties', {settings: {}}), 409, 'not_connected');
    const [, bobs] = [await server.events('ann'), await server.events('bob')];
    await server.admin({do: 'invite', actor: 'ann', target: 'bob'});
    const [invite] = await ok(server.as('bob')('GET /v1/party-invites'));
    assert.deepEqual([invite.party_id, invite.party_version], [0, 0]);
    assert.deepEqual(
      ids(await ok(server.as('bob')('POST /v1/party-invites/1/accept', {expected_version: 0}))),
      ['ann', 'bob'],
    );
    await bobs.close();
    await server.untilGone('bob');
  }),
);

test(
  'nobody reads or changes a party that they are not in',
  serving('ranked', open, async server => {
    const party = await gather(server, ['ann', 'bob']);
    await gather(server, ['eve']);
    const invite = await ok(
      server.as('ann')('POST /v1/parties/1/invites', {...at(party), player_id: 'guest'}),
    );
    const before = await ok(server.as('bob')('GET /v1/parties/1'));
    const attempts = [
      ['GET', ''],
      ['PATCH', '', {settings: {}}],
      ['DELETE', ''],
      ['DELETE', '/members/me'],
      ['DELETE', '/members/bob'],
      ['PUT', '/members/me/ready', {ready: true}],
      ['POST', '/heartbeat'],
      ['POST', '/invites', {player_id: 'x'}],
      ['POST', '/invite-codes'],
      ['DELETE', '/invite-codes/1'],
      ['POST', '/queue'],
      ['DELETE', '/queue'],
      ['POST', '/rematch', {last_match_id: 'm'}],
    ];
    for (const player of ['eve', 'guest']) {
      for (const [method, tail, fields] of attempts) {
        const body =
          method === 'GET' ? undefined : {expected_version: invite.party_version, ...fields};
        const send = id => server.as(player)(`${method} /v1/parties/${id}${tail}`, body, key('k'));
        const real = await send(1);
        assertProblem(real, 404, 'party_not_found');
        for (const id of [99, -1, 'x']) assert.equal((await send(id)).text, real.text);
      }
    }
    assert.deepEqual(await ok(server.as('bob')('GET /v1/parties/1')), before);
  }),
);

test(
  'codes are revoked, and wrong ones lead to a cooldown',
  serving(
    'ranked',
    {rules: {...open.rules, code_player_failures: 2, max_size: 2}},
    async server => {
      const [ann, bob] = [server.as('ann'), server.as('bob')];
      await gather(server, ['ann']);
      assertProblem(
        await ann('POST /v1/parties/1/invite-codes', {expected_version: 1, max_uses: 2}),
        422,
        'validation failed',
        /max_uses/,
      );
      const make = () =>
        ok(ann('POST /v1/parties/1/invite-codes', {expected_version: 1}, key('once')));
      const {code, ...made} = await make();
      assert.deepEqual(await make(), made);
      assertProblem(
        await ann('DELETE /v1/parties/1/invite-codes/7', {expected_version: 2}),
        404,
        'invalid_invite',
      );
      assert.equal(
        (await ok(ann('DELETE /v1/parties/1/invite-codes/1', {expected_version: 2}))).version,
        3,
      );
      for (const _ of [1, 2])
        assertProblem(await bob('POST /v1/parties/join', {code}), 404, 'invalid_invite');
      const blocked = await bob('POST /v1/parties/join', {code});
      assertProblem(blocked, 429, 'code_redemption_cooldown');
      assert.ok(blocked.headers['retry-after'] > 800 && blocked.headers['retry-after'] <= 900);
    },
  ),
);

test(
  'tickets, and what stands in the way of the queue',
  serving('ranked', open, async server => {
    const [ann, bob, sol] = ['ann', 'bob', 'sol'].map(player => server.as(player));
    const ticket = await ok(
      sol('POST /v1/matchmaker/tickets', {min_count: 9, string_properties: {a: 'b'}}),
      201,
    );
    assert.deepEqual(
      [ticket.id, ticket.status, ticket.max_count, ticket.string_properties],
      [1, 'queued', 9, {a: 'b'}],
    );
    assert.equal(Date.parse(ticket.expires_at) - Date.parse(ticket.created_at), 600_000);
    assertProblem(await sol('POST /v1/matchmaker/tickets', {}), 409, 'ticket_already_active');
    assertProblem(await sol('POST /v1/parties', {settings: {}}), 409, 'ticket_already_active');
    for (const method of ['GET', 'DELETE'])
      assertProblem(await ann(`${method} /v1/matchmaker/tickets/1`), 404, 'not found');
    assert.equal(await ok(sol('DELETE /v1/matchmaker/tickets/1'), 204), '');
    assert.equal((await ok(sol('GET /v1/matchmaker/tickets/1'))).status, 'cancelled');
    assertProblem(
      await sol('POST /v1/matchmaker/tickets', {query: 'skill >'}),
      400,
      'invalid',
      /expected a number/,
    );
    for (const body of [{fleet: 'f'}, {mode: 'game_session'}, {min_count: 257}])
      assertProblem(
        await sol('POST /v1/matchmaker/tickets', body),
        400,
        'invalid',
        /external matchmaker/,
      );

    let party = await getReady(server, await gather(server, ['ann', 'bob'], {}));
    const queue = name => ann('POST /v1/parties/1/queue', at(party), key(name));
    assertProblem(await bob('POST /v1/parties', {settings: {}}), 409, 'party_already_active');
    assertProblem(await bob('POST /v1/matchmaker/tickets', {}), 409, 'party_member_must_leave');
    assertProblem(await queue('a'), 409, 'party_exceeds_mode_capacity');
    assertProblem(await ann('DELETE /v1/parties/1/queue', at(party)), 409, 'party_busy');
    party = await getReady(
      server,
      await ok(ann('PATCH /v1/parties/1', {...at(party), settings: {min_count: 4, query: '*'}})),
    );
    await server.admin({do: 'set_rules', rules: {queue_enabled: false}});
    assertProblem(await queue('a'), 503, 'party_enqueue_disabled');
    await server.admin({do: 'set_rules', rules: {queue_enabled: true, ticket_ttl: '1s'}});
    assertProblem(
      await ann('POST /v1/parties/1/queue', at(party)),
      422,
      'validation failed',
      /Idempotency-Key/,
    );
    assertProblem(await queue('k'.repeat(129)), 422, 'validation failed', /128/);

    const heard = await server.events('bob');
    party = await ok(queue('a'));
    await heard.next(
      'party_changed',
      news => news.version > party.version && news.state === 'idle',
    );
    const expired = await ok(bob(`GET /v1/matchmaker/tickets/${party.members[1].ticket_id}`));
    assert.deepEqual([expired.status, expired.failure_reason], ['failed', 'expired']);
    assertProblem(await ann(`GET /v1/matchmaker/tickets/${expired.id}`), 404, 'not found');

    await server.admin({do: 'set_rules', rules: {ticket_ttl: '10m'}});
    party = await getReady(server, await ok(ann('GET /v1/parties/1')));
    party = await ok(queue('b'));
    assertProblem(
      await bob(`DELETE /v1/matchmaker/tickets/${party.members[1].ticket_id}`),
      409,
      'party_ticket_requires_leader_cancel',
    );
  }),
);

test(
  'a body is read as people send it, or refused with the cause',
  serving('ranked', open, async server => {
    const create = body => server.as('ann')('POST /v1/parties', body);
    for (const [body, status, cause] of [
      ['', 422, /'settings' is missing/],
      ['[]', 422, /an object/],
      [{settings: 3}, 422, /settings/],
      [{settings: {}, colour: 1}, 422, /colour/],
      [{settings: {colour: 1}}, 422, /colour/],
      [{settings: {min_count: '2'}}, 422, /min_count/],
      ['{"settings":{},}', 400, /bad JSON/],
      [Buffer.from('{"settings":{"region":"\xff"}}', 'latin1'), 400, /UTF-8/],
      ['['.repeat(5000), 400, /deeper/],
      [{settings: {mode: 'solo'}}, 400, /match_only/],
      [{settings: {min_count: 4, max_count: 2}}, 400, /max_count/],
      [{settings: {region: 'r'.repeat(65)}}, 400, /region/],
      [{settings: {mode: 'fleet_allocation'}}, 400, /fleet/],
    ]) {
      assertProblem(
        await create(body),
        status,
        status === 400 ? 'invalid' : 'validation failed',
        cause,
      );
    }
    await ok(create('\ufeff{\r\n  "settings": {"region": null}\r\n}\r\n'));
    const ready = body =>
      server.as('ann')('PUT /v1/parties/1/members/me/ready', {
        expected_version: 1,
        ready: true,
        ...body,
      });
    for (const expected_version of [undefined, 0, 1.5])
      assertProblem(await ready({expected_version}), 422, 'validation failed', /expected_version/);
    assertProblem(
      await ready({properties: {string_properties: {'Bad Key': ''}}}),
      400,
      'invalid',
      /Bad Key/,
    );
    assertProblem(
      await ready({properties: {attributes: 'a'.repeat(4096)}}),
      400,
      'invalid',
      /attributes/,
    );
    const shown = await ready({properties: {attributes: '\u009b2J\u202e'}});
    assert.equal(shown.body.members[0].attributes, '\u009b2J\u202e');
    assert.match(shown.text, /^[ -~]*$/);
  }),
);

test(
  'a player who sends too much is told to wait',
  serving('ranked', {rules: {client_rate: 1}}, async server => {
    const limited = await eventually(async () => {
      const response = await server.as('ann')('POST /v1/parties', {settings: {}});
      return response.status === 429 && response;
    });
    assertProblem(limited, 429, 'rate_limited');
    assert.equal(limited.headers['retry-after'], '1');
    await ok(server.as('bob')('POST /v1/parties', {settings: {}}));
  }),
);

test(
  'a ticket opens one socket',
  serving('ranked', open, async server => {
    await gather(server, ['ann']);
    const issue = () => ok(server.as('ann')('POST /v1/ws/ticket'), 201);
    const connect = ({ticket}) => server.open(new Events(server.address, {}, `?ticket=${ticket}`));
    const oldest = await issue();
    assert.equal(oldest.expires_in_seconds, 30);
    const [ticket] = await Promise.all(Array.from({length: 8}, issue));
    assert.equal((await (await connect(ticket)).next('party_changed')).party_id, 1);
    for (const useless of [ticket, oldest, {ticket: ''}])
      await assert.rejects(connect(useless), /401/);
  }),
);

test('an external matchmaker works through the admin route, and its match outlasts a restart', async () => {
  const log = newLog('ranked');
  let server = await Server.start(log, ['--no-matcher']);
  for (const player of ['ann', 'bob'])
    await ok(
      server.as(player)('POST /v1/matchmaker/tickets', {fleet: 'f', query: 'skill > 3'}),
      201,
    );
  const {entries} = await server.admin({ask: 'entries'});
  assert.deepEqual(
    entries.map(entry => entry.settings.query),
    ['skill > 3', 'skill > 3'],
  );
  assert.equal((await server.admin({do: 'match', entries: [1], match: 'm1'})).ok, true);
  assert.equal((await server.admin({do: 'fail_queue', entry: 2})).ok, true);
  assert.equal((await server.admin({do: 'fail_queue', entry: 2})).reason, 'no_ticket');
  assert.match((await server.admin({do: 'dance'})).message, /dance/);
  await server.kill();

  server = await Server.start(log);
  assert.equal((await ok(server.as('ann')('GET /v1/matchmaker/tickets/1'))).match_id, 'm1');
  assert.equal(
    (await ok(server.as('bob')('GET /v1/matchmaker/tickets/2'))).failure_reason,
    'failed',
  );
  const later = {do: 'tick', at: new Date(Date.now() + 601_000).toISOString()};
  assert.match((await server.admin(later)).message, /its own clock/);
  await server.stop();

  run(['apply', ...log], {input: JSON.stringify({...later, do: 'resume'})});
  server = await Server.start(log);
  assertProblem(await server.as('ann')('GET /v1/matchmaker/tickets/1'), 404, 'not found');
  await server.stop();
});

test(
  'of 50 joins for one seat one wins, and why explains it to the others',
  serving('ranked', {rules: {...open.rules, max_size: 3}}, async server => {
    const party = await gather(server, ['ann', 'bob']);
    const {code} = await ok(server.as('ann')('POST /v1/parties/1/invite-codes', at(party)));
    const players = Array.from({length: 50}, (_, index) => `p${index}`);
    const responses = await Promise.all(
      players.map(player => server.as(player)('POST /v1/parties/join', {code})),
    );
    const [winner, ...more] = players.filter((_, index) => responses[index].status === 200);
    assert.deepEqual(more, []);
    for (const response of responses.filter(response => response.status !== 200))
      assertProblem(response, 409, 'party_full');
    assert.deepEqual(ids(await ok(server.as('ann')('GET /v1/parties/1'))), ['ann', 'bob', winner]);
    const loser = players.find(player => player !== winner);
    assert.match(
      run(['why', ...server.log, '--player', loser]),
      new RegExp(`party_full.* ${winner} had taken the last one`),
    );
  }),
);

test(
  'the matcher evaluates queries, over both protocols',
  serving('strict', {}, async server => {
    const wish = {min_count: 2, max_count: 2};
    const ticketOf = async (player, query, skill) => {
      await server.events(player);
      return (
        await ok(
          server.as(player)('POST /v1/matchmaker/tickets', {
            ...wish,
            query,
            numeric_properties: {skill},
          }),
          201,
        )
      ).id;
    };
    const [novice, expert] = [
      await ticketOf('novice', 'skill<5', 1),
      await ticketOf('expert', 'role:tank', 9),
    ];
    const tank = await server.rpc('tank');
    await tank.call('matchmaker.add', {
      ...wish,
      ttl_ms: 60_000,
      query: 'skill >= 5',
      properties: {role: 'tank', skill: 1},
    });
    const read = (player, id) => ok(server.as(player)(`GET /v1/matchmaker/tickets/${id}`));
    const users = await eventually(async () => (await read('expert', expert)).users);
    assert.deepEqual(
      users.map(user => user.player_id),
      ['expert', 'tank'],
    );
    assert.equal((await read('novice', novice)).status, 'queued');
  }),
);

test('a player with thousands of invites can connect, and hears of them all', async () => {
  const log = newLog('strict');
  const fans = Array.from({length: 3000}, (_, index) => `fan${index}`);
  const lines = fans.flatMap(actor => [
    {do: 'connect', actor},
    {do: 'create', actor},
    {do: 'invite', actor, target: 'star'},
  ]);
  run(['apply', ...log], {input: lines.map(line => JSON.stringify(line)).join('\n')});
  const server = await Server.start(log);
  const events = await server.events('star');
  await eventually(() => events.received.length === fans.length);
  assert.deepEqual(
    events.received.map(({payload}) => payload.from_player_id),
    fans,
  );
  assert.equal(await server.metric('sockets'), 1);
  await server.stop();
});
