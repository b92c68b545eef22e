// The three clients, each as a process that takes and answers lines of JSON. run.sh builds them.

const path = require('node:path');
const readline = require('node:readline');
const {launch} = require('../support/processes');

const built = process.env.PARTYLOG_DRIVERS;

const drivers = {
  TypeScript: [
    'node',
    '--expose-gc',
    '--min-semi-space-size=512',
    '--max-semi-space-size=512',
    path.join(built, 'js/driver.mjs'),
  ],
  'C#': ['dotnet', path.join(built, 'csharp/out/Driver.dll')],
  'C++': [path.join(built, 'cpp/build/driver')],
};

/** Returns a function that sends the driver an `op`, and gives its reply. */
function startDriver(context, language) {
  const [program, ...words] = drivers[language];
  const child = launch(program, words);
  child.stderr.pipe(process.stderr);
  context.after(() => child.kill());
  const waiting = [];
  readline.createInterface(child.stdout).on('line', line => {
    const {id, reply} = JSON.parse(line);
    waiting[id].resolve(reply);
  });
  child.on('close', status =>
    waiting.forEach(({reject}) => reject(new Error(`the driver ended with ${status}`))),
  );
  return (op, fields = {}) =>
    new Promise((resolve, reject) => {
      child.stdin.write(
        `${JSON.stringify({id: waiting.push({resolve, reject}) - 1, op, ...fields})}\n`,
      );
    });
}

module.exports = {built, languages: Object.keys(drivers), startDriver};
