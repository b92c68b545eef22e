const assert = require('node:assert/strict');
const {test} = require('node:test');
const {Cluster} = require('./clusters');
const {loadRules, injectFaults} = require('./fault_injection');
const {hangs, withHanging} = require('./hanging');
const {ReplicatedDatabase} = require('./replication');
const {withClockShifted} = require('./servers');

test('three nodes under load lose nothing to a fault of a node, a link, the database or its pooler', async context => {
  const database = await ReplicatedDatabase.start();
  const log = database.newLog('ranked', loadRules);
  // In turn: through the pooler or not, and with a clock that is right, fast or slow.
  const variety = count => ({
    log: count % 2 === 0 ? log : [database.pooledUrl, log[1]],
    env: withHanging(withClockShifted([0, 300, -300][count % 3])),
    isRelayed: true,
  });
  const cluster = await Cluster.start(log, 1000, 3, variety);
  const {outages, writes} = await injectFaults(
    cluster,
    database,
    Number(process.env.PARTYLOG_ROUNDS ?? 1),
    hangs,
  );
  assert.ok(writes > 0);
  await cluster.stop();
  context.diagnostic(`${Object.values(outages).flat().length} faults, ${writes} writes checked`);
  for (const [kind, times] of Object.entries(outages))
    context.diagnostic(`${kind}: served again within ${Math.round(Math.max(...times))} ms`);
});
