// The admin side: keys with scopes, the feed, the questions, and gates of the policy service.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const {test} = require('node:test');
const {withConsole} = require('../console/consoles');
const {Feed, bearer, keyOf, keysFile} = require('./backends');
const {assertProblem, eventually, keys} = require('./clients');
const {withPolicyService} = require('./policies');
const {Server, assertNoStart, newLog, run, serving} = require('./servers');

const rules = {require_connection: false};
const upTo = (last, first = 1) => Array.from({length: last - first + 1}, (_, at) => first + at);
const asAdmin = (server, method, target, body) =>
  server.request(method, `/v1/admin/${target}`, body, bearer(keys.PARTYLOG_ADMIN_KEY));
const done = (server, ...request) =>
  eventually(async () => (await asAdmin(server, ...request)).body.done);

test('a key does what its scopes allow, and signs its commits', () => {
  const scopes = {viewer: 'read', matchmaker: 'matchmaking', desk: 'read,Support', root: 'admin'};
  const env = {...keys, PARTYLOG_ADMIN_KEY: ''};
  return serving(
    'lobby',
    {rules, env, flags: [`--admin-keys=${keysFile(scopes)}`]},
    async server => {
      await server.apply('ann', {do: 'create'});
      const apply = line => ['POST', '/v1/admin/apply', line];
      for (const [request, ...allowed] of [
        [apply({ask: 'party_of', player: 'ann'}), 'viewer', 'matchmaker', 'desk'],
        [apply({ask: 'ticket', player: 'ann'}), 'matchmaker'],
        [apply({do: 'END_MATCH', match: 'm', ask: null}), 'matchmaker'],
        [apply({do: 'force_promote', target: 'ann', note: 'n', origin: 'dana'}), 'desk'],
        [apply({do: 'erase', players: ['x']})],
        [apply({do: 'kick', actor: 'ann', target: 'x'})],
        [['POST', '/v1/admin/erase', {players: ['y']}]],
        [['POST', '/v1/admin/prune', {before: '2001-01-01T00:00:00Z', dry_run: true}]],
        [['GET', '/v1/admin/erasures/1', '']],
        [['GET', '/v1/admin/read/rules', ''], 'viewer', 'desk'],
        [['HEAD', '/v1/admin/feed', ''], 'viewer', 'desk'],
        [['GET', '/metrics', ''], 'viewer', 'desk'],
      ]) {
        const passed = [];
        for (const name of [...Object.keys(scopes), 'stranger']) {
          server.openapi = request[0] === 'HEAD' ? undefined : require('./openapi');
          const {status} = await server.request(...request, bearer(keyOf(name)));
          if (status !== 401 && status !== 403) passed.push(name);
        }
        assert.deepEqual(passed, [...allowed, 'root'], JSON.stringify(request));
      }
      const twice = apply('{"do":"end_match","do":"tick"}');
      assertProblem(await server.request(...twice, bearer(keyOf('matchmaker'))), 400, 'invalid');
      const refused = await server.request(...apply({do: 'tick'}), bearer(keyOf('desk')));
      assertProblem(refused, 403, 'forbidden', /scope admin, which the key desk lacks/);
      const origins = run(['history', ...server.log, '--json']).match(/(?<="origin":")[^"]*/g);
      assert.deepEqual([...new Set(origins)], ['matchmaker', 'root', 'desk: dana', 'root: dana']);
    },
  )();
});

test('keys are replaced without a restart, and a bad file changes nothing', () => {
  const file = keysFile({old: 'read'});
  return serving('lobby', {flags: [`--admin-keys=${file}`]}, async server => {
    const works = async name =>
      (await server.request('GET', '/v1/admin/read', '', bearer(keyOf(name)))).status === 200;
    const feed = await new Feed('', keyOf('old')).connect(server);
    fs.writeFileSync(file, `${keyOf('new')} read new`);
    server.process.kill('SIGHUP');
    await eventually(() => /The old keys stay in use. --admin-keys: line 1/.test(server.stderr));
    assert.doesNotMatch(server.stderr, /the-key-of/);
    assert.ok(await works('old'));
    fs.writeFileSync(
      file,
      `\ufeff# as Notepad saves it\r\n\r\nnew\tread, support  ${keyOf('new')} # 2027\r\n`,
    );
    server.process.kill('SIGHUP');
    await feed.closed;
    assert.deepEqual([await works('old'), await works('new')], [false, true]);
  })();
});

