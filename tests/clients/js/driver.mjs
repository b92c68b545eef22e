import readline from 'node:readline';
import {Client} from 'partylog-client';
import WebSocket from 'ws';

let client, token, heard, offline;

async function measure({first, pair, rounds}) {
  const listeners = {};
  class Fake {
    addEventListener = (type, listener) => (listeners[type] = listener);
    send() {}
    close() {}
  }
  const fed = new Client({url: 'http://fake', token: 'x', WebSocket: Fake});
  let changes = 0;
  fed.on('change', () => ++changes);
  await new Promise(setImmediate);
  for (const data of first) listeners.message({data});
  globalThis.gc();
  const [start, used] = [performance.now(), process.memoryUsage().heapUsed];
  for (let round = 0; round < rounds; ++round) {
    for (const data of pair) listeners.message({data});
    await null;
  }
  const cost = {
    seconds: (performance.now() - start) / 1000,
    bytes: process.memoryUsage().heapUsed - used,
  };
  fed.close();
  return {...cost, changes};
}

const ops = {
  measure,
  token: given => void (token = given.token),
  start(options) {
    client?.close();
    client = new Client({...options, token: () => token, WebSocket});
    [heard, offline] = [[], []];
    client.on('message', ({message}) => heard.push(message));
    client.on('offline', cause => offline.push(cause));
  },
  run: ({line}) => client.run(line),
  stall({line, ms}) {
    const answer = client.run(line);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    return answer;
  },
  find: ({line}) => client.ask({ask: 'find', ...line}),
  say: ({text}) => client.say(text),
  code: () => client.joinCode(),
  state() {
    const {isOnline, party, invites, ticket, match, keptCode} = client;
    return {isOnline, party, invites, ticket, match, keptCode, heard, offline};
  },
};

readline
  .createInterface(process.stdin)
  .on('line', async text => {
    const {id, op, ...fields} = JSON.parse(text);
    console.log(JSON.stringify({id, reply: await ops[op](fields)}));
  })
  .on('close', () => process.exit());
