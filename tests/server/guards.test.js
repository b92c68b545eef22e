const assert = require('node:assert/strict');
const {once} = require('node:events');
const http = require('node:http');
const {test} = require('node:test');
const {
  assertProblem,
  eventually,
  headersOf,
  inSeconds,
  jwt,
  keys,
  rawConnection,
} = require('./clients');
const {withPolicyService} = require('./policies');
const {gather, run, serving} = require('./servers');

const connect = (server, text) => rawConnection(server.address, text);

test(
  'keys and tokens',
  serving('ranked', {}, async server => {
    const get = headers =>
      server.request('GET', '/v1/party-invites', undefined, {...headersOf('ann'), ...headers});
    const claims = {sub: 'ann', exp: inSeconds(600)};
    const [head, , signature] = jwt(claims).split('.');
    for (const [token, cause] of [
      ['', /X-Session-Token/],
      ['junk', /not a JWT/],
      [jwt(claims, {alg: 'none'}), /HS256/],
      [jwt(claims, {alg: 'HS512'}), /HS256/],
      [jwt(claims, {secret: 'another'}), /HS256/],
      [jwt(claims).replace(/[^.]+$/, ''), /HS256/],
      [jwt(claims).slice(0, -4), /HS256/],
      [[head, jwt({...claims, sub: 'bob'}).split('.')[1], signature].join('.'), /HS256/],
      [jwt({...claims, exp: inSeconds(-31)}), /expired/],
      [jwt({...claims, nbf: inSeconds(90)}), /not valid yet/],
      [jwt({sub: 'ann'}), /'exp' is missing/],
      [jwt({exp: claims.exp}), /'sub' is missing/],
      [jwt({...claims, sub: 'a\nb'}), /control/],
      [jwt([]), /refused/],
    ]) {
      assertProblem(await get({'X-Session-Token': token}), 401, 'unauthorized', cause);
    }
    for (const Authorization of [
      '',
      'Bearer',
      'Bearer wrong',
      keys.PARTYLOG_API_KEY,
      `Bearer ${keys.PARTYLOG_ADMIN_KEY}`,
    ])
      assertProblem(await get({Authorization}), 401, 'unauthorized', /API key/);
    for (const route of ['POST /v1/admin/apply', 'POST /v1/ws/ticket', 'GET /v1/ws'])
      assertProblem(
        await server.as('ann')(route, '', {'X-Session-Token': ''}),
        401,
        'unauthorized',
      );

    for (const token of [run(['token', 'ann']).trim(), jwt({sub: 42, exp: claims.exp + 0.5})])
      assert.equal(
        (await get({'X-Session-Token': token, Authorization: `bearer  ${keys.PARTYLOG_API_KEY}`}))
          .status,
        200,
      );
  }),
);

test(
  'what is no request, or too large, gets a clear answer',
  serving('ranked', {}, async server => {
    const ann = server.as('ann');
    for (const path of ['/v1', '/v1/parties/1/dance', '/v1/parties/'])
      assertProblem(await ann(`GET ${path}`), 404, 'not found');
    const wrong = await ann('PUT /v1/parties/1');
    assertProblem(wrong, 405, 'method not allowed');
    assert.equal(wrong.headers.allow, 'GET, PATCH, DELETE');
    assertProblem(await ann('GET /v1/rpc'), 426, 'upgrade required');
    assertProblem(await ann('GET /v1/parties/%zz'), 400, 'invalid');
    assertProblem(await ann(`GET /${'a'.repeat(1024)}`), 414, 'too large');
    assertProblem(await ann('GET /v1/healthz', '', {Cookie: 'a'.repeat(17_000)}), 431, 'too large');
    assertProblem(await ann('POST /v1/parties', ' '.repeat(65_537)), 413, 'too large');
    assert.equal(
      (await ann('POST /v1/parties', '{"settings":{}}'.padEnd(65_536), {Expect: '100-continue'}))
        .status,
      200,
    );

    for (const [text, answer] of [
      ['\x16\x03\x01 a TLS hello', /^HTTP\/1.1 400 .*not plain HTTP/s],
      [
        'POST /v1/parties HTTP/1.1\r\nHost: x\r\nContent-Length: 99999999999\r\n\r\n',
        /^HTTP\/1.1 413/,
      ],
      [
        'POST /v1/parties HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\nfffff\r\n',
        /^HTTP\/1.1 413/,
      ],
      [
        'HEAD /v1/healthz HTTP/1.1\r\nHost: x\r\n\r\nGET /v1/healthz HTTP/1.0\r\n\r\n',
        /^HTTP\/1.1 200[^{]*\r\n\r\nHTTP\/1.0 200.*"ok"}$/s,
      ],
    ]) {
      assert.match(await (await connect(server, text)).heard, answer);
    }
    assert.equal(await server.metric('http_responses_total{status="413"}'), 3);
  }),
);

