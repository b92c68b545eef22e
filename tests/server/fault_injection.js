// Load on a cluster, and what can befall it meanwhile.

const assert = require('node:assert/strict');
const {eventually, sleep} = require('./clients');
const {run} = require('./servers');

/** Players who form parties and fight over one another, on any node, and retry by key. */
class Load {
  /** By key. */
  acknowledged = new Map();
  /** When the latest write that succeeded was sent. */
  lastServed = 0;
  isRunning = true;
  began = Date.now();

  constructor(cluster, tables = 8) {
    this.cluster = cluster;
    this.ended = Promise.all(Array.from({length: tables}, (_, table) => this.play(table)));
  }

  async write(player, line, body, key) {
    for (let turn = key.length + this.acknowledged.size; ; ++turn) {
      const {nodes} = this.cluster;
      const sent = performance.now();
      const coming = nodes[turn % nodes.length].as(player)(line, body, {'Idempotency-Key': key});
      // It gives up early, as a client does, so a retry may race with what it repeats.
      const response = await Promise.race([coming.catch(() => null), sleep(250)]);
      if (response?.status === 200) {
        this.acknowledged.set(key, response.body);
        this.lastServed = Math.max(this.lastServed, sent);
      }
      for (const node of nodes) assert.equal(node.process.exitCode, null, node.stderr);
      if (response && ![503, 504].includes(response.status)) return response;
      await sleep(10);
    }
  }

  async play(table) {
    for (let game = 0; this.isRunning; ++game) {
      const name = `${table}-${game}`;
      const hosts = await Promise.all(
        ['a', 'b'].map(async side => {
          const host = `${name}${side}`;
          const created = await this.write(
            host,
            'POST /v1/parties',
            {settings: {}},
            `create ${host}`,
          );
          assert.equal(created.status, 200, created.text);
          const invite = {expected_version: 1, player_id: name};
          const invited = await this.write(
            host,
            `POST /v1/parties/${created.body.id}/invites`,
            invite,
            `invite ${host}`,
          );
          assert.equal(invited.status, 200, invited.text);
          return invited.body;
        }),
      );
      const answers = await Promise.all(
        hosts.map(({id}) =>
          this.write(
            name,
            `POST /v1/party-invites/${id}/accept`,
            {expected_version: 2},
            `accept ${id}`,
          ),
        ),
      );
      assert.deepEqual(answers.map(answer => answer.status).sort(), [200, 409]);
      await sleep(20);
    }
  }

  /**
   * Each acknowledged write is in the log once, as it was answered, and no other is. Nobody is ever
   * in two parties, and no commit has the time of a wrong clock.
   */
  async check() {
    this.isRunning = false;
    await this.ended;
    const {log} = this.cluster;
    const commits = run(['history', ...log, '--json'])
      .trim()
      .split('\n')
      .map(JSON.parse);
    const written = commits.filter(commit => commit.ok && commit.command.request_id);
    const keyOf = commit => commit.command.request_id.replace('http/', '');
    assert.deepEqual(written.map(keyOf).sort(), [...this.acknowledged.keys()].sort());
    for (const commit of written) {
      const answer = this.acknowledged.get(keyOf(commit));
      assert.equal(answer.party_id ?? answer.id, commit.events[0].party);
    }
    assert.ok(
      written.every(({at}) => this.began - 1000 <= Date.parse(at) && Date.parse(at) <= Date.now()),
    );
    // Nobody leaves a party under this load.
    const seatings = written.filter(commit => ['create', 'accept'].includes(commit.command.do));
    assert.equal(new Set(seatings.map(commit => commit.command.actor)).size, seatings.length);
    const seated = JSON.parse(run(['show', ...log, '--json'])).parties.flatMap(party =>
      party.members.map(member => member.id),
    );
    assert.deepEqual(seated.sort(), seatings.map(commit => commit.command.actor).sort());
    assert.equal(JSON.parse(run(['verify', ...log, '--json'])).ok, true);
    return written.length;
  }
}

/**
 * Each gives the milliseconds from the fault, or the database's return, until a new write is
 * served.
 */
function faults(cluster, database, load, more) {
  const untilServed = async () => {
    const since = performance.now();
    await eventually(() => load.lastServed > since);
    return performance.now() - since;
  };
  return {
    async kill() {
      await cluster.kill(await cluster.owner());
      const took = await untilServed();
      await cluster.add();
      return took;
    },
    async pause() {
      const owner = await cluster.owner();
      owner.process.kill('SIGSTOP');
      await owner.untilPaused();
      return untilServed().finally(() => owner.process.kill('SIGCONT'));
    },
    ...(cluster.nodes[0].relay && {
      // Every other time for longer than the edges wait.
      async cut(round) {
        const {relay} = await cluster.owner();
        relay.isCut = true;
        await sleep(cluster.leaseMs * (round % 2 === 0 ? 1.5 : 0.2));
        relay.isCut = false;
        const since = performance.now();
        await cluster.serving();
        return performance.now() - since;
      },
    }),
    async restart(round) {
      await database.control(round % 2 === 0 ? 'crash' : 'stop');
      if (round % 4 >= 2) await sleep(cluster.leaseMs);
      await database.control('start');
      return untilServed();
    },
    ...more?.(cluster, untilServed, database),
    ...database.faults?.(cluster, untilServed),
  };
}

/**
 * Returns how long service was away after each mishap, by kind, and how many writes were checked.
 * `more` gives further faults. Some faults vary with the round, which counts from `first`.
 */
async function injectFaults(cluster, database, rounds, more, first = 0) {
  const load = new Load(cluster);
  const outages = {};
  try {
    for (let round = first; round < first + rounds; ++round) {
      for (const [kind, inject] of Object.entries(faults(cluster, database, load, more))) {
        await cluster.serving();
        const before = load.acknowledged.size;
        await eventually(() => load.acknowledged.size > before + 100);
        (outages[kind] ??= []).push(await inject(round));
      }
    }
    return {outages, writes: await load.check()};
  } catch (error) {
    // The load and the nodes would keep the process alive, and the failure would look like a hang.
    console.error(error);
    process.exit(1);
  }
}

const loadRules = {friends_only: false, heartbeat_timeout: 'never'};

module.exports = {loadRules, injectFaults};
