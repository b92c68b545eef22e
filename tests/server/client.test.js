// The TypeScript client, installed from its package, and its example page in Chromium.

const assert = require('node:assert/strict');
const {execFileSync, spawnSync} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const {before, test} = require('node:test');
const WebSocket = require('ws');
const {launchChromium} = require('../support/chromium');
const {eventually, inSeconds, jwt, tokenOf, tokenWithSecondsLeft} = require('./clients');
const {Server, newLog, run, scratch, serving} = require('./servers');

const project = scratch();
const installed = path.join(project, 'node_modules/partylog-client');
let Client;

before(async () => {
  const built = scratch();
  const name = execFileSync(path.join(__dirname, '../../server/client/build.sh'), [built]);
  const tarball = path.join(built, name.toString().trim());
  execFileSync('npm', ['install', '--offline', '--no-audit', '--prefix', project, tarball]);
  fs.writeFileSync(path.join(project, 'main.mjs'), "export * from 'partylog-client';");
  ({Client} = await import(path.join(project, 'main.mjs')));
});

function connect(context, server, player, options) {
  const url = `http://${server.address}/`;
  const client = new Client({url, token: tokenOf(player), WebSocket, ...options});
  context.after(() => client.close());
  return client;
}

/** A WebSocket class that shows `tamper` each message first, and drops it if that returns true. */
const tampered = tamper =>
  class extends WebSocket {
    emit(type, ...details) {
      return (
        (type === 'message' && tamper(JSON.parse(details[0]), this)) || super.emit(type, ...details)
      );
    }
  };

test('it sends no line whose time is up', context =>
  serving('lobby', {}, async server => {
    let isDeaf = false;
    const options = {timeoutMs: 1000, WebSocket: tampered(() => isDeaf)};
    const ann = connect(context, server, 'ann', options);
    await eventually(() => ann.isOnline);
    isDeaf = true;
    const answers = Promise.all(['create', 'leave'].map(name => ann.run({do: name})));
    // So that the time of both is up at once.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, options.timeoutMs + 100);
    assert.deepEqual(
      (await answers).map(({reason}) => reason),
      ['outcome_unknown', 'unavailable'],
    );
  })());

test('it renews its token on the same connection, even if the login service fails once', context =>
  serving('lobby', {}, async server => {
    const tokens = [
      () => tokenWithSecondsLeft('ann', 6),
      () => Promise.reject(new Error('the login service is down')),
      () => tokenOf('ann'),
    ];
    const seen = [];
    const ann = connect(context, server, 'ann', {
      token: () => tokens.shift()(),
      WebSocket: tampered(({type}) => void seen.push(type)),
    });
    await eventually(() => seen.includes('renewed'));
    assert.equal((await ann.run({do: 'create'})).ok, true);
    assert.equal(seen.filter(type => type === 'welcome').length, 1);

    const bob = connect(context, server, 'bob', {token: tokenWithSecondsLeft('bob', 2)});
    assert.match(await new Promise(done => bob.on('offline', done)), /expired/);
  })());

