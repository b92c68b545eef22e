// Runs several nodes on a throwaway PostgreSQL.

const {execFile, execFileSync} = require('node:child_process');
const {once} = require('node:events');
const net = require('node:net');
const path = require('node:path');
const {promisify} = require('node:util');
const {eventually} = require('./clients');
const {Server, newLog, scratch} = require('./servers');

/** Runs a verb of postgres.sh, and gives what that prints. */
async function control(verb, directory, ...more) {
  return (await promisify(execFile)(Database.script, [verb, directory, ...more])).stdout.trim();
}

class Database {
  static script = path.join(__dirname, '../support/postgres.sh');

  directory = scratch();
  url = `postgresql://partylog:hunter2@/postgres?host=${this.directory}`;
  realms = 0;

  constructor() {
    execFileSync(Database.script, ['start', this.directory]);
  }

  control(verb) {
    return control(verb, this.directory);
  }

  sql(statements) {
    return control('sql', this.directory, statements);
  }

  set(settings) {
    return control('set', this.directory, ...Object.entries(settings).map(pair => pair.join('=')));
  }

  newLog(preset, rules) {
    return newLog(preset, rules, [this.url, `--realm=realm ${++this.realms}`]);
  }
}

/** Stands between a node and the edges that link to it. */
class Relay {
  /** While it is set, nothing passes, and neither side is told. */
  isCut = false;
  /** Each is given a chunk and its connection, and returns what to pass on. */
  toOwner = bytes => bytes;
  toEdge = bytes => bytes;

  static async start() {
    const relay = new Relay();
    const listener = net.createServer({noDelay: true}, inward => relay.pass(inward));
    await once(listener.listen(0, '127.0.0.1').unref(), 'listening');
    return Object.assign(relay, {flag: `--advertise=127.0.0.1:${listener.address().port}`});
  }

  async pass(inward) {
    inward.on('error', () => {});
    const [host, port] = (await eventually(() => this.node)).address.split(':');
    const outward = net.connect({port, host, noDelay: true}).on('error', () => {});
    let hasLostBytes = false;
    for (const [from, to, edit] of [
      [inward, outward, 'toOwner'],
      [outward, inward, 'toEdge'],
    ]) {
      from.unref().on('close', () => hasLostBytes || to.end());
      from.on('data', bytes => {
        hasLostBytes ||= this.isCut;
        if (!hasLostBytes) to.write(this[edit](bytes, inward));
      });
    }
  }
}

class Cluster {
  nodes = [];
  added = 0;

  /** The first node is the owner. `variety` gives the `log` and options of each by its number. */
  static async start(log, leaseMs, size = 3, variety = () => ({})) {
    const cluster = Object.assign(new Cluster(), {log, leaseMs, variety});
    while (cluster.nodes.length < size) await cluster.add();
    return cluster;
  }

  /** With `isRelayed`, the other nodes reach it through its `relay`. */
  async add(flags = [], {log = this.log, isRelayed, ...options} = this.variety(this.added++)) {
    const relay = isRelayed && (await Relay.start());
    const own = [`--lease=${this.leaseMs}ms`, ...(relay ? [relay.flag] : [])];
    const node = await Server.start(log, [...own, ...flags], options);
    if (relay) Object.assign(node, {relay}).relay.node = node;
    this.nodes.push(node);
    return node;
  }

  owner(among = this.nodes) {
    return eventually(async () => {
      for (const node of among) {
        if ((await node.metric('owner')) === 1) return node;
      }
    });
  }

  /** Until each of `nodes` has had a call answered. */
  async serving(nodes = this.nodes) {
    for (const node of nodes) await eventually(async () => (await node.admin({do: 'tick'})).ok);
  }

  async kill(node) {
    this.nodes = this.nodes.filter(other => other !== node);
    await node.kill();
  }

  stop() {
    return Promise.all(this.nodes.map(node => node.stop()));
  }
}

module.exports = {Cluster, Database, control};
