// The metrics, and the alert rules and dashboard in server/deploy/, under a real Prometheus.

const assert = require('node:assert/strict');
const {spawnSync} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const {test} = require('node:test');
const yaml = require('yaml');
const {launch} = require('../support/processes');
const {bearer} = require('./backends');
const {eventually, freePort, keys, request} = require('./clients');
const {withPolicyService} = require('./policies');
const {scratch, serving} = require('./servers');

const deployed = name => path.join(__dirname, '../../server/deploy', name);
const {rules} = yaml.parse(fs.readFileSync(deployed('alerts.yml'), 'utf8')).groups[0];

function promtool(words, input) {
  const ran = spawnSync('promtool', words, {input, encoding: 'utf8'});
  assert.equal(ran.status, 0, ran.stdout + ran.stderr);
}

function yamlFile(content) {
  const file = path.join(scratch(), 'file.yml');
  fs.writeFileSync(file, yaml.stringify(content));
  return file;
}

test('each alert fires on its trouble, and none on a healthy server', () => {
  const fast = (name, bound) => [
    [`${name}_bucket{le="${bound}"}`, '0+60x200'],
    [`${name}_bucket{le="+Inf"}`, '0+60x200'],
  ];
  const slow = (name, bound) => [
    [`${name}_bucket{le="${bound}"}`, '0+0x200'],
    [`${name}_bucket{le="+Inf"}`, '0+60x200'],
  ];
  // For each alert: the series of a healthy server, and those of one in that trouble.
  const level = (name, good, bad) => [[[name, good]], [[name, bad]]];
  const cases = {
    NodeDown: level('up{instance="b"}', '1+0x200', '0+0x200'),
    NoWriter: level('partylog_owner', '1+0x200', '0+0x200'),
    SlowCommands: [fast('partylog_command_seconds', 0.004), slow('partylog_command_seconds', 1)],
    SlowSync: [fast('partylog_sync_seconds', 0.004), slow('partylog_sync_seconds', 1)],
    LongQueueWaits: [
      fast('partylog_queue_wait_seconds', 67),
      slow('partylog_queue_wait_seconds', 537),
    ],
    PolicyFailing: level('partylog_policy_failures_total', '0+1x200', '0+30x200'),
    KeySetFailing: level('partylog_jwks_failures_total', '3+0x200', '0+1x200'),
    SeatsLost: level('partylog_events_total{type="Left",cause="expired"}', '0+5x200', '0+100x200'),
    IndexBehind: level('partylog_unindexed_commits', '16000+0x200', '0+9000x200'),
    ErasureStuck: level('partylog_erasures', '0+0x170 1+0x30', '1+0x200'),
    DiskFilling: level(
      'partylog_disk_free_bytes',
      '90000000000-1000x200',
      '90000000000-200000000x200',
    ),
  };
  assert.deepEqual(
    rules.map(({alert}) => alert).sort(),
    Object.keys(cases)
      .map(name => `Partylog${name}`)
      .sort(),
  );
  const always = [
    ['up{instance="a"}', '1+0x200'],
    ['partylog_players', '1000+0x200'],
    ['partylog_policy_seconds_count', '0+60x200'],
  ];
  const withJob = series =>
    series.includes('{') ? series.replace('{', '{job="partylog",') : `${series}{job="partylog"}`;
  const tests = [undefined, ...Object.keys(cases)].map(trouble => ({
    interval: '1m',
    input_series: [
      ...always,
      ...Object.entries(cases).flatMap(([name, [good, bad]]) => (name === trouble ? bad : good)),
    ].map(([series, values]) => ({series: withJob(series), values})),
    promql_expr_test: [
      {
        expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
        eval_time: '3h',
        exp_samples: trouble ? [{labels: `{alertname="Partylog${trouble}"}`, value: 1}] : [],
      },
    ],
  }));
  promtool(['test', 'rules', yamlFile({rule_files: [deployed('alerts.yml')], tests})]);
});

async function playADuel(server) {
  const sockets = await Promise.all(['ann', 'bob'].map(player => server.lines(player)));
  for (const lines of sockets) await lines.send({do: 'queue_solo', settings: {queue: 'duel'}});
  await sockets[0].next('match_sync', ({match}) => match);
  for (const lines of sockets) await lines.send({do: 'leave_match'});
}

async function startPrometheus(server) {
  const address = `127.0.0.1:${await freePort()}`;
  const job = {
    job_name: 'partylog',
    scrape_interval: '200ms',
    authorization: {credentials: keys.PARTYLOG_METRICS_KEY},
    static_configs: [{targets: [server.address]}],
  };
  const flags = [
    `--config.file=${yamlFile({scrape_configs: [job]})}`,
    `--storage.tsdb.path=${scratch()}`,
    `--web.listen-address=${address}`,
  ];
  launch('prometheus', flags, {stdio: 'ignore'});
  return async query => {
    const target = `/api/v1/query?query=${encodeURIComponent(query)}`;
    const answer = await request(address, 'GET', target).catch(() => null);
    assert.notEqual(answer?.status, 400, answer?.text);
    return answer?.body.data?.result.map(({value}) => Number(value[1])) ?? [];
  };
}

test('every query of the dashboard, and every metric of an alert, finds numbers in a running server', () => {
  const play = async server => {
    const valuesOf = await startPrometheus(server);
    await eventually(async () => (await valuesOf('partylog_owner')).length > 0);
    await playADuel(server);
    const {panels} = JSON.parse(fs.readFileSync(deployed('dashboard.json')));
    for (const query of [
      ...panels.flatMap(({targets}) => targets.map(({expr}) => expr)),
      ...rules.flatMap(({expr}) => expr.match(/\bpartylog_\w+/g) ?? []),
    ]) {
      const filled = query.replaceAll('$job', 'partylog').replaceAll('$__rate_interval', '5m');
      await eventually(async () => (await valuesOf(filled)).some(Number.isFinite), query);
    }

    const {text} = await server.request('GET', '/metrics', '', bearer(keys.PARTYLOG_METRICS_KEY));
    promtool(['check', 'metrics'], text);
    for (const [name, count] of Object.entries({
      command_seconds_count: 6,
      policy_seconds_count: 2,
      'queue_wait_seconds_count{queue="duel"}': 2,
      'queue_wait_seconds_bucket{queue="duel",le="+Inf"}': 2,
      sync_seconds_count: await server.metric('writes_total'),
    }))
      assert.equal(await server.metric(name), count, name);
  };
  const rulesOfLog = {'queues.duel.team_size': 1};
  return withPolicyService(
    () => ({}),
    flag => serving('lobby', {rules: rulesOfLog, flags: [flag, '--policy-timeout=30s']}, play)(),
  );
});
