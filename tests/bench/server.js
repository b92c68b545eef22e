// usage: server.js ROUNDS

const crypto = require('node:crypto');
const {agent, requestFrame} = require('../server/clients');
const {Server, newLog, run} = require('../server/servers');
const load = require('./load');

const {cpuEach, cpuOf, cpuRatio, describe, describeCpu, health, ratio, record, residentOf} = load;

async function speed(connections, rounds) {
  const [healths, native, ggscale] = [[], [], []];
  while (healths.length < rounds) {
    for (const [runs, write] of [
      [native, load.lines],
      [ggscale, load.writes],
    ]) {
      const server = await Server.start(newLog('ranked'));
      if (runs === native) healths.push(await health(server, connections));
      runs.push(await write(server, connections));
      await server.stop();
    }
  }
  record(
    `server_writes_${connections}`,
    ratio(ggscale, healths),
    `of the rate of healthz: ${describe(ggscale)} against ${describe(healths)}`,
  );
  for (const [name, runs] of Object.entries({native, ggscale})) {
    record(
      `${name}_cpu_${connections}`,
      cpuRatio(runs, healths),
      `that of healthz: ${describeCpu(runs)} against ${describeCpu(healths)}; ${describe(runs)}`,
    );
  }
}

/** Each of 256 sockets creates a party and closes it, again and again. */
async function citadel() {
  const server = await Server.start(newLog('strict'));
  const clients = await Promise.all(Array.from({length: 256}, (_, id) => server.rpc(String(id))));
  const [before, began, turns] = [cpuOf(server.process), performance.now(), 100];
  const play = async ({socket}) => {
    socket.removeAllListeners('message');
    let resolve;
    socket.on('message', data => data.readUInt16BE(4) === 4 && resolve(data.subarray(15)));
    const call = (...request) =>
      new Promise(done => {
        resolve = done;
        socket.send(requestFrame(...request));
      });
    for (let turn = 0; turn < turns; ++turn) {
      const {party_id, revision} = JSON.parse(await call(2 * turn + 1, 'party.create'));
      JSON.parse(await call(2 * turn + 2, 'party.close', {party_id, expected_revision: revision}));
    }
  };
  await Promise.all(clients.map(play));
  const count = 2 * turns * clients.length;
  const cpu = cpuEach(cpuOf(server.process), before, count);
  const rate = (1000 * count) / (performance.now() - began);
  record('citadel_cpu', cpu.all, `µs a command: ${describeCpu([{cpu, rate}])}`);
  await server.stop();
}

async function memory(connect, name) {
  const [sockets, atOnce] = [10_000, 100];
  const server = await Server.start(newLog('strict'));
  const resident = () => residentOf(server.process);
  const before = resident();
  for (let first = 0; first < sockets; first += atOnce)
    await Promise.all(
      Array.from({length: atOnce}, (_, index) => connect(server, String(first + index))),
    );
  record(
    name,
    (resident() - before) / sockets,
    `resident; ${Math.round(resident() / 1e6)} MB in all with ${await server.metric(
      'sockets',
    )} sockets`,
  );
  await server.stop();
}

/** The longest wait for an answer that does not depend on them, while many graces end at once. */
async function graces() {
  const players = 100_000;
  const log = newLog('coop', {offline_grace: '1s', reconnect_grace: '2s'});
  const pair = () => {
    const [one, other] = [crypto.randomUUID(), crypto.randomUUID()];
    return [
      {do: 'connect', actor: one},
      {do: 'connect', actor: other},
      {do: 'invite', actor: one, target: other},
      {do: 'accept', actor: other, from: one},
    ]
      .map(line => JSON.stringify(line))
      .join('\n');
  };
  run(['apply', ...log], {input: Array.from({length: players / 2}, pair).join('\n')});
  const server = await Server.start(log);
  const longestWait = async ask => {
    let longest = 0;
    for (let fired = 0; fired < players;) {
      const sent = performance.now();
      await ask();
      longest = Math.max(longest, performance.now() - sent);
      const measured = performance.now();
      fired = await server.metric('timers_fired_total');
      longest = Math.max(longest, performance.now() - measured);
    }
    return longest;
  };
  const [health, read] = await Promise.all([
    longestWait(() => server.request('GET', '/v1/healthz')),
    longestWait(() => server.as('ann')('GET /v1/parties/current')),
  ]);
  record(
    'server_wait_in_graces',
    health,
    `ms at most for healthz or metrics; a call that waits on the graces took ${Math.round(
      read,
    )} ms`,
  );
  await server.stop();
}

(async () => {
  for (const connections of [1, 256]) await speed(connections, Number(process.argv[2]));
  await citadel();
  await graces();
  await memory((server, player) => server.events(player), 'bytes_an_events_socket');
  await memory((server, player) => server.rpc(player), 'bytes_an_rpc_socket');
  agent.destroy();
})();
