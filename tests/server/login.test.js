const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const {once} = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const {test} = require('node:test');
const {assertProblem, eventually, inSeconds, jwt, keys} = require('./clients');
const {assertNoStart, partylog, run, scratch, serving} = require('./servers');

const claims = (more = {}) => ({sub: 'ann', exp: inSeconds(600), ...more});
const provided = {iss: 'https://id.test', aud: 'game'};
const jwks = source => [`--jwks=${source}`, '--issuer=https://id.test', '--audience=game'];
const noSecret = {...keys, PARTYLOG_TOKEN_SECRET: ''};

function signer(kid, alg = 'ES256', modulusLength = 2048) {
  const type = {RS256: 'rsa', ES256: 'ec', ES384: 'ec', EdDSA: 'ed25519'}[alg];
  const namedCurve = alg === 'ES384' ? 'P-384' : 'P-256';
  const pair = crypto.generateKeyPairSync(type, {modulusLength, namedCurve});
  return {
    jwk: {...pair.publicKey.export({format: 'jwk'}), kid},
    pem: pair.publicKey.export({format: 'pem', type: 'spki'}),
    sign: (given = claims(), header = {}) =>
      jwt({...provided, ...given}, {alg, kid, key: pair.privateKey, ...header}),
  };
}

const keySet = (...signers) => JSON.stringify({keys: signers.map(({jwk}) => jwk)}, null, 2);

function fileWith(text) {
  const file = path.join(scratch(), 'jwks.json');
  fs.writeFileSync(file, text);
  return file;
}

const logIn = (server, token) =>
  server.request('POST', '/v1/apply', {ask: 'members'}, {Authorization: `Bearer ${token}`});

async function admits(server, token, player = 'ann') {
  const {body, text} = await logIn(server, token);
  assert.deepEqual(body.members, [player], text);
}

const refuses = async (server, token, cause) =>
  assertProblem(await logIn(server, token), 401, 'unauthorized', cause);

/** An identity provider that answers with `provider.text`, or with 500 if that is null. */
async function withProvider(text, body) {
  const provider = {text, fetches: 0};
  const service = http.createServer((request, response) => {
    ++provider.fetches;
    response.writeHead(provider.text === null ? 500 : 200).end(provider.text);
  });
  await once(service.listen(0, '127.0.0.1'), 'listening');
  const flags = jwks(`http://127.0.0.1:${service.address().port}/keys`);
  await serving('lobby', {flags, env: noSecret}, server => body(server, provider))().finally(() =>
    service.close().closeAllConnections(),
  );
}

const [rsa, ec, ed] = [signer('r', 'RS256'), signer('e'), signer('d', 'EdDSA')];

test('each kind of key signs with its own algorithm, and no other', () => {
  const weak = signer('weak', 'RS256', 1024);
  const larger = signer('l', 'ES384');
  const renamed = signer('n', 'EdDSA');
  renamed.jwk.alg = 'Ed25519';
  const offCurve = {...ec, jwk: {...ec.jwk, kid: 'off', y: ec.jwk.x}};
  const trivial = {...rsa, jwk: {...rsa.jwk, kid: 'trivial', e: 'AQ'}};
  const cipher = signer('cipher');
  cipher.jwk.use = 'enc';
  const shared = {jwk: {kty: 'oct', kid: 'shared', k: Buffer.from('known').toString('base64url')}};
  const good = [rsa, ec, larger, ed, renamed];
  const saved = `\ufeff${keySet(...good, weak, offCurve, trivial, cipher, shared).replaceAll('\n', '\r\n')}\r\n`;
  return serving('lobby', {flags: jwks(fileWith(saved)), env: noSecret}, async server => {
    for (const {sign, jwk} of good) {
      const token = sign();
      for (const header of [{}, {kid: undefined, typ: 'at+jwt'}, {typ: 'application/JWT'}])
        await admits(server, sign(claims(), header));
      for (const _ of ['checked', 'remembered']) await admits(server, token);
      const [head, payload, signature] = token.split('.');
      const bobs = sign(claims({sub: 'bob'})).split('.')[1];
      for (const parts of [
        [head, bobs, signature],
        [head, payload, ''],
        [head, payload, signature.slice(0, 40)],
        [head, payload, 'A'.repeat(signature.length)],
      ])
        await refuses(server, parts.join('.'), /signature is wrong/);
      await refuses(server, sign(claims(), {alg: 'none'}), /takes RS256, ES256, ES384 or EdDSA/);
      await refuses(server, sign(claims(), {crit: ['exp']}), /'crit' is not supported/);
      await refuses(server, sign(claims(), {typ: 'logout+jwt'}), /typ/);
      await refuses(server, sign(claims({exp: inSeconds(-60)})), /expired/);
      assert.equal((await (await server.lines()).signIn(token)).player, 'ann', jwk.kty);
    }
    for (const {sign} of [ed, renamed]) await admits(server, sign(claims(), {alg: 'Ed25519'}));
    await refuses(server, ec.sign(claims(), {alg: 'ES384'}), /its key is for ES256/);
    const impostor = signer('e');
    await refuses(server, impostor.sign(claims(), {jwk: impostor.jwk}), /signature is wrong/);
    await refuses(server, ec.sign(claims(), {kid: 'r'}), /names ES256, but its key is for RS256/);
    for (const [kid, secret] of [
      ['r', rsa.pem],
      ['shared', 'known'],
      [undefined, ''],
    ])
      await refuses(server, jwt(claims(), {kid, secret}), /signed with 'HS256'/);
    await Promise.all(
      [weak, offCurve, trivial, cipher].map(({sign, jwk: {kid}}) =>
        refuses(server, sign(claims(), {kid}), /no usable key/),
      ),
    );
  })();
});

