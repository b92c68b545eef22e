// usage: cluster.js ROUNDS

const {agent} = require('../server/clients');
const {Cluster, Database} = require('../server/clusters');
const {loadRules, injectFaults} = require('../server/fault_injection');
const {Server, newLog} = require('../server/servers');
const {describe, median, ratio, record, writes} = require('./load');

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
  await failover(4 * rounds, 2000);
  agent.destroy();
})();
