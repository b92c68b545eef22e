// usage: sockets.js ROUNDS

const crypto = require('node:crypto');
const {once} = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const {Lines, agent, eventually, inSeconds, jwt, keys, tokenOf} = require('../server/clients');
const {Server, newLog} = require('../server/servers');
const {launch, scratch} = require('../support/processes');
const load = require('./load');

const {cpuEach, cpuIn, cpuOf, cpuRatio, describeCpu, drive, median, record, residentOf} = load;
const players = 10_000;

async function playOnPartylog(commands) {
  const server = await Server.start(newLog('casual'));
  const before = residentOf(server.process);
  const {connected, played} = await drive(
    ['sockets', server.address, players, commands],
    server.process,
  );
  await server.stop();
  return {...played, idleBytes: (connected.resident - before) / players};
}

async function playOnStudio(commands) {
  const directory = scratch();
  const socket = path.join(directory, 'socket');
  const flags =
    `--port 0 --unixsocket ${socket} --dir ${directory} --appendonly yes --appendfsync always
    --auto-aof-rewrite-percentage 0`.split(/\s+/);
  const redis = launch('redis-server', [...flags, '--save', ''], {stdio: 'ignore'});
  await eventually(() => fs.existsSync(socket));
  const node = launch('node', [path.join(__dirname, 'studio_server.js'), socket], {
    env: {...process.env, ...keys},
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const address = String(await once(node.stdout, 'data')).trim();
  const {played} = await drive(['sockets', address, players, commands], node, redis);
  for (const child of [node, redis]) child.kill('SIGKILL');
  return played;
}

async function commands(rounds) {
  const [own, studio, embedded] = [[], [], []];
  while (own.length < rounds) {
    own.push(await playOnPartylog(200_000));
    studio.push(await playOnStudio(75_000));
    embedded.push(
      (await drive(['embedded', path.join(scratch(), 'log'), players, 400_000])).played,
    );
  }
  record(
    'socket_against_node',
    cpuRatio(studio, own),
    `the commands for each CPU second: ${describeCpu(own)} against ${cpuIn(studio).toFixed(1)} µs`,
  );
  record(
    'socket_engine_thread',
    cpuRatio(own, embedded, 'main'),
    `the CPU of an embedded command, which is ${cpuIn(embedded, 'main').toFixed(1)} µs`,
  );
  record('bytes_a_socket', median(own.map(run => run.idleBytes)), 'resident, with its player');
}

async function storm() {
  const server = await Server.start(newLog('lobby'));
  const {played} = await drive(['storm', server.address, players, 100_000], server.process);
  record(
    'storm_seconds',
    100_000 / played.rate,
    `for 100,000 reconnects; ${describeCpu([played])}`,
  );
  await server.stop();
}

/** The longest wait of a bystander, while all the members of a party answer a ready check. */
async function readyCheck(query) {
  const server = await Server.start(newLog('lobby', {max_size: 256, require_connection: false}));
  const members = [];
  while (members.length < 256) {
    const player = crypto.randomUUID();
    const lines = await server.open(new Lines(server.address, {query}));
    await lines.signIn(tokenOf(player));
    // Reading would keep this process from timing the bystander.
    lines.socket.pause();
    const join = members.length === 0 ? {do: 'create', access: 'open'} : {do: 'enter', party: 1};
    for (const line of [join, {do: 'set_member_data', data: {loadout: 'x'.repeat(200)}}])
      await server.admin({...line, actor: player});
    members.push({player, lines});
  }
  const counting = members.map(({lines: {socket}}) => {
    socket.removeAllListeners('message');
    const count = {answers: 0};
    socket.on('message', data => (count.answers += data.subarray(0, 16).includes('answer')));
    socket.resume();
    return count;
  });
  const round = async (number, line) => {
    for (const {lines} of members) lines.socket.send(JSON.stringify(line));
    let longest = 0;
    do {
      const sent = performance.now();
      await server.apply('bystander', {ask: 'party_of'});
      longest = Math.max(longest, performance.now() - sent);
    } while (counting.some(({answers}) => answers < number));
    return longest;
  };
  await round(1, {ask: 'ticket'});
  await server.admin({do: 'start_ready_check', actor: members[0].player});
  const longest = await round(2, {do: 'set_ready', ready: true});
  await server.stop();
  return longest;
}

/** What a new token adds to the server's CPU for a request, against a check by OpenSSL alone. */
async function login(alg, type, options) {
  const count = 4000;
  const {publicKey, privateKey: key} = crypto.generateKeyPairSync(type, options);
  const set = path.join(scratch(), 'keys.json');
  fs.writeFileSync(set, JSON.stringify({keys: [{...publicKey.export({format: 'jwk'}), kid: 'k'}]}));
  const flags = [`--jwks=${set}`, '--issuer=i', '--audience=a'];
  const server = await Server.start(newLog('lobby'), flags);
  const claims = {iss: 'i', aud: 'a', exp: inSeconds(3600)};
  const tokens = Array.from({length: count}, (_, sub) =>
    jwt({...claims, sub: String(sub)}, {alg, key, kid: 'k'}),
  );
  const pass = async () => {
    const [before, left] = [cpuOf(server.process), [...tokens]];
    const ask = async () => {
      for (let token; (token = left.pop());) {
        const headers = {Authorization: `Bearer ${token}`};
        const {status} = await server.request('POST', '/v1/apply', {ask: 'ticket'}, headers);
        if (status !== 200) throw new Error(`a login gave ${status}`);
      }
    };
    await Promise.all(Array.from({length: 16}, ask));
    return cpuEach(cpuOf(server.process), before, count).all;
  };
  const [unknown, known] = [await pass(), await pass()];
  await server.stop();

  const kind = {RS256: 'rsa2048', ES256: 'ecdsap256', EdDSA: 'ed25519'}[alg];
  const speed = launch('openssl', ['speed', '-seconds', '1', kind]);
  const bare =
    1e6 /
    Buffer.concat(await speed.stdout.toArray())
      .toString()
      .trim()
      .split(/\s+/)
      .at(-1);
  const added = unknown - known;
  record(`login_${alg}`, added / bare, `${added.toFixed(0)} µs against ${bare.toFixed(0)} µs`);
}

(async () => {
  const rounds = Number(process.argv[2]);
  await commands(rounds);
  await storm();
  for (const [name, query] of Object.entries({changes: '?changes=true', syncs: ''})) {
    const waits = [];
    while (waits.length < Math.min(rounds, 3)) waits.push(await readyCheck(query));
    record(`ready_check_wait_${name}`, median(waits), 'ms at most for another player');
  }
  await login('RS256', 'rsa', {modulusLength: 2048});
  await login('ES256', 'ec', {namedCurve: 'P-256'});
  await login('EdDSA', 'ed25519');
  agent.destroy();
})();
