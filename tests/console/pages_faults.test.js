// The pages in Chromium while requests fail or hang, and while the log changes.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const path = require('node:path');
const {eventually} = require('../server/clients');
const {run, scratch} = require('../server/servers');
const {drag, settled, shows, visit} = require('./browser');
const {Console, apply, damage, demoLog, logNamed, withConsole} = require('./consoles');
const {sharedConsole} = require('./shared_console');

const evening = demoLog();
const shared = sharedConsole([evening]);

/** Longer than the pages wait between polls, and than they wait before they call an answer late. */
const [poll, patience] = [2000, 5000];
const refuse = route => route.abort();
const hang = () => {};
/** Time still passes, and `page.clock` can skip it. The requests that match go to `handler`. */
const withFault = (pattern, handler) => ({
  prepare: async page => {
    await page.clock.install();
    if (pattern) await page.route(pattern, handler);
  },
});
/** Skips from poll to poll until the text is shown. */
const showsAfterPolls = (page, text) =>
  eventually(async () => {
    await page.clock.fastForward(poll);
    return page.getByText(text).first().isVisible();
  }, text);

const saysNothingHappened = /nobody|no player|no trouble|no outcome|no name|nothing|\b0 /i;
const views = {
  'player=bob': ['Why', 'Timeline', 'History', 'Teammates'],
  'party=533': ['Timeline', 'Commits'],
  'from=2026-03-01T21:00:00Z&to=2026-03-01T21:45:00Z': [
    'Removals and refusals',
    'Who was hit',
    'Spikes',
  ],
};

test('a panel whose request has failed says so, and never that nothing happened', async () => {
  const question = /\/api\/evening\/(?!players)/;
  for (const [handler, message] of [
    [refuse, 'the console does not answer'],
    // As a proxy may, whose user has been signed out.
    [
      route => route.fulfill({status: 200, contentType: 'text/html', body: ''}),
      'something other than the console',
    ],
  ]) {
    await visit(shared, '', async (page, panel) => {
      await page.route(question, handler);
      for (const [query, names] of Object.entries(views)) {
        await page.goto(`http://${shared.address}/?log=evening&${query}`);
        for (const name of names) await shows(panel(name).getByRole('alert'), message);
        assert.doesNotMatch(await page.locator('main').textContent(), saysNothingHappened);
        assert.equal(await page.locator('.live').count(), 0);
      }
    });
  }
});

test('a failed search for the player, or a failed fork, is told of', () =>
  visit(shared, '', async (page, panel) => {
    await page.route(/\/replay\?/, refuse);
    await page.goto(`http://${shared.address}/?log=evening&player=bob&view=what-if&set=max_size=3`);
    await shows(panel('Both stories').getByRole('alert'), 'the console does not answer');
    await page.route(/\/players\?/, refuse);
    await page.getByRole('link', {name: 'Story', exact: true}).click();
    await shows(page.getByRole('alert'), 'the console does not answer');
    assert.doesNotMatch(await page.locator('main').textContent(), saysNothingHappened);
  }));

test('a list fails as a whole if a later page of it does', () =>
  visit(
    shared,
    '?log=evening&player=bob',
    async (_, panel) => {
      await shows(panel('History').getByRole('alert'), 'the console does not answer');
      assert.equal(await panel('History').getByRole('row').count(), 0);
    },
    withFault(/history\?/, route => {
      const url = route.request().url();
      return url.includes('cursor')
        ? route.abort()
        : route.continue({url: url.replace('limit=10000', 'limit=5')});
    }),
  ));

test('a page or a panel that is kept waiting says so, and that what it shows is old', () =>
  visit(
    shared,
    '?log=evening&player=bob',
    async (page, panel) => {
      await settled(page);
      let held;
      await page.route(/history\?/, route => (held = route));
      await page.getByLabel('Only refusals').check();
      await page.clock.fastForward(patience);
      await shows(
        panel('History').getByRole('alert'),
        /Still waiting.*What is below is out of date/,
      );
      await (await eventually(() => held)).continue();
      await shows(panel('History'), '2 commits');
      assert.equal(await page.getByRole('alert').count(), 0);

      await page.route(/\/api/, hang);
      await page.getByRole('link', {name: 'Overview'}).click();
      await page.clock.fastForward(patience);
      await shows(page.getByRole('alert'), 'Still waiting');
    },
    withFault(),
  ));

test('the overview stops following while the console hangs, and then goes on', () =>
  withConsole([evening], running =>
    visit(
      running,
      '?log=evening',
      async page => {
        await settled(page);
        await shows(page, 'Following the log');
        running.process.kill('SIGSTOP');
        try {
          await showsAfterPolls(page, 'Not following: the console has not answered');
          assert.equal(await page.locator('.live').count(), 0);
        } finally {
          running.process.kill('SIGCONT');
        }
        await showsAfterPolls(page, 'Following the log');
      },
      withFault(),
    ),
  ));

test('the overview is not following while its chart fails or hangs, and recovers by itself', async () => {
  for (const handler of [refuse, hang]) {
    await visit(
      shared,
      '?log=evening',
      async (page, panel) => {
        await showsAfterPolls(page, 'Not following: the chart is not up to date');
        await page.unroute(/interval=/);
        await showsAfterPolls(page, 'Following the log');
        await panel('Removals and refusals').getByRole('link', {name: 'party_full'}).waitFor();
      },
      withFault(/interval=/, handler),
    );
  }
});

