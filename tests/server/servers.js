// Runs the partylog that is on the path, in scratch directories and on loopback.

const assert = require('node:assert/strict');
const {execFileSync, spawn, spawnSync} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {Events, Rpc, eventually, headersOf, keys, request, tokenOf} = require('./clients');

const cleanUps = [];
process.on('exit', () => cleanUps.reverse().forEach(cleanUp => cleanUp()));

function scratch() {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'partylog-test-'));
  cleanUps.push(() => fs.rmSync(directory, {recursive: true, force: true}));
  return directory;
}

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

/** The words that name a new log. The rate limit is out of the way unless `rules` sets it. */
function newLog(preset, rules = {}, log = [path.join(scratch(), 'log')]) {
  const changes = Object.entries({client_rate: 100_000, ...rules}).map(
    pair => `--set=${pair.join('=')}`,
  );
  run(['init', ...log, '--preset', preset, ...changes]);
  return log;
}

let clockShifter;

/** The environment of a server whose wall clock is wrong. */
function withClockShifted(seconds) {
  if (!clockShifter) {
    clockShifter = path.join(scratch(), 'shifted_clock.so');
    execFileSync('cc', [
      '-shared',
      '-fPIC',
      '-o',
      clockShifter,
      path.join(__dirname, '../support/shifted_clock.c'),
    ]);
  }
  return {...keys, LD_PRELOAD: clockShifter, CLOCK_SHIFT: seconds};
}

class Server {
  stderr = '';
  inboxes = [];

  /** `before` is a line of shell that sets the process up. */
  static async start(log, flags = [], {env = keys, before = ':'} = {}) {
    const server = new Server();
    const words = ['serve', ...log, '--json', '--listen=127.0.0.1:0', ...flags];
    server.log = log;
    server.process = spawn('bash', ['-c', `${before}; exec partylog "$@"`, 'bash', ...words], {
      env: {...process.env, ...env},
    });
    cleanUps.push(() => server.process.kill('SIGKILL'));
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

  request(...parts) {
    return request(this.address, ...parts);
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
    const lines = (await this.request('GET', '/metrics')).text.split('\n');
    return Number(lines.find(line => line.startsWith(`partylog_${name} `))?.split(' ')[1]);
  }

  open(inbox) {
    this.inboxes.push(inbox);
    return inbox.opened();
  }

  events(player) {
    return this.open(new Events(this.address, headersOf(player)));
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

/** The body of a test, which gets a server on a new log and leaves that log sound. */
function serving(preset, {rules, flags, ...options}, body) {
  return async () => {
    const server = await Server.start(newLog(preset, rules), flags, options);
    try {
      await body(server);
    } finally {
      await server.stop();
    }
    run(['replay', ...server.log, '--check']);
  };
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
  cleanUps,
  gather,
  newLog,
  partylog,
  run,
  scratch,
  serving,
  withClockShifted,
};
