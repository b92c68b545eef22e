// Puts a server under load with wrk or partylog_load, and prints figures for partylog_bench.

const assert = require('node:assert/strict');
const {execFile} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const readline = require('node:readline');
const {promisify} = require('node:util');
const {keys, tokenOf} = require('../server/clients');
const {launch, scratch} = require('../support/processes');

const seconds = 4;
const tokens = path.join(scratch(), 'tokens');
fs.writeFileSync(tokens, Array.from({length: 400_000}, (_, player) => tokenOf(player)).join('\n'));

/** The CPU time of a process's threads so far, in µs, by what they do. */
function cpuOf({pid}) {
  const used = {main: 0, io: 0, other: 0, all: 0};
  for (const thread of fs.readdirSync(`/proc/${pid}/task`)) {
    const read = name => fs.readFileSync(`/proc/${pid}/task/${thread}/${name}`, 'utf8');
    const time = read('schedstat').split(' ')[0] / 1000;
    used[thread === String(pid) ? 'main' : read('comm') === 'partylog io\n' ? 'io' : 'other'] +=
      time;
    used.all += time;
  }
  return used;
}

const cpuEach = (after, before, count) =>
  Object.fromEntries(Object.keys(after).map(kind => [kind, (after[kind] - before[kind]) / count]));

const residentOf = ({pid}) =>
  1024 * fs.readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmRSS:\s*(\d+)/)[1];

/**
 * Runs partylog_load. For each of its phases, gives the rate, and what `processes` have used for
 * each of what it counts. Without those, it is the load's own process.
 */
async function drive(words, ...processes) {
  const env = {...process.env, ...keys};
  const load = launch('partylog_load', words.map(String), {
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const metered = processes.length > 0 ? processes : [load];
  const phases = {};
  let last = {seconds: Number(process.hrtime.bigint()) / 1e9, cpu: metered.map(cpuOf)};
  for await (const line of readline.createInterface(load.stdout)) {
    const {phase, count, seconds} = JSON.parse(line);
    const cpu = metered.map(cpuOf);
    const each = cpu.map((used, index) => cpuEach(used, last.cpu[index], count));
    phases[phase] = {
      rate: count / (seconds - last.seconds),
      cpu: {...each[0], all: each.reduce((sum, used) => sum + used.all, 0)},
      resident: residentOf(metered[0]),
    };
    last = {seconds, cpu};
    if (phase === (words[0] === 'edges' ? 'stormed' : 'played')) load.stdin.end();
  }
  assert.ok(phases.played, 'the load has failed');
  return phases;
}

async function wrk(server, connections, route, ...request) {
  const script = path.join(__dirname, 'load.lua');
  const before = cpuOf(server.process);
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
  return {...measured, cpu: cpuEach(cpuOf(server.process), before, measured.requests)};
}

const health = (server, connections) => wrk(server, connections, '/v1/healthz', 'GET');
/** Once for each log, since a player can create only one party. */
const writes = (server, connections) =>
  wrk(server, connections, '/v1/parties', 'POST', '{"settings":{}}');
const lines = (server, connections) =>
  wrk(server, connections, '/v1/apply', 'POST', '{"do":"create"}');

const median = samples => [...samples].sort((one, other) => one - other)[samples.length >> 1];
const describe = runs =>
  `${Math.round(median(runs.map(run => run.rate)))}/s, p99 ${median(
    runs.map(run => run.p99),
  ).toFixed(2)} ms`;
const cpuIn = (runs, kind = 'all') => median(runs.map(run => run.cpu[kind]));
const describeCpu = runs =>
  `${cpuIn(runs).toFixed(1)} µs (engine ${cpuIn(runs, 'main').toFixed(1)}, I/O ${cpuIn(runs, 'io').toFixed(1)}) at ${Math.round(median(runs.map(run => run.rate)))}/s`;
const cpuRatio = (runs, others, kind = 'all') =>
  median(runs.map((run, round) => run.cpu[kind] / others[round].cpu[kind]));
const ratio = (runs, others) => median(runs.map((run, round) => run.rate / others[round].rate));
const record = (name, value, meaning) => console.log(JSON.stringify({name, value, meaning}));

module.exports = {
  cpuEach,
  cpuIn,
  cpuOf,
  cpuRatio,
  describe,
  describeCpu,
  drive,
  health,
  lines,
  median,
  ratio,
  record,
  residentOf,
  writes,
};
