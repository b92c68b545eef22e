// usage: console.js ROUNDS
//
// The requests that the console's pages make, against the same questions on the command line.

const {execFileSync} = require('node:child_process');
const {Console, logNamed} = require('../console/consoles');
const {record} = require('./load');

const [players, commands] = [100_000, 3_000_000];
// As in the pages.
const [longestPage, stepsAtOnce] = [10_000, 10];
const mostSteps = 100;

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

  const [questions, pages, steps] = [[], [], []];
  for (let sample = 1; sample <= 4 * rounds; ++sample) {
    const player = `player${Math.floor((players * sample) / (4 * rounds + 1))}`;
    const askEach = () => {
      for (const name of ['timeline', 'why', 'history', 'teammates'])
        partylog([name, log, `--player=${player}`]);
    };
    questions.push(await milliseconds(askEach));
    let timeline;
    pages.push(await milliseconds(async () => (timeline = await playerPage({player}))));
    const party = timeline?.lanes[0].spans.find(span => span.party)?.party;
    if (party) steps.push(await step(party));
  }
  record(
    'console_page',
    mean(pages) / mean(questions),
    `of its questions: a mean of ${mean(pages)} ms against ${mean(questions)} ms`,
  );
  record('console_step_ms', mean(steps), 'for each of a party’s first states');
  await running.stop();
}

main(Number(process.argv[2]));
