// An owner that hangs in the middle of a statement.

const {randomInt} = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const {eventually, keys} = require('./clients');
const {scratch, withPreloaded} = require('./servers');

const directory = scratch();

/** Text from the statements of an append, the leases, and each step of an erasure. */
const statements = [
  'WITH moved',
  'SET lease_until',
  'INSERT INTO partylog_nodes',
  'FOR SHARE',
  'INSERT INTO partylog_index',
  'DELETE FROM partylog_index',
  'UPDATE partylog_frames SET realm',
  'CLUSTER partylog_derived',
];

/** `env` for a node that `hang` can stop. */
function withHanging(env) {
  const {LD_PRELOAD} = withPreloaded('pausing_client');
  return {...env, LD_PRELOAD: `${env.LD_PRELOAD} ${LD_PRELOAD}`, PAUSE_DIR: directory};
}

let guests = 0;

/**
 * Begins an erasure, and stops the owner at a random byte of `statement` or of the message after
 * it. Another node has to serve and finish the erasure meanwhile.
 */
async function hang(cluster, untilServed, database, statement) {
  const owner = await cluster.owner();
  const {pid} = owner.process;
  const guest = `guest${++guests}`;
  await eventually(async () => (await owner.admin({do: 'connect', actor: guest})).ok);
  const headers = {Authorization: `Bearer ${keys.PARTYLOG_ADMIN_KEY}`};
  fs.writeFileSync(path.join(directory, String(pid)), `${randomInt(1, 3)} ${statement}`);
  owner.request('POST', '/v1/admin/erase', {players: [guest]}, headers).catch(() => {});
  await owner.untilPaused();
  try {
    const took = await untilServed();
    const successor = await cluster.owner(cluster.nodes.filter(node => node !== owner));
    const isFinished = async () => (await successor.metric('erasures')) === 0;
    await eventually(isFinished).catch(async cause => {
      const sessions = await database.sql(
        'SELECT application_name, state, backend_xmin, query FROM pg_stat_activity',
      );
      const said = `after a hang at ${statement}, the successor said: ${successor.stderr}`;
      throw new Error(`${said}\nThe sessions were:\n${sessions}`, {cause});
    });
    return took;
  } finally {
    owner.process.kill('SIGCONT');
  }
}

/** For `injectFaults`. */
function hangs(cluster, untilServed, database) {
  return Object.fromEntries(
    statements.map(text => [`hang at ${text}`, () => hang(cluster, untilServed, database, text)]),
  );
}

module.exports = {hangs, withHanging};
