// Runs scenarios.txt with each client.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const {test} = require('node:test');
const {isDeepStrictEqual} = require('node:util');
const {eventually, tokenOf, tokenWithSecondsLeft} = require('../server/clients');
const {Cluster, Database} = require('../server/clusters');
const {Server, newLog} = require('../server/servers');
const {languages, startDriver} = require('./drivers');
const {Relay} = require('./relay');

/** Objects may have more fields than `part`, and lists no more elements. */
function has(whole, part) {
  if (typeof part !== 'object' || part === null) return (whole ?? null) === part;
  if (Array.isArray(part) && whole?.length !== part.length) return false;
  return Object.entries(part).every(([key, value]) => has(whole?.[key], value));
}

/** What the three clients and the queries all show in the same form. */
function summary({party, invites, ticket, match}) {
  const maps = ({data = {}, host_data = {}}) => ({data, host_data});
  const member = each => ({id: each.id, online: each.online, ready: each.ready, ...maps(each)});
  return {
    party: party
      ? [
          party.id,
          party.leader,
          party.version,
          party.tags ?? {},
          maps(party),
          party.members.map(member),
        ]
      : null,
    invites: invites
      .map(({id, from, to, expires_at}) => [id, from, to, +new Date(expires_at)])
      .sort(),
    ticket: ticket?.id ?? null,
    match: match ? [match.id, match.state, match.teams] : null,
  };
}

/** Each method is a word of the scenarios, and takes the rest of its line. */
class Scenario {
  changes = {};
  others = {};
  unanswered = [];
  given = tokenOf('ann');

  constructor(context, language) {
    Object.assign(this, {context, client: startDriver(context, language)});
  }

  async play(lines) {
    for (const line of lines) {
      const [, later, word, rest, expected] = line.match(/^(& )?(\w+) ?(.*?)(?: => (.*))?$/);
      if (word !== 'rules' && word !== 'cluster') await this.serve();
      const step = (
        word in this.others ? this.as(word, rest) : Promise.resolve(this[word](rest))
      ).then(answer =>
        assert.ok(
          !expected || has(answer, JSON.parse(expected)),
          `${line}: ${JSON.stringify(answer)}`,
        ),
      );
      if (later) this.unanswered.push(step);
      // The driver takes its lines in order, so it then has this one.
      await (later ? this.client('state') : step);
    }
    const ask = ask => this.server.admin({ask, player: 'ann'});
    await this.until(async state => {
      const [{party}, {received, sent}, {ticket}, {match}] = await Promise.all(
        ['party_of', 'invites', 'ticket', 'match'].map(ask),
      );
      const truth = summary({party, invites: [...received, ...sent], ticket, match});
      return state.isOnline && isDeepStrictEqual(summary(state), truth);
    }, 'the end');
    await (this.nodes ?? this.server).stop();
  }

  async serve() {
    if (!this.server) {
      this.server = await Server.start(newLog('lobby', this.changes));
    }
    this.relay ??= await Relay.start(this.context, () => this.server.address);
  }

  async until(holds, what) {
    let state;
    await eventually(async () => holds((state = await this.client('state')))).catch(() =>
      assert.fail(`${what}: it holds ${JSON.stringify(state)}`),
    );
  }

  // The server.

  rules(changes) {
    this.changes = JSON.parse(changes);
  }
  async cluster() {
    this.nodes = await Cluster.start(new Database().newLog('lobby'), 1000, 2);
    await this.nodes.serving();
    this.server = await this.nodes.owner();
  }
  async fail() {
    await this.nodes.kill(this.server);
    [this.server] = this.nodes.nodes;
  }
  async host(line) {
    assert.equal((await this.server.admin(JSON.parse(line))).ok, true, line);
  }

  // Other players, whose names then become words.

  async join(rest) {
    const [, name, line] = rest.match(/^(\w+) (.*)/);
    this.others[name] = await this.server.lines(name);
    await this.as(name, line);
  }
  async as(name, line) {
    assert.equal((await this.others[name].send(JSON.parse(line))).ok, true, line);
  }
  async heard(rest) {
    const [, name, all] = rest.match(/^(\w+) (.*)/);
    const messages = () => this.others[name].received.filter(({type}) => type === 'message');
    await eventually(() => messages().length > 0);
    assert.deepEqual(
      messages().map(({message}) => message),
      JSON.parse(all),
    );
  }
  /** Until a player who answers no ping has lost their seat. */
  async outlast(name) {
    await this.join(`${name} {"do":"create"}`);
    this.others[name].socket.pause();
    await this.server.untilGone(name);
    this.others[name].socket.terminate();
  }

  // The network.

  direct() {
    this.url = `http://${this.server.address}`;
  }
  drop() {
    for (const socket of this.relay.sockets) socket.close();
  }
  async down() {
    this.relay.isDown = true;
    this.drop();
    await this.holds('{"isOnline":false}');
  }
  up() {
    this.relay.isDown = false;
  }
  silence() {
    for (const socket of this.relay.sockets) socket.isSilent = true;
  }
  lose(type) {
    this.relay.mishaps[type] = 'lose';
  }
  skip(type) {
    this.relay.mishaps[type] = 'skip';
    this.relay.types = [];
  }
  relayed(type) {
    return eventually(() => this.relay.types.includes(type));
  }
  inject(text) {
    for (const socket of this.relay.sockets) socket.send(text);
  }

  // The client.

  token(kind) {
    this.given = {good: tokenOf('ann'), expiring: tokenWithSecondsLeft('ann', 6), junk: 'junk'}[
      kind
    ];
    return this.client('token', {token: this.given});
  }
  async start(options) {
    await this.client('token', {token: this.given});
    const usual = {
      url: this.url ?? this.relay.url,
      timeoutMs: 30_000,
      heartbeatMs: 10_000,
      keptCode: '',
    };
    await this.client('start', {...usual, ...JSON.parse(options)});
  }
  async connect(options) {
    await this.start(options || '{}');
    // Its answer comes after the first pushes.
    await this.find('{}');
  }
  async reload() {
    const {keptCode} = await this.client('state');
    await this.connect(JSON.stringify({keptCode}));
  }
  async run(line) {
    const answer = await this.client('run', {line: JSON.parse(line)});
    this.lastCode = answer.code || this.lastCode;
    return answer;
  }
  /** Sends the line, and then blocks the game's thread for two seconds. */
  stall(line) {
    return this.client('stall', {line: JSON.parse(line), ms: 2000});
  }
  find(search) {
    return this.client('find', {line: JSON.parse(search)});
  }
  say(text) {
    return this.client('say', {text: JSON.parse(text)});
  }
  async code(which) {
    assert.equal((await this.client('code')) || null, which === 'last' ? this.lastCode : null);
  }
  answers() {
    return Promise.all(this.unanswered.splice(0));
  }
  holds(part) {
    return this.until(state => has(state, JSON.parse(part)), part);
  }
}

const [, ...scenarios] = fs
  .readFileSync(path.join(__dirname, 'scenarios.txt'), 'utf8')
  .split('\n## ');
for (const language of languages) {
  for (const [name, ...lines] of scenarios.map(text => text.trim().split('\n')))
    test(`${language}: ${name}`, {timeout: 120_000}, context =>
      new Scenario(context, language).play(lines),
    );
}
