// usage: server.js ROUNDS

const crypto = require('node:crypto');
const fs = require('node:fs');
const {agent} = require('../server/clients');
const {Server, newLog, run} = require('../server/servers');
const {describe, health, ratio, record, writes} = require('./load');

async function speed(connections, rounds) {
  const [healths, written] = [[], []];
  while (written.length < rounds) {
    const server = await Server.start(newLog('ranked'));
    healths.push(await health(server, connections));
    written.push(await writes(server, connections));
    await server.stop();
  }
  record(
    `server_writes_${connections}`,
    ratio(written, healths),
    `of the rate of healthz: ${describe(written)} against ${describe(healths)}`,
  );
}

async function memory(connect, name) {
  const [sockets, atOnce] = [10_000, 100];
  const server = await Server.start(newLog('strict'));
  const resident = () =>
    1024 * fs.readFileSync(`/proc/${server.process.pid}/status`, 'utf8').match(/VmRSS:\s*(\d+)/)[1];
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
  await graces();
  await memory((server, player) => server.events(player), 'bytes_an_events_socket');
  await memory((server, player) => server.rpc(player), 'bytes_an_rpc_socket');
  agent.destroy();
})();
