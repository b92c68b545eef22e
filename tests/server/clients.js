// Clients that share no code with the server: Node's own HTTP and crypto, and the ws package.

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const {once} = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const {setTimeout: sleep} = require('node:timers/promises');
const WebSocket = require('ws');

const keys = {
  PARTYLOG_API_KEY: 'the-api-key-that-the-clients-of-the-game-present',
  PARTYLOG_TOKEN_SECRET: 'the-secret-that-signs-the-tokens-of-players',
  PARTYLOG_ADMIN_KEY: 'the-admin-key-that-the-backend-of-the-game-presents',
  PARTYLOG_METRICS_KEY: 'the-metrics-key-that-the-monitoring-system-presents',
  PARTYLOG_CLUSTER_KEY: 'the-cluster-key-that-all-the-nodes-share',
};

/** `key` is a private key, without which the token is signed with `secret`. */
function jwt(claims, {alg = 'HS256', secret = keys.PARTYLOG_TOKEN_SECRET, key, ...header} = {}) {
  const part = value => Buffer.from(JSON.stringify(value)).toString('base64url');
  const signed = `${part({alg, typ: 'JWT', ...header})}.${part(claims)}`;
  if (alg === 'none') return `${signed}.`;
  const hash = key?.asymmetricKeyType === 'ed25519' ? null : `sha${alg.slice(2)}`;
  const signature = key
    ? crypto.sign(hash, Buffer.from(signed), {key, dsaEncoding: 'ieee-p1363'})
    : crypto.createHmac(hash, secret).update(signed).digest();
  return `${signed}.${signature.toString('base64url')}`;
}

const inSeconds = seconds => Math.floor(Date.now() / 1000) + seconds;
const tokenOf = player => jwt({sub: String(player), exp: inSeconds(3600)});
/** The server allows 30 s for clocks. */
const tokenWithSecondsLeft = (sub, seconds) => jwt({sub, exp: Date.now() / 1000 - 30 + seconds});
const headersOf = player => ({
  Authorization: `Bearer ${keys.PARTYLOG_API_KEY}`,
  'X-Session-Token': tokenOf(player),
});

/** What `look` gives once that is truthy. The limit only ends a hang. */
async function eventually(look, what = look) {
  for (const until = Date.now() + 60_000; Date.now() < until; await sleep(10)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`it never came about: ${what}`);
}

const agent = new http.Agent({keepAlive: true});

/** A body that is no string or buffer is sent as JSON. With `ca`, it goes over TLS. */
async function request(address, method, path, body, headers = {}, ca = undefined) {
  const bytes =
    typeof body === 'string' || Buffer.isBuffer(body) ? body : (JSON.stringify(body) ?? '');
  const sent = (ca ? https : http).request(`${ca ? 'https' : 'http'}://${address}${path}`, {
    ...(ca ? {agent: false, ca} : {agent}),
    method,
    headers: {'Content-Length': Buffer.byteLength(bytes), ...headers},
  });
  const [response] = await once(sent.end(bytes), 'response');
  const text = Buffer.concat(await response.toArray()).toString();
  const isJson = response.headers['content-type']?.match(/[/+]json$/) && text;
  return {
    status: response.statusCode,
    headers: response.headers,
    text,
    body: isJson ? JSON.parse(text) : text,
  };
}

async function freePort() {
  const listener = net.createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const {port} = listener.address();
  await once(listener.close(), 'close');
  return port;
}

/** `heard` is all that comes back before the server closes. */
async function rawConnection(address, text) {
  const [host, port] = address.split(':');
  const socket = net.connect(port, host);
  let heard = '';
  socket.on('data', data => (heard += data)).on('error', () => {});
  await once(socket, 'connect');
  socket.write(text);
  return {socket, heard: new Promise(done => socket.on('close', () => done(heard)))};
}

/** A WebSocket whose messages are kept until a test asks for them. */
class Inbox {
  received = [];

