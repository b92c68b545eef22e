// usage: console.js ROUNDS
//
// The requests that the console's pages make, against `partylog why` for the same player and window.

const {execFileSync} = require('node:child_process');
const {Console, logNamed} = require('../console/consoles');
const {record} = require('./load');

const [players, commands] = [20_000, 10_000_000];
// As in the pages.
const [longestPage, stepsAtOnce] = [10_000, 10];
const mostSteps = 100;
const minute = 60_000;

const partylog = words => execFileSync('partylog', words, {maxBuffer: 1 << 30});
const mean = values => Math.round(values.reduce((sum, value) => sum + value) / values.length);

async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function main(rounds) {
  const log = logNamed('log', 'lobby');
  partylog(['simulate', log, `--players=${players}`, `--commands=${commands}`]);
  const running = await Console.start([log]);
  const ask = async (subcommand, flags) => {
    const answer = await running.get(`/api/log/${subcommand}?${new URLSearchParams(flags)}`);
    if (answer.status !== 200) throw new Error(answer.text);
    return answer.lines();
  };
  const {first_at, last_at} = (await running.get('/api/log')).body;
  const [first, last] = [Date.parse(first_at), Date.parse(last_at)];

  const playerPage = async flags => {
    await Promise.all([running.get('/api/log'), ask('players', {text: flags.player})]);
    const whole = {...flags, limit: longestPage};
    const [[timeline]] = await Promise.all([
      ask('timeline', flags),
      ask('why', whole),
      ask('history', {...whole, sentences: ''}),
      ask('teammates', whole),
    ]);
    return timeline;
  };
  /** The mean time of a step if a key is held down, so that no fetch is hidden by a pause. */
  const step = async party => {
    const commits = (await ask('history', {party, sentences: ''})).slice(0, mostSteps);
    const all = await milliseconds(async () => {
      for (let index = 0; index < commits.length; index += stepsAtOnce) {
        const batch = commits.slice(index, index + stepsAtOnce);
        await ask('history', {
          party,
          states: '',
          positions: `${batch[0].position}..${batch.at(-1).position}`,
        });
      }
    });
    return all / commits.length;
  };

  for (const [name, length] of [
    ['minute', minute],
    ['ten_minutes', 10 * minute],
    ['whole_log', last - first],
  ]) {
    const [whys, pages, steps] = [[], [], []];
    for (let round = 1; round <= rounds; ++round) {
      const since = first + ((last - first - length) * round) / (rounds + 1);
      const flags = {
        player: `player${Math.floor((players * round) / (rounds + 1))}`,
        since: new Date(since).toISOString(),
        until: new Date(since + length).toISOString(),
      };
      const words = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
      whys.push(await milliseconds(() => partylog(['why', log, ...words])));
      let timeline;
      pages.push(await milliseconds(async () => (timeline = await playerPage(flags))));
      const party = timeline?.lanes[0].spans.find(span => span.party)?.party;
      if (party) steps.push(await step(party));
    }
    record(
      `console_page_${name}`,
      mean(pages) / mean(whys),
      `of why: a mean of ${mean(pages)} ms against ${mean(whys)} ms`,
    );
    record(`console_step_${name}`, mean(steps) / mean(whys), `of why: a mean of ${mean(steps)} ms`);
  }
  await running.stop();
}

main(Number(process.argv[2]));
