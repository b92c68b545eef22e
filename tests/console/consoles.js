// Runs `partylog console` on logs in scratch directories.

const assert = require('node:assert/strict');
const {once} = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const readline = require('node:readline');
const {request} = require('../server/clients');
const {run, scratch} = require('../server/servers');
const {launch} = require('../support/processes');

class Console {
  /** What it has logged of each question. */
  visits = [];
  stderr = '';

  static async start(words, env = {}) {
    const started = new Console();
    const listen = words.some(word => word.startsWith('--listen')) ? [] : ['--listen=127.0.0.1:0'];
    started.process = launch('partylog', ['console', ...words, ...listen, '--json'], {
      env: {...process.env, ...env},
    });
    started.process.stderr.on('data', text => (started.stderr += text));
    started.exited = once(started.process, 'close').then(([status]) => status);
    const lines = readline.createInterface(started.process.stdout);
    const [first] = await Promise.race([once(lines, 'line'), started.exited.then(() => ['{}'])]);
    lines.on('line', line => started.visits.push(JSON.parse(line)));
    started.address = JSON.parse(first).listening;
    assert.ok(started.address, started.stderr);
    return started;
  }

  /** The answer also has its `lines` and `notes`. */
  async get(target, headers) {
    const answer = await request(this.address, 'GET', target, '', headers);
    const notes = answer.headers['partylog-note']?.split(', ').map(decodeURIComponent) ?? [];
    return {...answer, notes, lines: () => answer.text.split('\n').filter(Boolean).map(JSON.parse)};
  }

  /** It must stop cleanly, which under a sanitizer also means without a finding. */
  async stop() {
    this.process.kill('SIGTERM');
    assert.equal(await this.exited, 0, this.stderr);
  }
}

/** Runs `body` with a console that is stopped afterwards. */
async function withConsole(words, body, env) {
  const started = await Console.start(words, env);
  try {
    await body(started);
  } finally {
    await started.stop();
  }
}

/** Copies a directory's log to the realm of the same name, and gives the words that name that. */
function realmOf(log, database) {
  const realm = path.basename(log);
  run(['backup', log, database.url, `--dest-realm=${realm}`]);
  return [database.url, `--realm=${realm}`];
}

/**
 * Applies commands, and gives their answers. A time alone is on 1 March 2026, and all are in UTC.
 */
function apply(log, commands) {
  const input = commands
    .map(({at, ...rest}) =>
      JSON.stringify({at: `${at.includes('T') ? '' : '2026-03-01T'}${at}Z`, ...rest}),
    )
    .join('\n');
  return run(['apply', log, '--json'], {input}).trim().split('\n').map(JSON.parse);
}

/** A new log that begins at 20:00, in a directory called `name`. */
function logNamed(name, preset, ...rules) {
  const log = path.join(scratch(), name);
  run([
    'init',
    log,
    `--preset=${preset}`,
    '--at=2026-03-01T20:00Z',
    ...rules.map(rule => `--set=${rule}`),
  ]);
  return log;
}

/** A new log in which all of `commands` have succeeded. */
function logOf(name, [preset, ...rules], commands) {
  const log = logNamed(name, preset, ...rules);
  assert.deepEqual(
    apply(log, commands).filter(({ok}) => !ok),
    [],
  );
  return log;
}

/** `20:00:00` and so many seconds. */
const secondsIn = seconds => new Date((20 * 3600 + seconds) * 1000).toISOString().slice(11, 19);

const numbers = count => Array.from({length: count}, (_, index) => index + 1);

function demoLog() {
  const log = path.join(scratch(), 'evening');
  run(['demo', log]);
  return log;
}

/** Changes bytes of the newest table file, `share` of the way through it. */
function damage(log, share = 0.5) {
  const folder = path.join(log, 'commits');
  const newest = fs
    .readdirSync(folder)
    .filter(name => name.endsWith('.sst'))
    .sort()
    .at(-1);
  const file = fs.openSync(path.join(folder, newest), 'r+');
  fs.writeSync(file, 'not what was here', Math.floor(fs.fstatSync(file).size * share));
  fs.closeSync(file);
}

module.exports = {
  Console,
  apply,
  damage,
  demoLog,
  logNamed,
  logOf,
  numbers,
  realmOf,
  secondsIn,
  withConsole,
};
