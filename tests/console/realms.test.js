const assert = require('node:assert/strict');
const {test} = require('node:test');
const {eventually} = require('../server/clients');
const {Database} = require('../server/clusters');
const {run} = require('../server/servers');
const {withConsole} = require('./consoles');

test('it serves realms, never shows their URL, and outlives a restart of the database', async () => {
  const database = new Database();
  const [first, second] = [database.newLog('casual'), database.newLog('coop')];
  run(['simulate', ...second, '--players=50', '--commands=3000']);
  await withConsole([...first, second[1]], async running => {
    assert.deepEqual((await running.get('/api')).body.logs, ['realm 1', 'realm 2']);
    const players = () => running.get('/api/realm%202/players?text=player1');
    const expected = run(['players', ...second, 'player1', '--json']);
    assert.match(expected, /"log":"realm 2"/);
    assert.equal((await players()).text, expected);

    await database.control('stop');
    const refused = await players();
    assert.equal(refused.status, 503);
    assert.ok(!refused.text.includes(database.url));
    await database.control('start');
    await eventually(async () => (await players()).text === expected);
  });
});
