// usage: cluster.js ROUNDS

const path = require('node:path');
const {agent, eventually} = require('../server/clients');
const {Cluster, Database} = require('../server/clusters');
const {loadRules, injectFaults} = require('../server/fault_injection');
const {Server, newLog, scratch} = require('../server/servers');
const {cpuRatio, describe, describeCpu, drive, median, ratio, record, writes} = require('./load');

const database = new Database();

async function speed(connections, rounds) {
  const runs = {alone: [], owner: [], standby: []};
  while (runs.alone.length < rounds) {
    const server = await Server.start(newLog('ranked'));
    runs.alone.push(await writes(server, connections));
    await server.stop();
    for (const [index, role] of ['owner', 'standby'].entries()) {
      const cluster = await Cluster.start(database.newLog('ranked'), 5000);
      runs[role].push(await writes(cluster.nodes[index], connections));
      await cluster.stop();
    }
  }
  for (const role of ['owner', 'standby']) {
    record(
      `${role}_writes_${connections}`,
      ratio(runs[role], runs.alone),
      `of one server on RocksDB: ${describe(runs[role])} against ${describe(runs.alone)}`,
    );
  }
  record(`standby_against_owner_${connections}`, ratio(runs.standby, runs.owner), 'of its rate');
}

/** One owner, whose players come through links that stand in for edges. */
async function realm() {
  const [players, commands] = [2_000_000, 2_000_000];
  const cluster = await Cluster.start(database.newLog('casual'), 5000, 1);
  const [owner] = cluster.nodes;
  const [, id] = await eventually(() => owner.stderr.match(/This node, (\w+), has taken over/));
  const {connected, played, stormed} = await drive(
    ['edges', owner.address, players, commands, id],
    owner.process,
  );
  await cluster.stop();
  const embedded = await drive(['embedded', path.join(scratch(), 'log'), players, commands]);
  record(
    'realm_commands',
    played.rate,
    `a second among ${players} players: ${describeCpu([played])}`,
  );
  record(
    'edge_engine_thread',
    cpuRatio([played], [embedded.played], 'main'),
    `the CPU of an embedded command, which is ${embedded.played.cpu.main.toFixed(1)} µs`,
  );
  record('realm_connects', connected.rate, `a second: ${describeCpu([connected])}`);
  record('realm_storm_seconds', 100_000 / stormed.rate, 'for 100,000 players who connect anew');
  record('realm_bytes_a_player', played.resident / players, 'resident, with request ids');
}

async function failover(rounds, leaseMs) {
  const cluster = await Cluster.start(database.newLog('ranked', loadRules), leaseMs);
  const {outages, writes} = await injectFaults(cluster, database, rounds);
  await cluster.stop();
  for (const [kind, times] of Object.entries(outages)) {
    record(
      `leases_after_${kind}`,
      Math.max(...times) / leaseMs,
      `at worst, in ${rounds} rounds with ${writes} writes checked; median ${Math.round(
        median(times),
      )} ms, lease ${leaseMs} ms`,
    );
  }
}

(async () => {
  const rounds = Number(process.argv[2]);
  for (const connections of [1, 256]) await speed(connections, rounds);
  await realm();
  await failover(4 * rounds, 2000);
  agent.destroy();
})();