test('a file of keys that is not safe stops the server', () => {
  const file = keysFile({});
  for (const [text, cause] of [
    ['a read short', /line 1: the key is shorter than 32/],
    [`\na write ${keyOf('a')}`, /line 2: each scope is one of read, matchmaking/],
    [`a ${keyOf('a')}`, /a name, its scopes and a key/],
    [`matcher read ${keyOf('a')}`, /engine's own origin/],
    [`a read ${keyOf('a')}\nb admin ${keyOf('a')}`, /line 2: the key is also on another/],
    [`a read ${keys.PARTYLOG_API_KEY}`, /in the environment/],
    [`a read ${keys.PARTYLOG_ADMIN_KEY}`, /in the environment/],
  ]) {
    fs.writeFileSync(file, text);
    assertNoStart([`--admin-keys=${file}`], cause);
  }
  assertNoStart([`--admin-keys=${file}.absent`], /--admin-keys: .*No such file/);
});

test('the feed has no gap and no repeat, across a crash and an erasure', async () => {
  const log = newLog('lobby', rules);
  let server = await Server.start(log);
  const first = (await server.apply('ann', {do: 'create'})).position;
  const [all, created] = await Promise.all(
    ['?after=0', `?event=Created&after=${first}`].map(query => new Feed(query).connect(server)),
  );
  await server.apply('bob', {do: 'create', data: {line: 'a\n\nid: 0\u2028'}});
  await server.kill();
  await Promise.all([all.closed, created.closed]);

  server = await Server.start(log);
  await server.apply('cy', {do: 'create'});
  await Promise.all([all, created].map(feed => feed.connect(server)));
  const {position} = (await asAdmin(server, 'POST', 'erase', {players: ['bob']})).body;
  await done(server, 'GET', `erasures/${position}`);
  const last = (await server.apply('di', {do: 'create'})).position;
  assert.deepEqual(await all.through(last), upTo(last));
  assert.equal((await created.through(last)).length, 3);
  assert.deepEqual(
    all.commits.at(-1),
    JSON.parse(run(['history', ...log, '--json', `--positions=${last}`])),
  );
  await server.stop();
  await all.closed;
  assert.deepEqual([...all.errors, ...created.errors], []);
});

test('the feed refuses a cursor whose commit a restore has replaced', async () => {
  const log = newLog('lobby', rules);
  const copy = [`${log[0]}.copy`];
  run(['backup', ...log, ...copy]);
  const original = await Server.start(log);
  const feed = await new Feed('?after=0').connect(original);
  await feed.through((await original.apply('ann', {do: 'create'})).position);
  await original.stop();
  await feed.closed;

  const restored = await Server.start(copy);
  for (const player of ['bob', 'cy', 'di']) await restored.apply(player, {do: 'create'});
  const headers = {...bearer(keys.PARTYLOG_ADMIN_KEY), 'Last-Event-ID': feed.lastId};
  const answer = await restored.request('GET', '/v1/admin/feed', '', headers);
  assertProblem(answer, 400, 'invalid', /restore/);
  await restored.stop();
});

test(
  'the feed says why it cannot begin, also past a prune',
  serving('lobby', {rules}, async server => {
    const feed = (query, id) =>
      server.request('GET', `/v1/admin/feed?${query}`, '', {
        ...bearer(keys.PARTYLOG_ADMIN_KEY),
        ...(id && {'Last-Event-ID': id}),
      });
    assertProblem(await feed('event=Craeted'), 400, 'invalid', /Created/);
    assertProblem(await feed('event=Left&event=Joined'), 400, 'invalid', /one value/);
    assertProblem(await feed('since=0'), 400, 'invalid', /'event' and 'after'/);
    assertProblem(await feed('after=99'), 400, 'invalid', /99/);
    assertProblem(await feed('after=0', `${'0'.repeat(32)}:1`), 400, 'invalid', /another log/);
    await server.apply('ann', {do: 'create'});
    await done(server, 'POST', 'prune', {before: new Date(Date.now() + 60_000).toISOString()});
    assertProblem(await feed('after=0'), 410, 'pruned', /from 1 to \d+ have been pruned/);
  }),
);

test(
  'a feed that is not read holds up no command, and loses nothing',
  serving('lobby', {rules}, async server => {
    const feed = await new Feed('?after=0').connect(server);
    feed.response.pause();
    let {position} = await server.apply('ann', {do: 'create'});
    // More than the kernel buffers for a socket.
    for (let round = 0; round < 200; ++round) {
      const data = Object.fromEntries(upTo(32).map(key => [key, `${round}`.padEnd(1000, '.')]));
      ({position} = await server.admin({do: 'set_data', actor: 'ann', data}));
    }
    feed.response.resume();
    assert.deepEqual(await feed.through(position), upTo(position));
  }),
);

test(
  'the questions are those of the command line, also through a console',
  serving('lobby', {rules}, async server => {
    for (const player of ['ann', 'bob']) await server.apply(player, {do: 'create'});
    await server.apply('bob', {do: 'kick', target: 'ann'});
    const env = {PARTYLOG_ADMIN_KEY: keys.PARTYLOG_ADMIN_KEY};
    const check = async remote => {
      const get = target => remote.get(`/api/${server.address}${target}`);
      for (const [name, ...flags] of [['show'], ['rules'], ['why', 'player=bob']]) {
        const words = [
          name,
          ...server.log,
          '--json',
          '--tz=UTC',
          ...flags.map(flag => `--${flag}`),
        ];
        const target = `/${name}?${flags.join('&')}`;
        assert.equal((await asAdmin(server, 'GET', `read${target}`)).text, run(words));
        assert.equal((await get(target)).text, run(words));
      }
      assert.equal((await get('')).body.first, 1);
      assert.match((await get('/history?limit=1')).headers.link, /limit=1&cursor=/);
      assert.match((await get('/why?player=nobody')).notes.join(), /never names/);
      for (const target of ['/why?playr=x', '/..%2Ffeed'])
        assertProblem(await get(target), 400, 'invalid');
    };
    await withConsole([`http://${server.address}/`], check, env);
    await withConsole(
      [`http://${server.address}`],
      async remote =>
        assertProblem(await remote.get(`/api/${server.address}`), 503, 'unavailable', /key/),
      {PARTYLOG_ADMIN_KEY: keyOf('stranger')},
    );
  }),
);

test('the policy gates the commands that it is named for, in its own words', () => {
  const asked = [];
  const answer = (question, request, response) => {
    asked.push(question);
    if (request.headers.authorization !== `Bearer ${keyOf('policy')}`) response.statusCode = 401;
    if (question.players.includes('broken')) response.statusCode = 500;
    const isCreate = question.command.do === 'create';
    if (question.players.includes('muted') && !isCreate && question.pairs.length === 0)
      return {forbidden: true, message: 'Not until Monday.'};
    return {pairs: question.pairs.map(() => ({}))};
  };
  const play = async server => {
    const [ann, muted, broken] = await Promise.all(
      ['ann', 'muted', 'broken'].map(player => server.lines(player)),
    );
    await ann.send({do: 'create', access: 'open', data: {map: 'docks'}});
    assert.deepEqual([asked[0].command.data, asked[0].players], [{map: 'docks'}, ['ann']]);
    await muted.send({do: 'enter', party: 1});
    for (const [lines, line] of [
      [muted, {say: 'spam'}],
      [ann, {do: 'queue', settings: {min_count: 4}}],
    ]) {
      const {reason, message} = await lines.send(line);
      assert.deepEqual([reason, message], ['forbidden', 'Not until Monday.']);
    }
    assert.equal((await ann.send({say: 'hello'})).ok, true);
    assert.equal((await muted.next('message')).message, 'hello');
    assert.deepEqual(asked.at(-1).command, {say: 'hello', actor: 'ann'});
    assert.ok(ann.received.every(({type}) => type !== 'message'));

    const before = asked.length;
    assert.equal((await ann.send({do: 'create'})).reason, 'already_in_party');
    assert.equal((await muted.send({do: 'set_member_data', data: {a: 'b'}})).ok, true);
    assert.equal(asked.length, before);
    for (const line of [{do: 'create'}, {do: 'queue_solo', settings: {min_count: 4}}])
      assert.equal((await broken.send(line)).reason, 'forbidden');
    assert.match(run(['why', ...server.log, '--player=broken']), /policy service failed/);
  };
  const gates = ['create', 'queue', 'say'].map(command => `--policy-for=${command}`);
  const env = {...keys, PARTYLOG_POLICY_KEY: keyOf('policy')};
  assertNoStart(gates, /needs a --policy-url/);
  return withPolicyService(answer, flag =>
    serving('lobby', {env, flags: [flag, '--policy-timeout=30s', ...gates]}, play)(),
  );
});

test('a gate on data or settings also holds for the other commands that carry them', () =>
  withPolicyService(
    ({pairs}) => ({forbidden: true, pairs: pairs.map(() => ({}))}),
    async flag => {
      const lines = {
        set_data: [
          {do: 'create', data: {title: 'rude'}},
          {do: 'quick_join', tags: {t: 'rude'}},
        ],
        set_settings: ['create', 'queue_solo'].map(name => ({do: name, settings: {min_count: 4}})),
      };
      for (const [gate, others] of Object.entries(lines)) {
        await serving('lobby', {rules, flags: [flag, `--policy-for=${gate}`]}, async server => {
          for (const line of others)
            assert.equal((await server.apply('ann', line)).reason, 'forbidden');
        })();
      }
    },
  ));

test("a disconnect from the backend closes all the player's sockets", () =>
  serving('lobby', {}, async server => {
    const sockets = [await server.lines('ann'), await server.events('ann')];
    await sockets[0].send({do: 'create'});
    assert.equal((await server.admin({do: 'disconnect', actor: 'ann'})).ok, true);
    await Promise.all(sockets.map(({closed}) => closed));
    const {party} = await server.admin({ask: 'party_of', player: 'ann'});
    assert.equal(party.members[0].online, false);
  })());

test('the policy service hides parties from find and quick_join, or fails them', () => {
  const questions = [];
  let isDown = false;
  const blocks = question => {
    questions.push(question);
    const isBlock = ({from, to}) => from.startsWith('foe') && to === 'eve';
    return isDown ? {pears: []} : {pairs: question.pairs.map(pair => ({veto: isBlock(pair)}))};
  };
  return withPolicyService(blocks, flag =>
    serving('lobby', {rules, flags: [flag]}, async server => {
      const create = {do: 'create', access: 'open', listed: true};
      for (const actor of [...upTo(12).map(at => `foe${at}`), 'ann', 'bob', 'cy'])
        await server.admin({...create, actor});
      await server.admin({do: 'enter', actor: 'foe0', player: 'ann'});
      const leaders = async (player, limit) =>
        (await server.apply(player, {ask: 'find', limit})).parties.map(({leader}) => leader);
      assert.deepEqual(await leaders('di', 1), ['foe1']);
      assert.deepEqual(
        questions.map(({command}) => command),
        [{ask: 'find', actor: 'di'}],
      );
      assert.deepEqual(await leaders('eve', 1), ['bob']);
      assert.deepEqual(await leaders('eve', 20), ['bob', 'cy']);
      assert.equal((await server.apply('eve', {do: 'quick_join'})).party.leader, 'bob');

      isDown = true;
      assertProblem(await server.as('di')('POST /v1/apply', {ask: 'find'}), 503, 'unavailable');
      assert.equal((await server.apply('di', {do: 'quick_join'})).reason, 'forbidden');
    })(),
  );
});

test('a crowd that sends quick_join at once fills its parties, though the policy is asked', () =>
  withPolicyService(
    ({pairs}) => ({pairs: pairs.map(() => ({}))}),
    flag =>
      serving('lobby', {flags: [flag]}, async server => {
        const crowd = await Promise.all(upTo(80).map(at => server.lines(`player${at}`)));
        const answers = await Promise.all(crowd.map(player => player.send({do: 'quick_join'})));
        const parties = new Set(answers.map(({party}) => party.id));
        assert.ok(parties.size <= 25, `80 players are in ${parties.size} parties of four`);
      })(),
  ));
