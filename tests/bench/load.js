// Puts a server under load with wrk, and prints figures for partylog_bench.

const assert = require('node:assert/strict');
const {execFile} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const {promisify} = require('node:util');
const {keys, tokenOf} = require('../server/clients');
const {scratch} = require('../server/servers');

const seconds = 4;
const tokens = path.join(scratch(), 'tokens');
fs.writeFileSync(tokens, Array.from({length: 400_000}, (_, player) => tokenOf(player)).join('\n'));

async function wrk(server, connections, route, ...request) {
  const script = path.join(__dirname, 'load.lua');
  const {stdout} = await promisify(execFile)('wrk', [
    '-t1',
    `-c${connections}`,
    `-d${seconds}s`,
    '-s',
    script,
    `http://${server.address}${route}`,
    '--',
    tokens,
    keys.PARTYLOG_API_KEY,
    ...request,
  ]);
  const measured = JSON.parse(stdout.trim().split('\n').at(-1));
  assert.equal(measured.errors, 0);
  return measured;
}

const health = (server, connections) => wrk(server, connections, '/v1/healthz', 'GET');
/** Once for each log, since a player can create only one party. */
const writes = (server, connections) =>
  wrk(server, connections, '/v1/parties', 'POST', '{"settings":{}}');

const median = samples => [...samples].sort((one, other) => one - other)[samples.length >> 1];
const describe = runs =>
  `${Math.round(median(runs.map(run => run.rate)))}/s, p99 ${median(
    runs.map(run => run.p99),
  ).toFixed(2)} ms`;
const ratio = (runs, others) => median(runs.map((run, round) => run.rate / others[round].rate));
const record = (name, value, meaning) => console.log(JSON.stringify({name, value, meaning}));

module.exports = {describe, health, median, ratio, record, writes};
