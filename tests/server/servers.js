// Runs the partylog that is on the path, in scratch directories and on loopback.

const assert = require('node:assert/strict');
const {execFileSync, spawnSync} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const {launch, scratch} = require('../support/processes');
const {Events, Lines, Rpc, eventually, headersOf, keys, request, tokenOf} = require('./clients');

/** A `PATH` in `env` chooses another partylog. */
function partylog(words, {env = keys, input} = {}) {
  const options = {
    env: {...process.env, ...env},
    input,
    encoding: 'utf8',
    timeout: 120_000,
    maxBuffer: 1 << 30,
  };
  return spawnSync('partylog', words, options);
}

/** Its output; it must succeed. */
function run(words, options) {
  const ran = partylog(words, options);
  assert.equal(ran.status, 0, ran.stderr);
  return ran.stdout;
}

/** The words that name a new log. The rate limit is out of the way unless `rules` names it. */
function newLog(preset, rules = {}, log = [path.join(scratch(), 'log')]) {
  const changes = Object.entries({client_rate: 100_000, ...rules})
    .filter(([, value]) => value !== undefined)
    .map(pair => `--set=${pair.join('=')}`);
  run(['init', ...log, '--preset', preset, ...changes]);
  return log;
}

/** A self-signed certificate for 127.0.0.1, as the paths `cert` and `key` and the text `ca`. */
function newCertificate() {
  const directory = scratch();
  const [key, cert] = ['key.pem', 'cert.pem'].map(name => path.join(directory, name));
  const words = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test
    -addext subjectAltName=IP:127.0.0.1`.split(/\s+/);
  execFileSync('openssl', [...words, '-keyout', key, '-out', cert], {stdio: 'ignore'});
  return {cert, key, ca: fs.readFileSync(cert)};
}

const libraries = new Map();

/** The environment of a server into which a C file of tests/support/ is loaded. */
function withPreloaded(name, variables) {
  if (!libraries.has(name)) {
    libraries.set(name, path.join(scratch(), `${name}.so`));
    const source = path.join(__dirname, `../support/${name}.c`);
    execFileSync('cc', ['-shared', '-fPIC', '-o', libraries.get(name), source]);
  }
  return {...keys, LD_PRELOAD: libraries.get(name), ...variables};
}

/** The environment of a server whose wall clock is wrong. */
const withClockShifted = seconds => withPreloaded('shifted_clock', {CLOCK_SHIFT: seconds});

const {PARTYLOG_IO_THREADS} = process.env;
const threadsUnlessIn = flags =>
  PARTYLOG_IO_THREADS && !flags.some(flag => flag.startsWith('--io-threads'))
    ? [`--io-threads=${PARTYLOG_IO_THREADS}`]
    : [];

class Server {
  stderr = '';
  inboxes = [];

  /** `before` is a line of shell that sets the process up. `ca` is what to trust if it has TLS. */
  static async start(log, flags = [], {env = keys, before = ':', ca, listen = '127.0.0.1:0'} = {}) {
    const server = Object.assign(new Server(), {ca});
    const threads = threadsUnlessIn(flags);
    const words = ['serve', ...log, '--json', `--listen=${listen}`, ...threads, ...flags];
    server.log = log;
    server.process = launch('bash', ['-c', `${before}; exec partylog "$@"`, 'bash', ...words], {
      env: {...process.env, ...env},
    });
    server.process.stderr.on('data', text => (server.stderr += text));
    server.exited = once(server.process, 'close').then(([status]) => status);
    const [line] = await Promise.race([
      once(server.process.stdout, 'data'),
      server.exited.then(() => [JSON.stringify({})]),
    ]);
    server.announced = JSON.parse(line);
    server.address = server.announced.listening;
    assert.ok(server.address, server.stderr);
    return server;
  }

  async request(method, target, body, headers) {
    const response = await request(this.address, method, target, body, headers, this.ca);
    this.openapi?.checkExchange(method, target, body, response);
    return response;
  }

  /** The answer to a line of the native API. */
  async apply(player, line) {
    const headers = {Authorization: `Bearer ${tokenOf(player)}`};
    return (await this.request('POST', '/v1/apply', line, headers)).body;
  }

  /** A function that takes a line such as `GET /v1/parties/1`, a body and more headers. */
  as(player) {
    const own = headersOf(player);
    return (line, body, headers) => this.request(...line.split(' '), body, {...own, ...headers});
  }

  async admin(line) {
    const headers = {Authorization: `Bearer ${keys.PARTYLOG_ADMIN_KEY}`};
    return (await this.request('POST', '/v1/admin/apply', line, headers)).body;
  }

  async metric(name) {
    const headers = {Authorization: `Bearer ${keys.PARTYLOG_METRICS_KEY}`};
    const lines = (await this.request('GET', '/metrics', '', headers)).text.split('\n');
    return Number(lines.find(line => line.startsWith(`partylog_${name} `))?.split(' ')[1]);
  }

  open(inbox) {
    this.inboxes.push(inbox);
    return inbox.opened();
  }

  events(player) {
    return this.open(new Events(this.address, headersOf(player)));
  }

  async lines(player, options) {
    const check = message => this.openapi?.checkSchema('SocketMessage', message) ?? message;
    const lines = await this.open(new Lines(this.address, {ca: this.ca, ...options}, check));
    if (player !== undefined)
      assert.deepEqual(await lines.signIn(tokenOf(player)), {type: 'welcome', player});
    return lines;
  }

  async rpc(player, options) {
    const rpc = await this.open(new Rpc(this.address, options));
    if (player !== undefined)
      assert.deepEqual(await rpc.signIn(tokenOf(player)), {kind: 6, status: 0, rest: player});
    return rpc;
  }

  untilGone(player) {
    return eventually(async () => (await this.admin({ask: 'party_of', player})).party === null);
  }

  untilPaused() {
    return eventually(() =>
      /\) T /.test(fs.readFileSync(`/proc/${this.process.pid}/stat`, 'utf8')),
    );
  }

  /** It must stop cleanly, which under a sanitizer also means without a finding. */
  async stop() {
    this.process.kill('SIGTERM');
    assert.equal(await this.exited, 0, this.stderr);
    for (const inbox of this.inboxes) inbox.socket.terminate();
  }

  async kill() {
    this.process.kill('SIGKILL');
    await this.exited;
  }
}

/** The body of a test, which gets a server on a new log and leaves that log sound. The
 * server's answers must fit its OpenAPI file. */
function serving(preset, {rules, flags, ...options}, body) {
  return async () => {
    const server = await Server.start(newLog(preset, rules), flags, options);
    server.openapi = require('./openapi');
    try {
      await body(server);
    } finally {
      await server.stop();
    }
    run(['replay', ...server.log, '--check']);
  };
}

/** Starting with `flags` must fail as a usage error, and say `cause`. */
function assertNoStart(flags, cause, env = keys) {
  const ran = partylog(['serve', ...newLog('lobby'), '--listen=127.0.0.1:0', ...flags], {env});
  assert.match(ran.stderr, cause);
  assert.equal(ran.status, 2);
}

/** Creates a party of `players` over HTTP, through a code, and returns it. */
async function gather(server, [leader, ...others], settings = {max_count: 8}) {
  let party = (await server.as(leader)('POST /v1/parties', {settings})).body;
  if (others.length === 0) return party;
  const {code} = (
    await server.as(leader)(`POST /v1/parties/${party.id}/invite-codes`, {
      expected_version: party.version,
    })
  ).body;
  for (const player of others)
    party = (await server.as(player)('POST /v1/parties/join', {code})).body;
  assert.equal(party.members.length, others.length + 1);
  return party;
}

module.exports = {
  Server,
  assertNoStart,
  gather,
  newCertificate,
  newLog,
  partylog,
  run,
  scratch,
  serving,
  withClockShifted,
  withPreloaded,
};