test(
  'silent clients are closed, and delay nobody',
  serving('casual', {flags: ['--idle-timeout=1s']}, async server => {
    const [, deaf] = [await server.rpc('ann'), await server.rpc('bob')];
    await server.admin({do: 'invite', actor: 'ann', target: 'bob'});
    assert.equal((await server.admin({do: 'accept', actor: 'bob', from: 'ann'})).ok, true);
    deaf.socket.pause();
    const unsigned = await server.rpc();
    const stalled = await Promise.all(
      [
        '',
        'GET /v1/heal',
        'POST /v1/parties HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{',
      ].map(text => connect(server, text)),
    );
    const trickle = setInterval(() => stalled[1].socket.write('a'), 50);
    await Promise.all(stalled.map(client => client.heard));
    clearInterval(trickle);
    await server.untilGone('bob');
    await unsigned.closed;
    assert.equal((await server.admin({do: 'create', actor: 'ann'})).reason, 'already_in_party');
  }),
);

test(
  'connections cannot take the files that the log needs',
  serving('ranked', {before: 'ulimit -n 128'}, async server => {
    await gather(server, ['ann']);
    const crowd = [];
    while (crowd.length < 150) crowd.push(await connect(server, ''));
    assert.match(await crowd.at(-1).heard, /^HTTP\/1.1 503 .*too many connections/s);
    await gather(server, ['bob']);
    for (const {socket} of crowd) socket.destroy();
  }),
);

for (const proxies of [[], ['10.0.0.0/8'], ['127.0.0.0/8', '10.1.1.1']]) {
  const isDeclared = proxies.includes('127.0.0.0/8');
  const options = {
    rules: {code_source_failures: 1},
    flags: proxies.map(proxy => `--trusted-proxy=${proxy}`),
  };
  test(
    `wrong codes are counted by each client's address, with the proxies [${proxies}]`,
    serving('ranked', options, async server => {
      let players = 0;
      const isBlocked = async chain =>
        (
          await server.as(++players)(
            'POST /v1/parties/join',
            {code: 'x'.repeat(16)},
            chain && {'X-Forwarded-For': chain},
          )
        ).status === 429;
      assert.equal(await isBlocked('192.0.2.1'), false);
      for (const chain of [
        '192.0.2.9, 192.0.2.1',
        isDeclared ? '192.0.2.1:4711, 10.1.1.1' : '192.0.2.1:4711',
        ['192.0.2.8', '192.0.2.1'],
      ])
        assert.equal(await isBlocked(chain), true);
      assert.equal(await isBlocked('192.0.2.1, 192.0.2.2'), false);
      assert.equal(await isBlocked('2001:db8::1'), false);
      assert.equal(await isBlocked('[2001:db8::2]:80'), true);
      // A proxy that passes on only TCP names nobody.
      for (const _ of [1, 2]) assert.equal(await isBlocked(undefined), false);
    }),
  );
}

/** A policy service that answers by who is asked about, or holds the question. */
function withPolicy(timeout, body, rules = {}) {
  const policy = {asked: [], held: []};
  const facts = {
    friend: {friends: true},
    blocker: {friends: true, veto: true},
    sloppy: {veto: 'no', friends: true},
    misspelt: {blocked: true},
  };
  const answers = {banned: {forbidden: true}, short: {pairs: []}, old: {friends: true}, empty: {}};
  const answer = ({pairs}, request, response) => {
    policy.asked.push(`${request.url} ${pairs.map(({from, to}) => `${from} ${to}`).join(', ')}`);
    const {to} = pairs[0];
    if (to.startsWith('slow')) return void policy.held.push(response);
    response.statusCode = to === 'broken' ? 500 : 200;
    return answers[to] ?? {pairs: pairs.map(({to}) => facts[to] ?? {})};
  };
  return withPolicyService(answer, flag =>
    serving('ranked', {flags: [flag, `--policy-timeout=${timeout}`], rules}, async server => {
      await gather(server, ['ann']);
      const invite = (player_id, expected_version = 1) =>
        server.as('ann')('POST /v1/parties/1/invites', {expected_version, player_id});
      await body(server, policy, invite);
    })(),
  );
}

