// HTTP that a proxy, or the policy service, could read in another way than the server.

const assert = require('node:assert/strict');
const {once} = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const https = require('node:https');
const path = require('node:path');
const {test} = require('node:test');
const {assertProblem, eventually, headersOf, keys, rawConnection} = require('./clients');
const {questionIn} = require('./policies');
const {
  assertNoStart,
  gather,
  newCertificate,
  run,
  scratch,
  serving,
  withPreloaded,
} = require('./servers');

const host = 'Host: x\r\n';
const close = `${host}Connection: close\r\n`;
const health = `GET /v1/healthz HTTP/1.1\r\n${close}\r\n`;

/** Those of all the answers to `text`. */
async function statuses(server, text) {
  const heard = await (await rawConnection(server.address, text)).heard;
  return [...heard.matchAll(/HTTP\/1\.\d (\d{3}) /g)].map(([, status]) => Number(status));
}

function lines(headers) {
  return Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}\r\n`)
    .join('');
}

function chunked(body, trailers) {
  return `Transfer-Encoding: chunked\r\n\r\n${body.length.toString(16)}\r\n${body}\r\n0\r\n${lines(
    trailers,
  )}\r\n`;
}

test(
  'a target is a path, or a whole HTTP URL',
  serving('ranked', {}, async server => {
    for (const [target, status] of Object.entries({
      '/metrics': 401,
      '/metrics?a=//b': 401,
      'http://x/metrics': 401,
      '//x/metrics': 404,
      '///metrics': 404,
      '//metrics': 404,
      '/v1/../metrics': 404,
      '/metrics#x': 400,
      metrics: 400,
      'x:/metrics': 400,
      'http:/metrics': 400,
      'ftp://x/metrics': 400,
      'http://a@x/metrics': 400,
    }))
      assert.deepEqual(
        await statuses(server, `GET ${target} HTTP/1.1\r\n${close}\r\n`),
        [status],
        target,
      );
  }),
);

test(
  'a request has one Host, and a response has a Date',
  serving('ranked', {}, async server => {
    for (const [headers, status] of [
      ['', 400],
      [host + host, 400],
      [`${host}Host: y\r\n`, 400],
      ['Host: a b\r\n', 400],
      ['Host: user@x\r\n', 400],
      ['Host: [::1]:80\r\n', 200],
      ['Host: 127.0.0.1.game.example\r\n', 200],
      ['Host: party_log:8080\r\n', 200],
    ]) {
      const before = Date.now();
      const text = `GET /v1/healthz HTTP/1.1\r\nConnection: close\r\n${headers}\r\n`;
      const heard = await (await rawConnection(server.address, text)).heard;
      assert.ok(heard.startsWith(`HTTP/1.1 ${status}`), heard);
      const date = heard.match(/^Date: (.*)\r$/m)[1];
      assert.equal(new Date(date).toUTCString(), date);
      assert.ok(before - 2000 < Date.parse(date) && Date.parse(date) <= Date.now(), date);
    }
    const upgrade = lines({Host: 'x', Connection: 'Upgrade', Upgrade: 'websocket'});
    const keyless = await rawConnection(
      server.address,
      `GET /v1/socket HTTP/1.1\r\n${upgrade}\r\n`,
    );
    assert.match(await keyless.heard, /^HTTP\/1.1 400.*\r\nDate: /s);
  }),
);

test(
  'no body is run as a request',
  serving('ranked', {}, async server => {
    for (const [headers, status] of [
      ['Transfer-Encoding: gzip', 400],
      ['Transfer-Encoding: identity', 400],
      ['Transfer-Encoding:', 400],
      ['Transfer-Encoding: chunked, gzip', 400],
      ['Transfer-Encoding: xchunked', 400],
      ['Transfer-Encoding: chunked\r\nTransfer-Encoding: gzip', 400],
      ['Transfer-Encoding: gzip\r\nContent-Length: 0', 400],
      ['Content-Length: 0\r\nTransfer-Encoding: chunked', 400],
      ['Transfer-Encoding : chunked', 400],
      ['Content-Length: 0\r\nContent-Length: 9', 400],
      ['Content-Length: 0, 9', 400],
      ['Content-Length: +0', 400],
      ['Transfer-Encoding: gzip, chunked', 501],
      ['Transfer-Encoding: gzip\r\nTransfer-Encoding: chunked', 501],
      ['X-Session-Token: a\r\nX-Session-Token: b', 400],
    ]) {
      const text = `GET /v1/healthz HTTP/1.1\r\n${host}${headers}\r\n\r\n${health}`;
      assert.deepEqual(await statuses(server, text), [status], headers);
    }
    const old = 'GET /v1/healthz HTTP/1.0\r\nConnection: keep-alive\r\n';
    assert.deepEqual(await statuses(server, old + chunked('x', {}) + health), [400]);
    assert.deepEqual(
      await statuses(server, `${old}Expect: 100-continue\r\n\r\n${health}`),
      [200, 200],
    );
    assert.deepEqual(
      await statuses(server, `GET /v1/healthz HTTP/1.1\r\n${host}${chunked('x', {})}${health}`),
      [200, 200],
    );
  }),
);

test(
  'a trailer is no header',
  serving(
    'ranked',
    {rules: {code_source_failures: 1}, flags: ['--trusted-proxy=127.0.0.1']},
    async server => {
      const join = (headers, trailers) =>
        statuses(
          server,
          `POST /v1/parties/join HTTP/1.1\r\n${close}${lines(headers)}${chunked(
            '{"code":"xxxxxxxxxxxxxxxx"}',
            trailers,
          )}`,
        );
      const from = address => ({'X-Forwarded-For': address});
      assert.deepEqual(await join({...headersOf('ann'), ...from('192.0.2.1')}, {}), [404]);
      assert.deepEqual(
        await join({...headersOf('bob'), ...from('192.0.2.1')}, from('192.0.2.2')),
        [429],
      );
      assert.deepEqual(await join({}, headersOf('cat')), [401]);
    },
  ),
);

/** `body` gets a function that invites a player, whom `service` is then asked about. */
async function askingService(service, scheme, flags, body, env = keys) {
  await once(service.listen(0, '127.0.0.1'), 'listening');
  const url = `--policy-url=${scheme}://127.0.0.1:${service.address().port}/`;
  await serving('ranked', {flags: [url, '--policy-timeout=30s', ...flags], env}, async server => {
    await gather(server, ['ann']);
    await body(async player_id => {
      const {version} = (await server.as('ann')('GET /v1/parties/1')).body;
      return server.as('ann')('POST /v1/parties/1/invites', {expected_version: version, player_id});
    }, server);
  })().finally(() => service.close().closeAllConnections());
}

