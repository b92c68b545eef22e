const {after, before} = require('node:test');
const {Database} = require('../server/clusters');
const {Server, run, withClockShifted} = require('../server/servers');
const {Console, realmOf} = require('./consoles');

/** Serves a directory's log from the time at which it ends. Its players keep their seats meanwhile. */
function serveOn(log) {
  const {position} = JSON.parse(run(['replay', ...log, '--json']));
  const {at} = JSON.parse(run(['history', ...log, `--positions=${position}`, '--json']));
  const input = JSON.stringify({at, do: 'set_rules', rules: {reconnect_grace: '1h'}});
  run(['apply', ...log], {input});
  return Server.start(log, [], {
    env: withClockShifted(Math.ceil((Date.parse(at) - Date.now()) / 1000)),
  });
}

/**
 * A console for all the tests of a file, on logs that they only read. If PARTYLOG_CONSOLE_LOGS is
 * `postgres`, it reads copies of them in PostgreSQL. If it is `served`, a `serve` is writing each.
 * They cannot be combined, since a realm's writer takes its time from the database.
 */
function sharedConsole(logs) {
  const shared = {};
  let running = [];
  before(async () => {
    let words = logs;
    if (process.env.PARTYLOG_CONSOLE_LOGS === 'postgres') {
      const database = new Database();
      words = [database.url, ...logs.map(log => realmOf(log, database)[1])];
    } else if (process.env.PARTYLOG_CONSOLE_LOGS === 'served') {
      running = await Promise.all(logs.map(log => serveOn([log])));
    }
    const started = await Console.start(words);
    running.push(started);
    Object.assign(shared, {address: started.address, get: target => started.get(target)});
  });
  after(() => Promise.all(running.map(each => each.stop())));
  return shared;
}

module.exports = {sharedConsole};