test('the policy decides on invites and joins', () =>
  withPolicy('30s', async (server, policy, invite) => {
    const stranger = await invite('stranger');
    assertProblem(stranger, 404, 'invalid_invite');
    assert.equal((await invite('blocker')).text, stranger.text);
    assertProblem(await invite('banned'), 403, 'forbidden');
    assertProblem(await invite('broken'), 404, 'invalid_invite');
    assertProblem(await invite('friend', 9), 409, 'stale_version');
    assert.equal((await invite('friend')).status, 200);
    const {code} = (
      await server.as('ann')('POST /v1/parties/1/invite-codes', {expected_version: 2})
    ).body;
    assertProblem(
      await server.as('blocker')('POST /v1/parties/join', {code}),
      404,
      'invalid_invite',
    );
    assertProblem(
      await server.as('broken')('POST /v1/parties/join', {code}),
      404,
      'invalid_invite',
    );
    assert.deepEqual(
      policy.asked,
      ['stranger', 'blocker', 'banned', 'broken', 'friend', 'blocker', 'broken'].map(
        to => `/ask?key=k ann ${to}`,
      ),
    );
    assert.match(server.stderr, /policy service failed \(it answered 500\)/);
    assert.match(
      run(['why', ...server.log, '--player', 'ann']),
      /policy service failed when asked about ann and broken/,
    );
    assert.equal(await server.metric('policy_failures_total'), 2);
  }));

test('under check_on_entry the policy is asked once, about each member, and has to answer', () =>
  withPolicy(
    '30s',
    async (server, policy) => {
      const {code} = await server.admin({do: 'create_code', actor: 'ann'});
      const join = player => server.as(player)('POST /v1/parties/join', {code});
      assert.equal((await join('bob')).status, 200);
      assert.equal((await join('cy')).status, 200);
      assertProblem(await join('blocker'), 404, 'invalid_invite');
      assertProblem(await join('broken'), 404, 'invalid_invite');
      assert.deepEqual(
        policy.asked,
        [
          'ann bob, bob ann',
          'ann cy, cy ann, bob cy, cy bob',
          ...['blocker', 'broken'].map(joiner =>
            ['ann', 'bob', 'cy']
              .map(member => `${member} ${joiner}, ${joiner} ${member}`)
              .join(', '),
          ),
        ].map(pair => `/ask?key=k ${pair}`),
      );
      assert.match(run(['why', ...server.log, '--player', 'broken']), /policy service failed/);

      await server.admin({do: 'ban', actor: 'ann', target: 'mal'});
      assertProblem(await join('mal'), 403, 'banned');
      await server.admin({do: 'configure', actor: 'ann', access: 'locked'});
      assertProblem(await join('di'), 404, 'party_not_found');
      assert.match(run(['why', ...server.log, '--player', 'di']), /party_locked/);
    },
    {check_on_entry: true},
  ));

for (const preset of ['lobby', 'casual']) {
  test(`while the policy service is down, no invite arrives under ${preset}`, async () => {
    const service = http.createServer(request => request.socket.destroy());
    await once(service.listen(0, '127.0.0.1'), 'listening');
    const flags = [`--policy-url=http://127.0.0.1:${service.address().port}/`];
    await serving(preset, {flags}, async server => {
      const [ann, mal] = [await server.lines('ann'), await server.lines('mal')];
      assert.equal((await mal.send({do: 'invite', target: 'ann'})).reason, 'vetoed');
      assert.deepEqual((await ann.send({ask: 'invites'})).received, []);
      assert.match(run(['history', ...server.log, '--json']), /"unanswered":true/);
      assert.match(run(['why', ...server.log, '--player', 'mal']), /policy service failed/);
    })().finally(() => service.close());
  });
}

test("a flaw in a policy's answer is counted, and refuses the command", () =>
  withPolicy('30s', async (server, policy, invite) => {
    assertProblem(await invite('misspelt'), 404, 'invalid_invite');
    await eventually(() => /unknown field 'blocked'/.test(server.stderr));
    for (const player of ['sloppy', 'short', 'old', 'empty'])
      assertProblem(await invite(player), 404, 'invalid_invite');
    assert.equal(await server.metric('policy_failures_total'), 5);
  }));

test(
  'friends_only without a policy is warned of',
  serving('ranked', {}, server => eventually(() => /No invite will pass/.test(server.stderr))),
);

test('a slow policy stalls no other command', () =>
  withPolicy('30s', async (server, policy, invite) => {
    const waiting = Array.from({length: 8}, (_, index) => invite(`slow${index}`));
    await eventually(() => policy.held.length === 8);
    assertProblem(await invite('slow'), 429, 'rate_limited');
    await gather(server, ['bob']);
    for (const response of policy.held) response.end('{"pairs":[{"friends":true}]}');
    assert.deepEqual((await Promise.all(waiting)).map(response => response.status).sort(), [
      200,
      ...Array(7).fill(409),
    ]);
  }));

test('a policy that never answers is given up on', () =>
  withPolicy('100ms', async (server, policy, invite) => {
    assertProblem(await invite('slow'), 404, 'invalid_invite');
    assert.equal(await server.metric('policy_failures_total'), 1);
  }));
