// HTTP that a proxy, or the policy service, could read in another way than the server.

const assert = require('node:assert/strict');
const {once} = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const https = require('node:https');
const {test} = require('node:test');
const {assertProblem, eventually, headersOf, keys, rawConnection} = require('./clients');
const {gather, newCertificate, serving} = require('./servers');

const close = 'Connection: close\r\n';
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
      '/metrics': 200,
      '/metrics?a=//b': 200,
      'http://x/metrics': 200,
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
      ['Host: a\r\nHost: b', 400],
      ['X-Session-Token: a\r\nX-Session-Token: b', 400],
    ]) {
      const text = `GET /v1/healthz HTTP/1.1\r\n${headers}\r\n\r\n${health}`;
      assert.deepEqual(await statuses(server, text), [status], headers);
    }
    const old = 'GET /v1/healthz HTTP/1.0\r\nConnection: keep-alive\r\n';
    assert.deepEqual(await statuses(server, old + chunked('x', {}) + health), [400]);
    assert.deepEqual(
      await statuses(server, `${old}Expect: 100-continue\r\n\r\n${health}`),
      [200, 200],
    );
    assert.deepEqual(
      await statuses(server, `GET /v1/healthz HTTP/1.1\r\n${chunked('x', {})}${health}`),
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
  const {to} = JSON.parse(Buffer.concat(await request.toArray()));
  const facts = JSON.stringify({friends: true, veto: to === 'blocker'});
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