test(
  'the issuer, the audience and the times are checked',
  serving(
    'lobby',
    {flags: ['--issuer=https://id.test', '--audience=game', '--audience=app']},
    async server => {
      const token = more => jwt(claims({iss: 'https://id.test', aud: 'game', ...more}));
      for (const more of [
        {},
        {aud: ['shop', 'app']},
        {aud: undefined, client_id: 'game'},
        {exp: inSeconds(-10)},
        {nbf: inSeconds(20)},
      ])
        await admits(server, token(more));
      await admits(
        server,
        run(['token', 'ann', '--issuer=https://id.test', '--audience=game']).trim(),
      );
      for (const [more, cause] of [
        [{aud: 'password-reset'}, /'aud' is 'password-reset', and not 'game'/],
        [{aud: ['shop'], client_id: 'game'}, /'aud'/],
        [{aud: undefined, client_id: 'shop'}, /'client_id' is 'shop'/],
        [{iss: `${'long'.repeat(20)}/v2.0`}, /long\/v2.0'/],
        [{aud: undefined}, /'aud' is missing/],
        [{iss: 'https://id.test/'}, /'iss' is 'https:\/\/id.test\/'/],
        [{exp: inSeconds(-31)}, /expired/],
        [{nbf: inSeconds(90)}, /not valid yet/],
      ])
        await refuses(server, token(more), cause);
    },
  ),
);

test(
  'without --audience, a token must be for no audience',
  serving('lobby', {}, async server => {
    await admits(server, jwt(claims({iss: 'https://id.test'})));
    for (const aud of ['password-reset', ['game'], ''])
      await refuses(server, jwt(claims({aud})), /'aud' is .*no --audience/);
  }),
);

test(
  'no token lasts more than 30 days, which is how long an erasure is remembered',
  serving('lobby', {}, async server => {
    const inDays = days => inSeconds(days * 86_400);
    for (const times of [{iat: inDays(-29), exp: 1e300}, {iat: inSeconds(20)}, {exp: inDays(29)}])
      await admits(server, jwt(claims(times)));
    for (const [times, cause] of [
      [{iat: inDays(-30), exp: inDays(1)}, /expired, as all do after 30d/],
      [{iat: -1e300}, /expired/],
      [{iat: inSeconds(90)}, /'iat' is in the future/],
      [{iat: Date.now()}, /'iat' is in the future/],
      [{exp: inDays(31)}, /no 'iat', and so must expire in less than 30d/],
    ])
      await refuses(server, jwt(claims(times)), cause);
    assert.match(partylog(['token', 'ann', '--ttl=31d']).stderr, /--ttl: .* more than 30d/);

    const ann = await server.lines();
    const aging = jwt(claims({iat: inDays(-30) + 34}));
    assert.equal((await ann.signIn(aging)).type, 'welcome');
    assert.equal(await ann.closed, 1008);
  }),
);

test("a provider's keys need an issuer and an audience", () => {
  for (const flags of [[], ['--issuer=i'], ['--audience=a'], ['--issuer=', '--audience=a']])
    assertNoStart([`--jwks=${fileWith(keySet(ec))}`, ...flags], /give --issuer and --audience/);
  assertNoStart(['--audience', ''], /--audience: it is empty/);
});

test("gg-scale's own tokens log in, and the previous secret works during a rotation", () => {
  const [secret, previous] = [crypto.randomBytes(32), crypto.randomBytes(32)];
  const env = {
    ...keys,
    PARTYLOG_TOKEN_SECRET: secret.toString('hex'),
    PARTYLOG_PREVIOUS_TOKEN_SECRET: previous.toString('hex'),
  };
  const flags = ['--player-claim=puid', '--hex-secret', '--integer-ids', '--name-claim=nick'];
  return serving('lobby', {flags, env}, async server => {
    await admits(server, jwt(claims({puid: 7}), {secret}), '7');
    await admits(server, jwt(claims({puid: '8'}), {secret: previous}), '8');
    await admits(
      server,
      run(['token', '9', '--player-claim=puid', '--hex-secret'], {env}).trim(),
      '9',
    );
    await refuses(server, jwt(claims({puid: 7})), /not from this server's secret/);
    await refuses(server, jwt(claims(), {secret}), /'puid' is missing/);
    for (const puid of ['ann', '007', '9223372036854775808'])
      await refuses(server, jwt(claims({puid}), {secret}), /not a 64-bit integer/);

    for (const [puid, nick, shown] of [
      [1, 'Zoë', 'Zoë'],
      [2, 'n'.repeat(999), null],
      [3, 3, null],
      [4, 'a\u001b[2J', 'a\u001b[2J'],
    ]) {
      const lines = await server.lines();
      await lines.signIn(jwt(claims({puid, nick}), {secret}));
      assert.equal((await lines.send({do: 'create'})).party.members[0].name, shown);
    }
  })();
});

test('a key is rotated under load, and no player is refused', () => {
  let signing = signer('key 0');
  return withProvider(keySet(signing), async (server, provider) => {
    let logins = 0;
    let isOver = false;
    const load = Promise.all(
      Array.from({length: 16}, async (_, player) => {
        for (; !isOver; ++logins)
          await admits(server, signing.sign(claims({sub: `p${player}`})), `p${player}`);
      }),
    );
    const moreLogins = (until = logins + 100) =>
      Promise.race([load, eventually(() => logins > until)]);
    const first = signing.sign();
    try {
      for (const [index, alg] of ['RS256', 'EdDSA', 'ES256'].entries()) {
        await moreLogins();
        const next = signer(`key ${index + 1}`, alg);
        provider.text = keySet(signing, next);
        signing = next;
        if (index === 0) await admits(server, first);
        await admits(server, next.sign());
      }
      await moreLogins();
    } finally {
      isOver = true;
    }
    await load;
    await refuses(server, first, /no usable key 'key 0'/);
    assert.ok(provider.fetches <= 8, `${provider.fetches} fetches`);
  });
});

test('an outage of the provider locks nobody out, and unknown keys do not flood it', () =>
  withProvider(keySet(ec), async (server, provider) => {
    await admits(server, ec.sign());
    const before = provider.fetches;
    for (const text of [null, '<html>', '{"error":"overloaded"}']) {
      provider.text = text;
      const tokens = Array.from({length: 30}, (_, kid) => ed.sign(claims(), {kid: `${kid}`}));
      await Promise.all(tokens.map(token => refuses(server, token, /cannot get newer keys now/)));
      await admits(server, ec.sign());
    }
    assert.ok(provider.fetches < 15, `${provider.fetches} fetches`);
    assert.equal(await server.metric('jwks_failures_total'), provider.fetches - before);
    assert.match(server.stderr, /answered 500\). The last good one stays in use/);
    provider.text = keySet(ec, ed);
    await admits(server, ed.sign());
  }));

const health = server => server.request('GET', '/v1/healthz');

test('a server starts while its provider is down, and is healthy once it has a key', () =>
  withProvider(null, async (server, provider) => {
    await refuses(server, ec.sign(), /cannot get newer keys now/);
    assertProblem(await health(server), 503, 'unavailable', /no login can be verified/);
    provider.text = keySet(ec);
    await eventually(async () => (await health(server)).status === 200);
    await admits(server, ec.sign());
  }));

for (const [what, later] of Object.entries({
  'no key': keySet(),
  'only a key that cannot be used': keySet({jwk: {...ed.jwk, crv: 'Ed448'}}),
})) {
  test(`a key is gone once the provider publishes ${what}`, () =>
    withProvider(keySet(ec), async (server, provider) => {
      const token = ec.sign();
      await admits(server, token);
      provider.text = later;
      await refuses(server, ed.sign(), /no usable key/);
      await refuses(server, token, /no usable key/);
      assertProblem(await health(server), 503, 'unavailable', /no login can be verified/);
    }));
}

test('SIGHUP withdraws a key, also for a token that was good before and for its socket', () => {
  const file = fileWith(keySet(ec, ed));
  return serving('lobby', {flags: jwks(file)}, async server => {
    const token = ec.sign();
    await admits(server, token);
    const sockets = [await server.lines(), await server.lines(), await server.lines()];
    const others = [ed.sign(), jwt(claims(provided))];
    for (const [at, given] of [token, ...others].entries()) await sockets[at].signIn(given);
    fs.writeFileSync(file, keySet(ed, signer(ec.jwk.kid)));
    server.process.kill('SIGHUP');
    await eventually(async () => (await logIn(server, token)).status === 401);
    for (const good of others) await admits(server, good);
    assert.equal(await sockets[0].closed, 1008);
    assert.match(sockets[0].reason, /withdrawn/);
    for (const socket of sockets.slice(1)) assert.ok((await socket.send({ask: 'members'})).ok);
  })();
});

test('keys that cannot be used stop the start, with the cause', () => {
  for (const [source, cause] of [
    [path.join(scratch(), 'none'), /--jwks: cannot read .*No such file/],
    [scratch(), /--jwks: cannot read .*directory/],
    [fileWith(ec.pem), /--jwks: .*JSON/],
    [fileWith(JSON.stringify(ec.jwk)), /an array 'keys'/],
    [fileWith(keySet({jwk: {...ec.jwk, alg: 'ES384'}})), /no signing key/],
    [fileWith(keySet(ec).padEnd(300_000)), /longer than/],
    ['ftp://127.0.0.1/keys', /--jwks: expected http/],
  ])
    assertNoStart(jwks(source), cause);
  assertNoStart(['--hex-secret'], /pairs of hex digits\n$/, {
    ...keys,
    PARTYLOG_TOKEN_SECRET: 'abc'.repeat(23),
  });
});

test('a second provider has ids of its own, which no other login can give', () => {
  const [file, iss] = [fileWith(keySet(ed)), 'https://console.test'];
  const provider = `--provider=name=box jwks=${file} issuer=${iss} audience=game player-claim=uid`;
  const flags = [...jwks(fileWith(keySet(ec))), provider];
  for (const [wrong, cause] of [
    [['--provider=name=box'], /give its name, jwks, issuer and audience/],
    [[provider.replace('issuer', 'isuer')], /issuer/],
    [[provider.replace('box', 'a:b')], /a name has only/],
    [[provider, provider.replace('box', 'other')], /same name or issuer/],
    [[provider, '--integer-ids'], /--integer-ids/],
  ])
    assertNoStart(wrong, cause);
  return serving('lobby', {flags}, async server => {
    const boxed = (uid, key = ed) => key.sign(claims({iss, uid}));
    await admits(server, ec.sign());
    await admits(server, boxed('ann'), 'box:ann');
    await refuses(server, ed.sign(), /no usable key/);
    await refuses(server, boxed('ann', ec), /no usable key/);
    await refuses(server, jwt(claims({...provided, iss, uid: 'ann'})), /signed with 'HS256'/);
    await refuses(server, boxed('x'.repeat(128)), /128/);
    for (const token of [ec.sign, jwt].map(sign => sign(claims({...provided, sub: 'box:ann'}))))
      await refuses(server, token, /only the provider box/);

    const [own, other] = [await server.lines(), await server.lines()];
    await own.signIn(ec.sign());
    await other.signIn(boxed('ann'));
    assert.equal((await own.send({do: 'invite', target: 'box:ann'})).ok, true);
    fs.writeFileSync(file, keySet(rsa));
    server.process.kill('SIGHUP');
    assert.equal(await other.closed, 1008);
    assert.equal((await own.send({ask: 'members'})).ok, true);
  })();
});
