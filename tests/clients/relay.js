// Stands between a client and the server, and misbehaves on request.

const {once} = require('node:events');
const WebSocket = require('ws');

class Relay {
  isDown = false;
  /** The types of the server's messages so far. */
  types = [];
  /** By type, what to do with the next such message: `skip` it, or `lose` the socket with it. */
  mishaps = {};

  /** `target` gives the address of the server. */
  static async start(context, target) {
    const relay = new Relay();
    relay.server = new WebSocket.Server({
      host: '127.0.0.1',
      port: 0,
      verifyClient: () => !relay.isDown,
    });
    relay.server.on('connection', (near, {url}) => relay.link(near, `ws://${target()}${url}`));
    await once(relay.server, 'listening');
    context.after(() => {
      for (const socket of relay.sockets) socket.terminate();
      relay.server.close();
    });
    relay.url = `http://127.0.0.1:${relay.server.address().port}`;
    return relay;
  }

  link(near, url) {
    const far = new WebSocket(url);
    const opened = new Promise(done => far.on('open', done));
    near.on('message', data => opened.then(() => near.isSilent || far.send(String(data))));
    far.on('message', data => {
      const {type} = JSON.parse(data);
      const mishap = this.mishaps[type];
      delete this.mishaps[type];
      this.types.push(type);
      if (mishap === 'lose') near.terminate();
      if (!mishap && !near.isSilent) near.send(String(data));
    });
    for (const socket of [near, far]) socket.on('error', () => {});
    near.on('close', () => far.terminate());
    far.on('close', (_, reason) => near.close(1000, reason));
  }

  get sockets() {
    return [...this.server.clients];
  }
}

module.exports = {Relay};
