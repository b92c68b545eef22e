// CORS and TLS.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const {test} = require('node:test');
const {assertProblem, eventually, headersOf, rawConnection, request} = require('./clients');
const {assertNoStart, newCertificate, serving} = require('./servers');

const page = 'https://game.test';
const preflight = (server, route, Origin) =>
  server.request('OPTIONS', route, '', {
    Origin,
    'Access-Control-Request-Method': 'POST',
    'Access-Control-Request-Headers': 'authorization,idempotency-key',
  });
const sharedWith = response => response.headers['access-control-allow-origin'];

test(
  'only the pages that are allowed can call the server',
  serving(
    'lobby',
    {flags: ['--allow-origin=HTTPS://Game.test:443/', '--allow-origin=http://localhost:3000']},
    async server => {
      const allowed = await preflight(server, '/v1/parties/1/queue', page);
      assert.deepEqual(
        [
          allowed.status,
          sharedWith(allowed),
          allowed.headers['access-control-allow-methods'],
          allowed.headers['access-control-allow-headers'],
        ],
        [204, page, 'POST, DELETE', 'authorization,idempotency-key'],
      );
      for (const route of [
        'GET /v1/party-invites',
        'GET /v1/parties/9',
        'POST /v1/auth/refresh',
        'POST /v1/apply',
      ])
        assert.equal(sharedWith(await server.as('ann')(route, '', {Origin: page})), page);
      assert.equal(sharedWith(await server.request('POST', '/v1/apply', '', {Origin: page})), page);
      for (const route of ['/metrics', '/v1/admin/apply', '/v1/node'])
        assert.equal(sharedWith(await preflight(server, route, page)), undefined);
      assert.equal(
        sharedWith(await server.request('GET', '/metrics', '', {Origin: page})),
        undefined,
      );

      for (const origin of [
        'https://game.test.evil.test',
        'http://game.test',
        'http://localhost:3001',
        'null',
      ]) {
        const refused = await preflight(server, '/v1/apply', origin);
        assertProblem(refused, 403, 'forbidden', /--allow-origin/);
        assert.equal(sharedWith(refused), undefined);
        await assert.rejects(server.lines('ann', {origin}), /403/);
        await assert.rejects(server.rpc('ann', {origin}), /403/);
      }
      for (const origin of [page, 'http://localhost:3000', undefined])
        await server.lines('ann', {origin});
    },
  ),
);

test(
  'without --allow-origin no page can read an answer, and sockets open as ever',
  serving('lobby', {}, async server => {
    assertProblem(await preflight(server, '/v1/apply', page), 405, 'method not allowed');
    assert.equal(
      sharedWith(await server.as('ann')('GET /v1/party-invites', '', {Origin: page})),
      undefined,
    );
    await server.rpc('ann', {origin: page});
  }),
);

test(
  'a star allows every page',
  serving('lobby', {flags: ['--allow-origin=*']}, async server =>
    assert.equal(sharedWith(await preflight(server, '/v1/apply', page)), page),
  ),
);

const tlsFlags = ({cert, key}) => [`--tls-cert=${cert}`, `--tls-key=${key}`];

test('HTTPS and WSS are served, and SIGHUP changes the certificate under open sockets', () => {
  const [first, second] = [newCertificate(), newCertificate()];
  return serving('lobby', {flags: tlsFlags(first), ca: first.ca}, async server => {
    const ann = await server.lines('ann');
    const data = Object.fromEntries(Array.from({length: 32}, (_, key) => [key, 'v'.repeat(1024)]));
    assert.deepEqual((await ann.send({do: 'create', data})).party.data, data);
    assert.deepEqual(
      (await server.apply('ann', {do: 'set_member_data', data})).party.members[0].data,
      data,
    );
    const plain = await rawConnection(server.address, 'GET /v1/healthz HTTP/1.1\r\n\r\n');
    assert.doesNotMatch(await plain.heard, /200/);

    fs.copyFileSync(second.cert, first.cert);
    server.process.kill('SIGHUP');
    await eventually(() => /old certificate stays in use.*not the key/.test(server.stderr));
    assert.equal((await server.request('GET', '/v1/healthz')).status, 200);

    const pem = fs.readFileSync(second.key, 'utf8');
    fs.writeFileSync(first.key, `\ufeff${pem.replaceAll('\n', '\r\n')}`);
    server.process.kill('SIGHUP');
    const trusting = ({ca}) =>
      request(server.address, 'GET', '/v1/party-invites', '', headersOf('ann'), ca);
    await eventually(() => trusting(second).catch(() => null));
    await assert.rejects(trusting(first), /self.signed|signature/);
    assert.equal((await ann.send({do: 'leave'})).ok, true);
    server.process.kill('SIGTERM');
    assert.equal(await ann.closed, 1012);
    await server.exited;
  })();
});

test('a client that never ends its TLS handshake is closed', () => {
  const files = newCertificate();
  return serving('lobby', {flags: [...tlsFlags(files), '--idle-timeout=1s']}, async server => {
    assert.equal(await (await rawConnection(server.address, '\x16\x03\x01')).heard, '');
  })();
});

test('a certificate or an origin that cannot be used stops the start, with the cause', () => {
  const [{cert, key}, other] = [newCertificate(), newCertificate()];
  assertNoStart([`--tls-cert=${cert}`], /both --tls-cert and --tls-key/);
  assertNoStart(
    tlsFlags({cert: key, key: cert}),
    /--tls-key: .* does not hold an unencrypted private key/,
  );
  assertNoStart(tlsFlags({cert: key, key}), /--tls-cert: .* does not hold a certificate/);
  assertNoStart(tlsFlags({cert, key: other.key}), /not the key of the certificate/);
  assertNoStart(tlsFlags({cert: `${cert}.old`, key}), /--tls-cert: cannot read .*No such file/);
  for (const origin of ['game.test', 'https://game.test/play', 'https://*.game.test'])
    assertNoStart([`--allow-origin=${origin}`], /--allow-origin: expected an origin/);
});