/** Everyone is a friend, and the blocker has a veto. */
async function answer(request, response) {
  const [{to}] = (await questionIn(request)).pairs;
  const facts = JSON.stringify({pairs: [{friends: true, veto: to === 'blocker'}]});
  if (to === 'hinted') {
    response.writeEarlyHints({link: '</a>; rel=preload'});
    return setTimeout(() => response.end(facts), 50);
  }
  if (to === 'twice')
    return request.socket.write(
      `HTTP/1.1 200 OK\r\nContent-Length: ${facts.length}\r\n\r\n${facts}`.repeat(2),
    );
  if (to === 'moved') response.writeHead(307, {Location: '/elsewhere'});
  response.end(facts);
}

test('each question to the policy gets its own answer', () =>
  askingService(
    http.createServer(answer),
    'http',
    [],
    async invite => {
      for (const player of ['hinted', 'twice']) {
        assert.equal((await invite(player)).status, 200);
        assertProblem(await invite('blocker'), 404, 'invalid_invite');
      }
      assertProblem(await invite('moved'), 404, 'invalid_invite');
    },
    {...keys, http_proxy: 'http://127.0.0.1:1', no_proxy: ''},
  ));

test('a policy over HTTPS is believed only with a certificate that is trusted', async () => {
  const {key, cert} = newCertificate();
  const service = () =>
    https.createServer({key: fs.readFileSync(key), cert: fs.readFileSync(cert)}, answer);
  await askingService(service(), 'https', [`--policy-ca=${cert}`], async invite => {
    assert.equal((await invite('friend')).status, 200);
    assertProblem(await invite('blocker'), 404, 'invalid_invite');
  });
  await askingService(service(), 'https', [], async (invite, server) => {
    assertProblem(await invite('friend'), 404, 'invalid_invite');
    await eventually(() => /policy service failed.*certificate/.test(server.stderr));
  });
});

test("the authorities that are given add to the system's, and are read only at the start and on SIGHUP", async () => {
  const [system, own, later] = [newCertificate(), newCertificate(), newCertificate()];
  const identity = ({key, ca}) => ({key: fs.readFileSync(key), cert: ca});
  const service = https.createServer(identity(system), (request, response) =>
    answer(request, response.setHeader('Connection', 'close')),
  );
  const env = {...keys, SSL_CERT_FILE: system.cert};
  await askingService(
    service,
    'https',
    [`--policy-ca=${own.cert}`],
    async (invite, server) => {
      const isTrusted = async (certificate, player) => {
        service.setSecureContext(identity(certificate));
        return (await invite(player)).status === 200;
      };
      fs.writeFileSync(own.cert, later.ca);
      assert.ok(await isTrusted(system, 'bob'));
      assert.ok(await isTrusted(own, 'cy'));
      assert.ok(!(await isTrusted(later, 'di')));
      server.process.kill('SIGHUP');
      await eventually(() => isTrusted(later, 'di'));
      fs.writeFileSync(own.cert, 'junk');
      server.process.kill('SIGHUP');
      await eventually(() => /The old authorities stay in use. --policy-ca/.test(server.stderr));
      assert.ok(await isTrusted(later, 'eve'));
    },
    env,
  );
  for (const flag of ['--tls-ca', '--policy-ca'])
    assertNoStart([`${flag}=${own.key}`], new RegExp(`${flag}: .* does not hold certificates`));
});

test('a name that is slow to look up holds up no other service, and no stop', async () => {
  const NAMES = scratch();
  const lookups = path.join(NAMES, 'provider.test');
  fs.writeFileSync(lookups, '');
  const service = http.createServer(answer);
  await once(service.listen(0, '127.0.0.1'), 'listening');
  const {port} = service.address();
  const flags = [
    `--policy-url=http://policy.test:${port}/`,
    '--policy-timeout=30s',
    ...[`--jwks=http://provider.test:${port}/`, '--issuer=id', '--audience=game'],
  ];
  const env = withPreloaded('slow_names', {NAMES});
  await serving('lobby', {flags, env}, async server => {
    await eventually(async () => (await server.metric('jwks_failures_total')) > 0);
    assert.match(server.stderr, /no address of provider.test/);
    for (const actor of ['ann', 'bob']) await server.admin({do: 'connect', actor});
    const ann = await server.lines();
    await ann.signIn(run(['token', 'ann', ...flags.slice(-2)]).trim());
    assert.equal((await ann.send({do: 'invite', target: 'bob'})).ok, true);
  })().finally(() => service.close().closeAllConnections());
  assert.equal(fs.readFileSync(lookups, 'utf8'), '.');
});
