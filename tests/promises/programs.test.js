// A program that was written against the first release keeps working.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const {test} = require('node:test');
const {run, scratch} = require('../server/servers');
const {assertWithin, first, linesOf, shell, sources} = require('./first_release');

test('the two programs are of different releases', () => {
  assert.match(run(['--version'], first), /log format 1/);
  assert.doesNotMatch(run(['--version']), /log format 1/);
});

test('its examples find this release as 0.1, and pass', () => {
  const output = shell(`
    cmake --install "$build/release" --prefix prefix
    cmake -S "$sources/engine/examples" -B game -G Ninja -DCMAKE_PREFIX_PATH="$PWD/prefix"
    cmake --build game
    ctest --test-dir game --output-on-failure`);
  assert.match(output, /100% tests passed.* out of 5/);
});

test('its C program runs with this library, without being linked again', () => {
  const output = shell(`
    cc -I"$sources/engine/include" "$sources/engine/examples/party.c" -L"$binaries/engine" -lpartylog
    LD_LIBRARY_PATH=$build/release/engine ./a.out`);
  assert.match(output, /same party: 1/);
});

test('every subcommand still has every flag', () => {
  const subcommands = run(['--help'], first).match(/(?<=^ {2})[a-z]+/gm);
  assert.ok(subcommands.length > 15);
  for (const subcommand of subcommands) {
    const flagsOf = options =>
      run([subcommand, '--help'], options).match(/(?<=^ {2}|,)--?[\w-]+/gm);
    const now = flagsOf();
    assert.deepEqual(
      flagsOf(first).filter(flag => !now.includes(flag)),
      [],
      subcommand,
    );
  }
});

test("its manual's commands run", () => {
  let commands = 0;
  for (const page of ['README.md', 'docs/incidents.md', 'docs/cli.md', 'docs/rules.md']) {
    const text = fs.readFileSync(path.join(sources, page), 'utf8');
    const cwd = scratch();
    for (const [, command] of text.matchAll(
      /^(?:\$ )?(partylog .*<<'END'\n[^]*?^END|partylog .*)$/gm,
    )) {
      if (!/^partylog [a-z]+ (evening|outage|ladder|parties|squads|others)\b/.test(command))
        continue;
      shell(command, {cwd});
      ++commands;
    }
  }
  assert.ok(commands > 20, `${commands}`);
});

test('its subcommands print the same JSON about one of its logs', () => {
  const log = path.join(scratch(), 'evening');
  run(['demo', log], first);
  // Corrected results.
  const newLines = {
    'history --party 533': ({ok}) => !ok,
    'history --refused': ({command}) => command.do === 'count_refusals',
  };
  for (const line of [
    'show',
    'show --player bob --at 21:39',
    'history',
    'history --player bob',
    'history --party 533',
    'history --refused',
    'why --player bob --around 21:40',
    'diff 21:00:00.000 21:40:00.000',
    'stats',
    'rules',
    'replay',
    'verify',
  ]) {
    const [subcommand, ...flags] = line.split(' ');
    const words = [subcommand, log, ...flags, '--json', '--tz=UTC'];
    // Sentences may be reworded.
    const old = linesOf(run(words, first)).map(({text, ...rest}) => rest);
    const now = linesOf(run(words)).filter(each => !newLines[line]?.(each));
    assertWithin(old, now, line);
  }
});

for (const name of ['routes', 'rpc', 'guards', 'lifecycle', 'cluster', 'failover']) {
  test(`its ${name} tests pass, but for the corrected results`, () => {
    const env = {name, here: __dirname};
    shell(
      `cp -r "$sources"/{tests,docs} .
      patch -p1 <"$here/corrections.patch"
      timeout 300 node --require "$here/allow_new_fields.js" "tests/server/$name.test.js"`,
      {env},
    );
  });
}