  constructor(url, options, decode) {
    this.socket = new WebSocket(url, options);
    this.socket.on('message', data => this.received.push(decode(data)));
    this.socket.on('error', () => {});
    this.socket.on('close', (_, reason) => (this.reason = String(reason)));
    this.closed = new Promise(done => this.socket.on('close', done));
  }

  async opened() {
    await once(this.socket, 'open');
    return this;
  }

  /** Takes the first message that `fits`. */
  async take(fits) {
    const index = await eventually(() => this.received.findIndex(fits) + 1, fits);
    return this.received.splice(index - 1, 1)[0];
  }

  close() {
    this.socket.close();
    return this.closed;
  }
}

class Events extends Inbox {
  constructor(address, headers, query = '') {
    super(`ws://${address}/v1/ws${query}`, {headers}, JSON.parse);
  }

  async next(type, fits = () => true) {
    return (await this.take(event => event.type === type && fits(event.payload))).payload;
  }
}

class Lines extends Inbox {
  lastTag = 0;

  constructor(address, {query = '', ...options} = {}, check = message => message) {
    const url = `${options.ca ? 'wss' : 'ws'}://${address}/v1/socket${query}`;
    super(url, options, data => check(JSON.parse(data)));
  }

  signIn(token) {
    this.socket.send(JSON.stringify({token}));
    return this.take(({type}) => type === 'welcome' || type === 'rejected');
  }

  send(line) {
    const tag = ++this.lastTag;
    this.socket.send(JSON.stringify({...line, tag}));
    return this.next('answer', answer => answer.tag === tag);
  }

  next(type, fits = () => true) {
    return this.take(message => message.type === type && fits(message));
  }
}

function frame(kind, body = '') {
  const head = Buffer.alloc(6);
  head.writeUInt32BE(Buffer.byteLength(body) + 2);
  head.writeUInt16BE(kind, 4);
  return Buffer.concat([head, Buffer.from(body)]);
}

function requestFrame(id, method, payload = {}) {
  const head = Buffer.alloc(10);
  head.writeBigUInt64BE(BigInt(id));
  head.writeUInt16BE(Buffer.byteLength(method), 8);
  const text = typeof payload === 'string' ? payload : JSON.stringify(payload);
  return frame(3, Buffer.concat([head, Buffer.from(method + text)]));
}

function decodeFrame(data) {
  assert.equal(data.readUInt32BE(), data.length - 4);
  const kind = data.readUInt16BE(4);
  const body = data.subarray(6);
  if (kind === 6) return {kind, status: body[0], rest: body.subarray(1).toString()};
  if (kind !== 4) return {kind, ...JSON.parse(body)};
  const text = body.subarray(9).toString();
  return {kind, id: body.readBigUInt64BE(), answer: body[8] === 0 ? JSON.parse(text) : text};
}

class Rpc extends Inbox {
  lastId = 0;

  constructor(address, {route = '/v1/rpc', ...options} = {}) {
    super(`ws://${address}${route}`, options, decodeFrame);
  }

  signIn(token) {
    this.socket.send(frame(5, token));
    return this.take(message => message.kind === 6);
  }

  /** An object if it succeeds, and the text of the error if not. */
  call(method, payload, id = ++this.lastId) {
    this.socket.send(requestFrame(id, method, payload));
    return this.answer(id);
  }

  async answer(id) {
    return (await this.take(message => message.id === BigInt(id))).answer;
  }

  notification(type, fits = () => true) {
    return this.take(message => message.type === type && fits(message));
  }
}

function assertProblem(response, status, detail, message = /./) {
  assert.deepEqual([response.status, response.body.detail], [status, detail], response.text);
  assert.equal(response.headers['content-type'], 'application/problem+json');
  assert.equal(response.body.status, status);
  assert.match(response.body.message, message);
}

module.exports = {
  Events,
  Lines,
  Rpc,
  agent,
  assertProblem,
  eventually,
  frame,
  freePort,
  headersOf,
  inSeconds,
  jwt,
  keys,
  rawConnection,
  request,
  requestFrame,
  sleep,
  tokenOf,
  tokenWithSecondsLeft,
};
