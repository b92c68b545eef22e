// usage: studio_server.js REDIS_SOCKET
//
// What a studio would write in place of the native socket: Node, ws, and the script of casual.lua.
// It checks a token once, and pushes to the same players as partylog, though less.

const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const {createClient} = require('redis');
const {WebSocketServer} = require('ws');

// One round trip runs the command, and gives the party that it has changed.
const script = `
local before = redis.call('HGET', 'seat', ARGV[3])
local outcome = (function() ${fs.readFileSync(path.join(__dirname, 'casual.lua'), 'utf8')} end)()
local party = redis.call('HGET', 'seat', ARGV[3]) or before
if not party then return {outcome} end
return {outcome, party, redis.call('HGET', 'leader', party), redis.call('LRANGE', 'm:' .. party, 0, -1)}`;

/** Empty unless the token is good. */
function playerOf(token) {
  const [header, claims, signature] = token.split('.');
  const mac = crypto.createHmac('sha256', process.env.PARTYLOG_TOKEN_SECRET);
  const isSigned = mac.update(`${header}.${claims}`).digest('base64url') === signature;
  return isSigned ? JSON.parse(Buffer.from(claims, 'base64url')).sub : '';
}

(async () => {
  const redis = createClient({socket: {path: process.argv[2]}});
  await redis.connect();
  const hash = await redis.scriptLoad(script);
  const run = (...words) =>
    redis.sendCommand(['EVALSHA', hash, '0', words[0], String(Date.now()), ...words.slice(1)]);
  const sockets = new Map();

  async function answer(player, line) {
    const other = line.target ?? line.from ?? '';
    const [outcome, id, leader, members] = await run(line.do, player, other, line.request_id);
    const party = id && {id: Number(id), leader, members};
    const push = (to, text) => sockets.get(to)?.send(text);
    if (line.do === 'invite') {
      push(other, JSON.stringify({type: 'invited', from: player}));
    } else {
      const sync = JSON.stringify({type: 'sync', party});
      for (const member of members ?? []) if (member !== player) push(member, sync);
    }
    push(player, JSON.stringify({type: 'answer', tag: line.tag, ok: outcome === 'ok', party}));
  }

  const server = new WebSocketServer({host: '127.0.0.1', port: 0}, () =>
    console.log(`127.0.0.1:${server.address().port}`),
  );
  server.on('connection', socket => {
    socket.on('error', () => {});
    socket.once('message', async first => {
      const player = playerOf(JSON.parse(first).token);
      if (!player) return socket.close();
      await run('connect', player, '', crypto.randomUUID());
      sockets.set(player, socket);
      socket.on('message', text => answer(player, JSON.parse(text)));
      socket.send(JSON.stringify({type: 'welcome', player}));
    });
  });
})();
