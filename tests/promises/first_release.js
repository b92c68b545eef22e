// The first release, as `./dev promises` builds it.

const assert = require('node:assert/strict');
const {spawnSync} = require('node:child_process');
const path = require('node:path');
const {keys} = require('../server/clients');
const {scratch} = require('../server/servers');

const build = path.join(__dirname, '../../build');
const sources = path.join(build, 'baseline/sources');
const binaries = path.join(build, 'baseline/partylog');

/** The options under which `partylog` is the first release. */
const first = {env: {...keys, PATH: `${binaries}:${process.env.PATH}`}};

/** The output of a script, which must succeed. */
function shell(script, {cwd = scratch(), env} = {}) {
  // Under this variable, a test that the script runs would report to this one's runner.
  const {NODE_TEST_CONTEXT, ...inherited} = process.env;
  const ran = spawnSync('bash', ['-euc', script], {
    cwd,
    env: {...inherited, TZ: 'UTC', build, sources, binaries, ...env},
    encoding: 'utf8',
    maxBuffer: 1 << 30,
  });
  assert.equal(ran.status, 0, `${script}\n${ran.stdout}${ran.stderr}`);
  return ran.stdout;
}

const linesOf = text => text.split('\n').filter(Boolean).map(JSON.parse);

/** JSON may gain fields, and nothing else may change. */
function assertWithin(old, now, where) {
  if (typeof old !== 'object' || old === null) return assert.equal(now, old, where);
  if (Array.isArray(old)) assert.equal(now?.length, old.length, where);
  for (const [key, value] of Object.entries(old))
    assertWithin(value, now?.[key], `${where}/${key}`);
}

module.exports = {assertWithin, first, linesOf, shell, sources};
