// What a push costs each client, from the text of a real server's message to the game's listener.

const {test} = require('node:test');
const {serving} = require('../server/servers');
const {languages, startDriver} = require('./drivers');

/** A party's `sync`, and pairs of pushes that each lead back to it. */
async function pushesFor(server, size) {
  const players = Array.from({length: size}, (_, at) => `${size}-${at}`.padEnd(36, 'f'));
  const [leader, ...others] = players;
  const socket = await server.lines(leader, {query: '?changes=true'});
  await socket.send({do: 'create', access: 'open'});
  for (const actor of others) {
    await server.admin({do: 'connect', actor, name: 'A player'});
    await server.admin({do: 'enter', actor, player: leader});
    await server.admin({do: 'set_member_data', actor, data: {hero: 'mage'}});
  }
  const again = await server.lines(leader, {query: '?changes=true'});
  const sync = await again.next('sync');
  const after = async (type, line) => {
    await server.admin({...line, actor: others[0]});
    return again.next(type);
  };
  const change = [
    await after('change', {do: 'set_ready', ready: true}),
    await after('change', {do: 'set_ready', ready: false}),
  ];
  change[1].party.version = sync.party.version;
  const presence = [
    await after('presence', {do: 'disconnect'}),
    await after('presence', {do: 'connect'}),
  ];
  return {sync, kinds: {change, presence, sync: [sync, sync]}};
}

test('measure', context =>
  serving('lobby', {rules: {max_size: 100}}, async server => {
    const rows = [];
    for (const size of [4, 100]) {
      const {sync, kinds} = await pushesFor(server, size);
      for (const language of languages) {
        const driver = startDriver(context, language);
        for (const [push, pair] of Object.entries(kinds)) {
          const first = [{type: 'welcome', player: sync.to}, sync].map(each =>
            JSON.stringify(each),
          );
          const rounds = size > 4 && push === 'sync' ? 500 : 5000;
          const runs = [];
          for (let run = 0; run < 9; ++run)
            runs.push(
              await driver('measure', {
                first,
                pair: pair.map(each => JSON.stringify(each)),
                rounds,
              }),
            );
          if (runs.some(({changes}) => changes < 2 * rounds))
            throw new Error(`${language} passed over a ${push}`);
          const {seconds, bytes} = runs.sort((one, other) => one.seconds - other.seconds)[4];
          rows.push({
            language,
            size,
            push,
            µs: +((seconds / rounds / 2) * 1e6).toFixed(1),
            bytes: Math.round(bytes / rounds / 2),
          });
        }
      }
    }
    console.table(rows);
  })());
