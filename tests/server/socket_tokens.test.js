// A socket lasts as long as its player's token, in each protocol.

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {Events, frame, headersOf, jwt, tokenOf, tokenWithSecondsLeft} = require('./clients');
const {serving} = require('./servers');

const headersWith = token => ({...headersOf('anyone'), 'X-Session-Token': token});

async function signedIn(opening, token) {
  const inbox = await opening;
  await inbox.signIn(token);
  return inbox;
}

const events = {
  renewal: token => JSON.stringify({token}),
  isRenewed: message => message.type === 'token_renewed',
  isRejected: message => message.type === 'token_rejected',
};

const protocols = {
  native: {
    open: (server, token) => signedIn(server.lines(), token),
    renewal: token => JSON.stringify({token}),
    isRenewed: message => message.type === 'renewed',
    isRejected: message => message.type === 'rejected',
  },
  RPC: {
    open: (server, token) => signedIn(server.rpc(), token),
    renewal: token => frame(5, token),
    isRenewed: message => message.kind === 6 && message.status === 0,
    isRejected: message => message.kind === 6 && message.status === 2,
  },
  events: {
    ...events,
    open: (server, token) => server.open(new Events(server.address, headersWith(token))),
  },
  'ticketed events': {
    ...events,
    async open(server, token) {
      const {body} = await server.request('POST', '/v1/ws/ticket', '', headersWith(token));
      return server.open(new Events(server.address, {}, `?ticket=${body.ticket}`));
    },
  },
};

for (const [name, {open, renewal, isRenewed, isRejected}] of Object.entries(protocols)) {
  test(
    `a socket ends with its token, unless it gets a new one: ${name}`,
    serving('strict', {}, async server => {
      const renewing = await open(server, tokenWithSecondsLeft('ann', 3));
      renewing.socket.send(renewal(tokenOf('ann')));
      await renewing.take(isRenewed);
      const idle = await open(server, tokenWithSecondsLeft('bob', 3));
      assert.equal(await idle.closed, 1008);
      assert.match(idle.reason, /expired/);
      assert.equal((await server.apply('ann', {do: 'create'})).ok, true);

      for (const token of [tokenOf('bob'), jwt({sub: 'ann', exp: 1}), '']) {
        const inbox = await open(server, tokenOf('ann'));
        inbox.socket.send(renewal(token));
        await inbox.take(isRejected);
        assert.equal(await inbox.closed, 1008);
      }
    }),
  );
}

test(
  'the native socket asks for a new token until it gets one that lasts',
  serving('lobby', {}, async server => {
    const token = tokenWithSecondsLeft('ann', 6);
    const ann = await protocols.native.open(server, token);
    for (const next of [token, tokenOf('ann')]) {
      await ann.next('expiring');
      ann.socket.send(JSON.stringify({token: next}));
      await ann.next('renewed');
    }
    assert.equal((await ann.send({do: 'accept_match', token: 'of a match'})).reason, 'no_handoff');
  }),
);
