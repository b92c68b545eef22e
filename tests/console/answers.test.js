// The API's answers against the command line's, on a directory or on PostgreSQL.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {Database} = require('../server/clusters');
const {partylog, run} = require('../server/servers');
const {demoLog, realmOf, withConsole} = require('./consoles');

const evening =
  process.env.PARTYLOG_CONSOLE_LOGS === 'postgres'
    ? realmOf(demoLog(), new Database())
    : [demoLog()];

/** All the pages of an answer. */
async function pagesOf(running, target) {
  const pages = [];
  for (let next = target; next;) {
    const answer = await running.get(next);
    pages.push(answer.text);
    const query = answer.headers.link?.match(/^<(.*)>; rel="next"$/)[1];
    next = query && target.split('?')[0] + query;
  }
  return pages;
}

test('each answer is what its subcommand prints with --json', () =>
  withConsole(evening, async running => {
    for (const [subcommand, query, words] of [
      ['why', 'player=bob&around=21:40&tz=Asia/Seoul'],
      ['why', 'player=bob&share'],
      ['why', 'player=nobody'],
      ['history', 'party=533&sentences&states'],
      ['history', 'player=bob&since=2026-03-01+21:35&tz=UTC'],
      ['timeline', 'player=bob'],
      ['teammates', 'player=bob'],
      ['show', 'party=533&position=30195'],
      ['stats', 'unusual'],
      ['stats', 'by=player&top=3'],
      ['rules', ''],
      ['verify', ''],
      ['replay', 'fork&set=offline_grace=5m&set=max_size=3&party=533'],
      ['extract', 'player=bob'],
      ['report', 'player=bob&share'],
      ['players', 'text=XXbobXX', ['XXbobXX']],
      ['diff', 'from=30194&to=30195', ['30194', '30195']],
    ]) {
      const flags = [...new URLSearchParams(query)].map(
        ([name, value]) => `--${name}${value && `=${value}`}`,
      );
      const ran = partylog([subcommand, ...evening, ...(words ?? flags), '--json']);
      const answer = await running.get(`/api/evening/${subcommand}?${query}`);
      assert.deepEqual([answer.status, ran.status], [200, 0], answer.text);
      assert.equal(answer.text, ran.stdout);
      assert.deepEqual(answer.notes, ran.stderr.split('\n').filter(Boolean));
    }
    assert.deepEqual((await running.get('/api')).body.logs, ['evening']);
    assert.equal((await running.get('/api/evening')).body.first, 1);
  }));

test('the pages of a long answer add up to it', () =>
  withConsole(evening, async running => {
    for (const [query, flags, count] of [
      ['history?positions=100..2600', ['--positions=100..2600'], 3],
      ['history?party=533&after=23661&limit=5', ['--party=533', '--after=23661'], 3],
      ['history?player=bob&share&limit=4', ['--player=bob', '--share'], 3],
      ['why?player=bob&limit=1', ['--player=bob'], 2],
    ]) {
      const pages = await pagesOf(running, `/api/evening/${query}`);
      assert.equal(pages.join(''), run([query.split('?')[0], ...evening, ...flags, '--json']));
      assert.ok(pages.length >= count && pages.at(-1) !== '', query);
    }
  }));
