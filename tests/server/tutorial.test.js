// Follows each path of docs/tutorial.md in one shell, and compares what it prints with the page.
// The page's `sh` blocks are builds, and are not run: the tests' own build has made both programs.

const assert = require('node:assert/strict');
const {spawnSync} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const {test} = require('node:test');
const {freePort} = require('./clients');
const {scratch} = require('./servers');

const read = name => fs.readFileSync(path.join(__dirname, '../..', name), 'utf8');
const page = read('docs/tutorial.md');

/** The commands that a reader of that path types, each with the output that the page shows. */
function stepsOf(letter) {
  const sections = page
    .split(/^## /m)
    .filter(section => !section.startsWith('Path ') || section.startsWith(`Path ${letter}:`));
  assert.ok(sections.some(section => section.startsWith('Path ')));
  return [...sections.join('').matchAll(/^```console\n(.*?)^```/gms)]
    .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
    .map(step => {
      const [command] = step.match(/^.*<<'END'\n[^]*?\nEND\n|^.*\n/);
      return {command, output: step.slice(command.length)};
    });
}

const withoutWhatVaries = text =>
  text
    .replace(/^\w+day \d{4}-\d\d-\d\d \(.*\)$/gm, 'DAY')
    .replace(/\b\d\d:\d\d:\d\d\b/g, 'TIME')
    .replace(/\b[0-9a-f]{24}\b/g, 'MATCH');

/** A zone in which the run cannot pass midnight, which would add a line to the output. */
function zoneAtNoon() {
  const hours = new Date().getUTCHours() - 12;
  return `Etc/GMT${hours < 0 ? '' : '+'}${hours}`;
}

async function follow(letter, setUp = '') {
  const steps = stepsOf(letter);
  const script = [
    `exec 2>&1; trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT\n${setUp}\n`,
    ...steps.map(({command}) => `${command}printf '\\0'\n`),
  ].join('');
  const ran = spawnSync('bash', ['-ec', script.replaceAll(':8080', `:${await freePort()}`)], {
    cwd: scratch(),
    env: {...process.env, TZ: zoneAtNoon()},
    encoding: 'utf8',
    timeout: 120_000,
  });
  const printed = ran.stdout.split('\0');
  for (const [index, {command, output}] of steps.entries())
    assert.equal(withoutWhatVaries(command + printed[index]), withoutWhatVaries(command + output));
  assert.equal(ran.status, 0, ran.stdout);
}

test('the page shows the program as it is', () => {
  assert.ok(page.includes(`\`\`\`cpp\n${read('engine/examples/tutorial/game.cpp')}\`\`\``));
});

test('the path that embeds the engine prints what the page shows', () =>
  follow('A', 'ln -s "$(dirname "$(command -v partylog)")/tests/tutorial" game'));

test('the path through the server prints what the page shows', () => follow('B'));