test('its types catch a wrong command, and its version is the release', () => {
  const file = path.join(project, 'game.mts');
  fs.writeFileSync(
    file,
    `import {Client} from 'partylog-client';
     const client = new Client({url: '', token: async () => ''});
     client.on('invited', ({invite}) => client.run({do: 'accept', invite: invite.id}));
     client.run({do: 'kick'});
     client.on('matched', push => push.invite);
     client.ask({ask: 'find', order: 'fullest'}).then(found => found.ok && found.parties.length);
     client.ask({ask: 'members'}).then(found => found.parties);
     client.run({do: 'leave'}).then(({reason}) => reason === 'not_in_praty');`,
  );
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', file];
  const tsc = path.join(__dirname, '../node_modules/.bin/tsc');
  const {stdout} = spawnSync(tsc, flags, {cwd: project, encoding: 'utf8'});
  assert.deepEqual(
    stdout.match(/\w+\.\w+\(\d+/g),
    [4, 5, 7, 8].map(line => `game.mts(${line}`),
    stdout,
  );
  const {version} = require(path.join(installed, 'package.json'));
  assert.ok(run(['--version']).includes(version));
});

test('what it holds is what the queries give, after each of many commands', context =>
  serving('lobby', {rules: {invite_cooldown: '0s'}}, async server => {
    const players = ['a', 'b', 'c', 'd'];
    const clients = players.map(player => connect(context, server, player));
    let seed = 1;
    const pick = list => list[(seed = (seed * 48271) % 2147483647) % list.length];
    const byId = (one, other) => one.id - other.id;
    const succeeded = new Set();
    for (let step = 0; step < 300; ++step) {
      const [client, target] = [pick(clients), pick(players)];
      const invite = client.invites.find(({to}) => to === client.player)?.id ?? 1;
      const command = pick([
        ...['invite', 'invite', 'revoke', 'kick', 'promote'].map(word => ({do: word, target})),
        ...['accept', 'accept', 'decline'].map(word => ({do: word, invite})),
        ...['leave', 'heartbeat'].map(word => ({do: word})),
        ...(client.ticket
          ? [
              {do: 'cancel_queue'},
              ...Array(6).fill({do: 'cancel_ticket', ticket: client.ticket.id}),
            ]
          : [{do: client.party ? 'queue' : 'queue_solo', settings: {min_count: 9}}]),
        {do: 'set_ready', ready: true},
      ]);
      if ((await client.run(command)).ok) succeeded.add(command.do);
      for (const each of clients) {
        const asks = ['party_of', 'invites', 'ticket'].map(ask => each.ask({ask}));
        const [{party}, {received, sent}, {ticket}] = await Promise.all(asks);
        assert.deepEqual(
          [each.party, each.invites.sort(byId), each.ticket],
          [party, [...received, ...sent].sort(byId), ticket],
        );
      }
    }
    assert.ok(succeeded.size >= 10, [...succeeded].join());
  })());

test('it follows a match from the offer to the end, and rejoins after a crash', context => {
  const rules = {'queues.duel.team_size': 1, 'queues.duel.accept_within': '5m'};
  return serving('lobby', {rules}, async server => {
    const [ann, bob] = ['ann', 'bob'].map(player => connect(context, server, player));
    for (const each of [ann, bob]) await each.run({do: 'queue_solo', settings: {queue: 'duel'}});
    await eventually(() => ann.match && bob.match);
    assert.deepEqual(ann.match.teams.flat().sort(), ['ann', null]);
    await bob.run({do: 'confirm_match'});
    await eventually(() => ann.match.confirmed === 1);
    assert.deepEqual(ann.match, (await ann.ask({ask: 'match'})).match);
    await ann.run({do: 'confirm_match'});
    const match = ann.match.id;
    await server.admin({do: 'set_match', match, data: {address: 'game-7'}});

    bob.close();
    const back = connect(context, server, 'bob');
    const {data, token} = await eventually(() => back.match);
    assert.deepEqual(data, {address: 'game-7'});
    assert.equal((await server.admin({do: 'accept_match', actor: 'bob', token})).ok, true);

    const ended = new Promise(resolve => back.on('match_ended', resolve));
    await server.admin({do: 'end_match', match, data: {winner: 'ann'}});
    assert.deepEqual((await ended).data, {winner: 'ann'});
    await eventually(() => [ann, back].every(({match, ticket}) => !match && !ticket));
  })();
});

test('commands run once and in order, though each answer is lost at first', context =>
  serving('lobby', {}, async server => {
    const lost = new Set();
    const losing = tampered(({type, tag}, socket) => {
      if (type !== 'answer' || lost.has(tag)) return false;
      lost.add(tag);
      socket.terminate();
      return true;
    });
    const [ann, bob] = [
      connect(context, server, 'ann', {WebSocket: losing}),
      connect(context, server, 'bob'),
    ];
    const heard = [];
    bob.on('message', ({message}) => heard.push(message));
    const answers = await Promise.all([
      ann.run({do: 'create'}),
      ann.run({do: 'leave'}),
      ann.run({do: 'create', access: 'open'}),
    ]);
    assert.deepEqual(
      answers.map(({ok, repeated}) => ok && repeated),
      [true, true, true],
    );
    assert.equal(ann.party.id, 2);
    await bob.run({do: 'enter', party: 2});
    assert.equal((await ann.say('once')).reason, 'outcome_unknown');
    await ann.ask({ask: 'members'});
    await bob.ask({ask: 'members'});
    assert.deepEqual(heard, ['once']);
  })());

test('a passing failure is retried', context =>
  serving('lobby', {}, async server => {
    let failures = 2;
    const failing = tampered((message, socket) => {
      if (message.type !== 'answer' || failures-- <= 0) return false;
      const failure = {type: 'answer', tag: message.tag, ok: false, reason: 'outcome_unknown'};
      return WebSocket.prototype.emit.call(socket, 'message', JSON.stringify(failure), false);
    });
    const ann = connect(context, server, 'ann', {WebSocket: failing});
    assert.equal((await ann.run({do: 'create'})).repeated, true);
    assert.equal((await ann.run({do: 'configure', access: 'open'})).party.access, 'open');
    assert.equal(ann.party.access, 'open');
  })());

test('changes add up to the party, however many of them go together', context =>
  serving('lobby', {rules: {max_size: 6}}, async server => {
    const seen = [];
    const checking = tampered(message => {
      server.openapi.checkSchema('SocketMessage', message);
      seen.push(message);
    });
    const ann = connect(context, server, 'ann', {WebSocket: checking});
    await ann.run({do: 'create', access: 'open', data: {map: 'x'.repeat(1000)}});
    let seed = 1;
    const pick = list => list[(seed = (seed * 48271) % 2147483647) % list.length];
    const patch = () => ({[pick(['a', 'b', '__proto__'])]: pick(['', '1', '2'])});
    const move = actor =>
      pick([
        {do: 'enter', party: 1, actor},
        {do: 'enter', party: 1, actor},
        {do: 'leave', actor},
        {do: 'connect', actor, name: pick(['X', 'Y'])},
        {do: 'disconnect', actor},
        {do: 'set_ready', ready: pick([true, false]), actor},
        {do: 'set_member_data', data: patch(), actor},
        {do: 'set_data', data: patch(), tags: patch(), actor: 'ann'},
      ]);
    for (let round = 0; round < 150; ++round) {
      const burst = Array.from({length: pick([1, 2, 9])}, () => move(pick(['b', 'c', 'd'])));
      await Promise.all(burst.map(line => server.admin(line)));
      const {party} = await ann.ask({ask: 'party_of'});
      assert.deepEqual(ann.party, party);
    }
    const changes = seen.filter(({type}) => type === 'change');
    assert.ok(changes.some(({left}) => left) && changes.some(({offline}) => offline));
    assert.ok(changes.every(({party}) => !party.data?.map));
    assert.equal(seen.filter(({type, party}) => type === 'sync' && party).length, 1);
  })());

test('it outlasts a restart, and learns what it missed', async context => {
  const log = newLog('lobby');
  let server = await Server.start(log);
  const [ann, bob] = ['ann', 'bob'].map(player => connect(context, server, player));
  await bob.ask({ask: 'members'});
  await ann.run({do: 'invite', target: 'bob'});
  await eventually(() => bob.invites.length === 1);
  await server.kill();
  await eventually(() => !ann.isOnline && !bob.isOnline);
  const creating = ann.run({do: 'create'});
  run(['apply', ...log], {input: '{"do":"revoke","actor":"ann","target":"bob"}'});
  server = await Server.start(log, [], {listen: server.address});
  assert.equal((await creating).party.leader, 'ann');
  await eventually(() => bob.isOnline && bob.invites.length === 0);
  await server.stop();
});

test('it renews a token that is refused, leaves a silent socket, and gives up in time', context =>
  serving('lobby', {}, async server => {
    const tokens = [jwt({sub: 'ann', exp: inSeconds(-60)}), null];
    const token = async () =>
      tokens.length ? (tokens.shift() ?? Promise.reject(new Error('no login'))) : tokenOf('ann');
    let deaf;
    const deafening = tampered((message, socket) => socket === (deaf ??= message.ok && socket));
    const ann = connect(context, server, 'ann', {token, WebSocket: deafening, heartbeatMs: 300});
    const causes = [];
    ann.on('offline', cause => causes.push(cause));
    assert.equal((await ann.run({do: 'create'})).ok, true);
    assert.match(causes.join('|'), /expired.*\|Error: no login\|The server does not answer/);

    const bob = connect(context, server, 'bob', {token: 'junk', timeoutMs: Infinity});
    const {reason, message} = await bob.run({do: 'create'});
    assert.match(`${reason} ${message}`, /^unauthorized .*not a JWT/);
    const cy = connect(context, server, 'cy', {token: () => assert.fail('not logged in')});
    assert.match(await new Promise(done => cy.on('offline', done)), /not logged in/);
    const di = connect(context, server, 'di', {timeoutMs: Infinity, heartbeatMs: Infinity});
    assert.equal((await di.run({do: 'create', data: {a: 'x'.repeat(140_000)}})).reason, 'invalid');
    assert.equal((await di.run({do: 'create', data: {a: '😀'[0]}})).party.data.a, '\ufffd');
    const waiting = ann.run({do: 'leave'});
    ann.close();
    assert.deepEqual(
      [(await waiting).reason, (await ann.say('hi')).reason],
      ['outcome_unknown', 'unavailable'],
    );
  })());

test('its heartbeats keep a seat', context =>
  serving('ranked', {rules: {heartbeat_timeout: '2s'}}, async server => {
    const ann = connect(context, server, 'ann', {heartbeatMs: 200});
    await ann.run({do: 'create'});
    // These send none, so the timeout passes twice.
    for (const silent of ['bob', 'cy']) {
      assert.equal((await server.apply(silent, {do: 'create'})).ok, true);
      await server.untilGone(silent);
    }
    assert.equal((await ann.ask({ask: 'party_of'})).party?.leader, 'ann');
  })());

test('four players use the lobby page', async context => {
  const files = http.createServer(({url}, response) => {
    response.setHeader('Content-Type', url.endsWith('.js') ? 'text/javascript' : 'text/html');
    response.end(fs.readFileSync(path.join(installed, path.basename(url))));
  });
  await once(files.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${files.address().port}`;
  const browser = await launchChromium();
  context.after(() => browser.close().then(() => files.close()));

  await serving('lobby', {flags: [`--allow-origin=${origin}`]}, async server => {
    const faults = [];
    const signIn = async player => {
      const page = await browser.newPage();
      page.on('pageerror', error => faults.push(error.message));
      await page.goto(`${origin}/lobby.html`);
      const press = name => page.getByRole('button', {name, exact: true}).last().click();
      const enter = (label, text, name) =>
        page
          .getByLabel(label, {exact: true})
          .fill(text)
          .then(() => press(name));
      const sees = text => page.getByText(text, {exact: typeof text === 'string'}).waitFor();
      await page.getByLabel('Server').fill(`http://${server.address}`);
      await enter('Token', tokenOf(player), 'Sign in');
      await sees(`Signed in as ${player}.`);
      return {page, press, enter, sees};
    };
    const markup = '<img src=x onerror=boom()>';
    const [ann, bob, cy, di] = await Promise.all(['ann', 'bob', markup, 'di'].map(signIn));
    await ann.press('Open a party');
    await ann.enter('Player', 'nobody', 'Invite');
    await ann.sees(/offline|online/);
    await ann.enter('Player', 'bob', 'Invite');
    await bob.press('Accept');
    await cy.press('Search');
    await cy.press('Join');
    await cy.enter('Message', markup, 'Send');
    for (const member of [ann, bob]) await member.sees(`${markup}: ${markup}`);
    await ann.press('Kick');
    await cy.sees('You were kicked.');
    await ann.press('Ready check');
    await bob.sees('Are you ready?');
    await bob.press('Ready');
    await ann.sees(/bob · ready/);
    await ann.press('Queue');
    await bob.sees(/You are in match/);
    await bob.page.close();
    await ann.sees(/bob.* · offline/);

    const fetched = await di.page.evaluate(
      async ([url, token]) => {
        const headers = {Authorization: `Bearer ${token}`, 'Content-Type': 'application/json'};
        return (await fetch(url, {method: 'POST', headers, body: '{"ask":"members"}'})).json();
      },
      [`http://${server.address}/v1/apply`, tokenOf('di')],
    );
    assert.deepEqual([fetched, faults], [{ok: true, members: ['di']}, []]);
  })();
});
