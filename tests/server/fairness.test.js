// One player, within every limit on input, cannot take the server from the others.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {assertProblem, eventually} = require('./clients');
const {gather, serving} = require('./servers');

const times = (count, make) => Promise.all(Array.from({length: count}, (_, index) => make(index)));
const isLimited = answer => answer.reason === 'rate_limited';

/** As much as a map holds. JSON spells each of these bytes with six. */
async function fill(server, actor, command) {
  const data = Object.fromEntries(Array.from({length: 32}, (_, key) => [key, '\x01'.repeat(1024)]));
  for (const part of [0, 8, 16, 24]) {
    const some = Object.fromEntries(Object.entries(data).slice(part, part + 8));
    assert.ok((await server.admin({do: command, actor, data: some})).ok);
  }
}

test(
  'queries are limited for each player, in every protocol',
  serving('ranked', {rules: {client_rate: 1}}, async server => {
    await gather(server, ['ann']);
    await gather(server, ['bob']);
    const refusal = await eventually(async () =>
      (await times(20, () => server.apply('ann', {ask: 'party_of'}))).find(isLimited),
    );
    assert.ok(refusal.retry_after_ms > 0);
    assert.ok((await server.apply('bob', {ask: 'party_of'})).ok);

    const read = () => server.as('ann')('GET /v1/parties/current');
    const response = await eventually(async () =>
      (await times(20, read)).find(({status}) => status !== 200),
    );
    assertProblem(response, 429, 'rate_limited');
    const rpc = await server.rpc('ann');
    await eventually(async () =>
      (await times(20, () => rpc.call('party.status', {party_id: '1'}))).some(
        answer => typeof answer === 'string' && /Too many tries/.test(answer),
      ),
    );
    await eventually(async () => (await read()).status === 200);
  }),
);

test(
  'large answers use up the limit sooner, also those of commands',
  serving('lobby', {rules: {client_rate: 5, require_connection: false}}, async server => {
    await server.apply('ann', {do: 'create'});
    await fill(server, 'ann', 'set_data');
    // Each kind of command has a `client_rate` of its own, and these stay within it.
    const kinds = [{do: 'heartbeat'}, {do: 'set_ready', ready: true}, {ask: 'party_of'}];
    const answers = await times(15, index => server.apply('ann', kinds[index % 3]));
    assert.ok(answers.some(answer => answer.ok));
    assert.ok(answers.some(isLimited));
  }),
);

test(
  'the sockets of one player are sent few of a burst of large parties, and all get the newest',
  serving('lobby', {}, async server => {
    const sockets = await times(40, () => server.lines('eve'));
    await sockets[0].send({do: 'create'});
    for (const {socket} of sockets) socket.pause();
    await fill(server, 'eve', 'set_data');
    const rounds = 50;
    const answers = await times(rounds, turn =>
      server.apply('eve', {do: 'set_ready', ready: turn % 2 === 0}),
    );
    const version = Math.max(...answers.map(answer => answer.party.version));
    for (const {socket} of sockets) socket.resume();
    let syncs = 0;
    for (const lines of sockets) {
      const sync = await lines.next('sync', push => push.party?.version === version);
      assert.equal(sync.to, 'eve');
      syncs += lines.received.filter(push => push.party?.data).length;
    }
    assert.ok(syncs < (sockets.length * rounds) / 10, `${syncs} syncs`);
    assert.equal(await server.metric('slow_sockets_total'), 0);
  }),
);

test(
  'a member who comes and goes cannot make the socket of another count as slow',
  serving('lobby', {rules: {max_size: 40}}, async server => {
    const ann = await server.lines('ann');
    await ann.send({do: 'create', access: 'open'});
    const others = Array.from({length: 39}, (_, index) => `${index}`.padEnd(128, '.'));
    for (const actor of others) {
      await server.admin({do: 'connect', actor});
      assert.ok((await server.admin({do: 'enter', actor, party: 1})).ok);
    }
    ann.socket.pause();
    for (let turn = 0; turn < 201; ++turn)
      await server.admin({do: turn % 2 === 0 ? 'disconnect' : 'connect', actor: others[0]});
    ann.socket.resume();
    const last = await ann.next('presence', push => push.sequence === 201);
    assert.deepEqual([last.to, last.online], ['ann', ['ann', ...others.slice(1)]]);
    assert.equal(await server.metric('slow_sockets_total'), 0);
  }),
);

test(
  'an entry has to say how large a match it wants',
  serving('lobby', {rules: {require_connection: false}}, async server => {
    assert.match((await server.apply('ann', {do: 'queue_solo'})).message, /how many players/);
    await server.apply('ann', {do: 'create', access: 'open'});
    for (const player of ['bob', 'cy']) await server.apply(player, {do: 'enter', party: 1});
    assert.equal((await server.apply('bob', {do: 'queue'})).reason, 'not_leader');
    for (const settings of [undefined, {game_mode: 'raid'}])
      assert.match(
        (await server.apply('ann', {do: 'queue', settings})).message,
        /how many players/,
      );
    assert.match(
      (await server.apply('ann', {do: 'queue', settings: {min_count: 2, count_multiple: 2}}))
        .message,
      /no size from 3 to 3/,
    );

    // The host's entry comes first, and is passed over.
    assert.ok((await server.admin({do: 'queue', actor: 'ann'})).ok);
    assert.ok((await server.apply('di', {do: 'queue_solo', settings: {max_count: 1}})).ok);
    const state = async player => (await server.apply(player, {ask: 'ticket'})).ticket.state;
    await eventually(async () => (await state('di')) === 'matched');
    assert.equal(await state('ann'), 'queued');
  }),
);