test('a slow answer is not given up because the log has grown', async () => {
  const log = logNamed('growing', 'casual');
  apply(log, [{at: '20:00:01', do: 'leave', actor: 'ann'}]);
  const held = [];
  await withConsole([log], running =>
    visit(
      running,
      '?log=growing&from=2026-03-01T20:00:00Z&to=2026-03-02T00:00:00Z',
      async (page, panel) => {
        await eventually(() => held.length > 0);
        apply(log, [{at: '20:00:02', do: 'leave', actor: 'bob'}]);
        await showsAfterPolls(page, '#3, at');
        assert.equal(held.length, 1);
        await held[0].continue();
        await shows(panel('Who was hit'), '2 players');
      },
      withFault(/by=player/, route => held.push(route)),
    ),
  );
});

test('the overview follows a log that grows, and shows who was hit by a spike', async () => {
  const log = logNamed('outage', 'casual');
  await withConsole([log], running =>
    visit(
      running,
      '?log=outage&from=2026-03-01T20:00:00Z&to=2026-03-02T00:00:00Z',
      async (page, panel) => {
        await shows(panel('Who was hit'), 'No player was removed or refused');
        const chart = panel('Removals and refusals');
        await shows(chart, 'Nobody was removed or refused');
        run(['simulate', log, '--players=200', '--commands=8000']);
        apply(log, [
          {at: '20:10:00', do: 'resume'},
          {at: '20:15:00', do: 'tick'},
        ]);
        await shows(page, 'at 2026-03-01 20:11:00');
        await chart.getByRole('link', {name: 'Left:expired'}).waitFor();
        await panel('Who was hit').getByRole('table').waitFor();
        await drag(page, chart.locator('.track').nth(2), 0.9, 1);
        await page.waitForURL(/from=2026-03-01T20:(09|10)/);
        await settled(page);
        await shows(panel('Who was hit'), /^1\d\d players$/);

        await page.getByRole('link', {name: 'All', exact: true}).click();
        await panel('Spikes')
          .getByRole('link', {name: /20:11:00/})
          .click();
        await panel('Who was hit').getByRole('button', {name: 'Left:expired ×'}).waitFor();
        await panel('Who was hit')
          .getByRole('link', {name: /^player/})
          .first()
          .click();
        await shows(panel('Why'), 'the host restarted at 20:10:00');
      },
    ),
  );
});

test('a log that is pruned or damaged meanwhile says so, and shows what is left', async () => {
  const log = path.join(scratch(), 'copy');
  run(['backup', evening, log]);
  await withConsole([log], running =>
    visit(running, '?log=copy&party=533&position=31315', async (page, panel) => {
      await shows(panel('Stepper'), 'Step 12 of 13');
      run(['prune', log, '--before=2026-03-01T21:39Z']);
      await panel('Timeline').getByRole('link', {name: 'bob', exact: false}).first().click();
      await shows(panel('Why'), 'The log has been pruned, and begins at 2026-03-01 21:39:00');
      await panel('Timeline').getByLabel('bob was in party 533 until 21:40:02').waitFor();

      damage(log, 0.9);
      await page.goBack();
      await shows(panel('Commits').getByRole('alert'), /the log is damaged at position \d+/);
      await shows(panel('Commits'), 'bob lost their seat');
    }),
  );
});

test('damage never reads as if nothing happened', async () => {
  const log = path.join(scratch(), 'copy');
  run(['backup', evening, log]);
  damage(log);
  await withConsole([log], running =>
    visit(
      running,
      '?log=copy&from=2026-03-01T21:00:00Z&to=2026-03-01T21:45:00Z&event=Banned',
      async (page, panel) => {
        for (const name of ['Removals and refusals', 'Who was hit', 'Spikes'])
          await shows(panel(name).getByRole('alert'), 'This stops short');
        assert.doesNotMatch(
          await page.locator('main .columns').textContent(),
          /nobody|no player|no trouble/i,
        );
        assert.equal(await page.locator('.live').count(), 0);
        await page.goto(
          `http://${running.address}/?log=copy&player=player7&view=what-if&set=code_cooldown=1h`,
        );
        await shows(panel('Both stories'), 'No outcome differs before the damage.');
      },
    ),
  );
});

test('what if on a pruned log says that it cannot begin earlier', async () => {
  const log = path.join(scratch(), 'copy');
  run(['backup', evening, log]);
  run(['prune', log, '--before=2026-03-01T21:39Z']);
  await withConsole([log], running =>
    visit(running, '?log=copy&player=erin&view=what-if&set=offline_grace=5m', async (_, panel) => {
      await shows(
        panel('Both stories'),
        'No outcome differs if the change takes effect at 2026-03-01 21:39:00.',
      );
      await shows(panel('Both stories'), 'The log has been pruned');
    }),
  );
});

test('a console that has stopped is told of, and the page can try again', async () => {
  const first = await Console.start([evening]);
  await visit(first, '?log=evening&player=bob', async (page, panel) => {
    await settled(page);
    await first.stop();
    await page.getByLabel('Only refusals').check();
    await shows(panel('History').getByRole('alert'), 'the console does not answer');
    await withConsole([evening, `--listen=${first.address}`], async () => {
      await page.getByRole('button', {name: 'Try again'}).click();
      await shows(panel('History'), 'party_full');
    });
  });
});
