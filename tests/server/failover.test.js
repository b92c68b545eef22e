const assert = require('node:assert/strict');
const {test} = require('node:test');
const {Cluster} = require('./clusters');
const {loadRules, injectFaults} = require('./fault_injection');
const {hangs, withHanging} = require('./hanging');
const {ReplicatedDatabase} = require('./replication');
const {withClockShifted} = require('./servers');

async function runOnNewLog(database, rounds, first) {
  const log = database.newLog('ranked', loadRules);
  // In turn: through the pooler or not, and with a clock that is right, fast or slow.
  const variety = count => ({
    log: count % 2 === 0 ? log : [database.pooledUrl, log[1]],
    env: withHanging(withClockShifted([0, 300, -300][count % 3])),
    isRelayed: true,
  });
  const cluster = await Cluster.start(log, 1000, 3, variety);
  const outcome = await injectFaults(cluster, database, rounds, hangs, first);
  assert.ok(outcome.writes > 0);
  await cluster.stop();
  return outcome;
}

test('three nodes under load lose nothing to a fault of a node, a link, the database or its pooler', async context => {
  const database = await ReplicatedDatabase.start();
  const rounds = Number(process.env.PARTYLOG_ROUNDS ?? 1);
  // Each hang rewrites the whole log, which the load makes ever longer.
  const roundsOnALog = 2;
  const runs = [];
  for (let first = 0; first < rounds; first += roundsOnALog)
    runs.push(await runOnNewLog(database, Math.min(roundsOnALog, rounds - first), first));

  const faults = runs.flatMap(({outages}) => Object.values(outages).flat());
  const writes = runs.reduce((sum, run) => sum + run.writes, 0);
  context.diagnostic(`${faults.length} faults, ${writes} writes checked`);
  for (const kind of Object.keys(runs[0].outages)) {
    const longest = Math.max(...runs.flatMap(({outages}) => outages[kind]));
    context.diagnostic(`${kind}: served again within ${Math.round(longest)} ms`);
  }
});
