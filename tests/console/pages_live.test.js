// The pages in Chromium while `serve` takes players' requests, on each kind of store.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {Database} = require('../server/clusters');
const {Server, gather, newLog} = require('../server/servers');
const {current, settled, shows, visit} = require('./browser');
const {withConsole} = require('./consoles');

const stores = {
  'a directory': () => newLog('coop'),
  PostgreSQL: () => new Database().newLog('coop'),
};

for (const [store, create] of Object.entries(stores)) {
  test(`an incident is followed as it happens, in ${store}`, async () => {
    const server = await Server.start(create());
    await withConsole(server.log, running =>
      visit(running, '', async (page, panel) => {
        await page.getByRole('main').getByRole('link', {name: 'Overview'}).click();
        const chart = panel('Removals and refusals');
        await shows(chart, 'Nobody was removed or refused');

        await Promise.all(['ann', 'bob'].map(player => server.rpc(player)));
        await gather(server, ['ann', 'bob']);
        assert.ok((await server.apply('ann', {do: 'kick', target: 'bob'})).ok);
        const bar = await chart.locator('.column.removal').boundingBox();
        await shows(page, 'Following the log');
        await page.mouse.click(bar.x + bar.width / 2, bar.y + bar.height / 2);
        await panel('Who was hit').getByRole('link', {name: 'bob'}).click();
        await shows(current(panel('Why')), /ann kicked bob|bob was kicked/);
        await shows(panel('Teammates'), 'ann');

        await panel('Why').getByRole('link', {name: 'party 1'}).click();
        await settled(page);
        await page.keyboard.press('End');
        await shows(panel('Stepper').locator('tr.removed'), 'bob');
        await page.getByRole('link', {name: 'What if'}).click();
        await page.getByLabel('Rule', {exact: true}).selectOption('code_ttl');
        await page.getByLabel('New value').fill('1h');
        await page.keyboard.press('Enter');
        await shows(panel('Both stories'), 'No outcome differs.');
      }),
    );
    await server.stop();
  });
}
