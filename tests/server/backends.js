// What a game's backend uses: named keys, and a reader of server-sent events.

const assert = require('node:assert/strict');
const {once} = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const {eventually, keys} = require('./clients');
const {scratch} = require('./servers');

const keyOf = name => `the-key-of-${name}-which-is-long-enough-to-be-safe`;
const bearer = key => ({Authorization: `Bearer ${key}`});

/** A file for `--admin-keys`, from each name's scopes. */
function keysFile(scopes) {
  const file = path.join(scratch(), 'keys');
  const lines = Object.entries(scopes).map(([name, own]) => `${name} ${own} ${keyOf(name)}\n`);
  fs.writeFileSync(file, lines.join(''));
  return file;
}

/** It keeps what it has read from one connection to the next, as an `EventSource` does. */
class Feed {
  commits = [];
  errors = [];
  lastId;

  constructor(query = '', key = keys.PARTYLOG_ADMIN_KEY) {
    Object.assign(this, {query, key});
  }

  async connect(server) {
    const headers = {...bearer(this.key), ...(this.lastId && {'Last-Event-ID': this.lastId})};
    const request = http.get(`http://${server.address}/v1/admin/feed${this.query}`, {headers});
    [this.response] = await once(request, 'response');
    assert.equal(this.response.headers['content-type'], 'text/event-stream');
    let unread = '';
    this.response.setEncoding('utf8').on('data', text => {
      const messages = (unread + text).split('\n\n');
      unread = messages.pop();
      for (const message of messages) this.take(message);
    });
    this.response.on('error', () => {});
    this.closed = new Promise(done => this.response.on('close', done));
    await eventually(() => this.lastId);
    return this;
  }

  take(message) {
    const {id, event, data} = Object.fromEntries(
      message.split('\n').map(line => line.match(/^(\w+): (.*)$/s).slice(1)),
    );
    this.lastId = id ?? this.lastId;
    if (data) (event === 'error' ? this.errors : this.commits).push(JSON.parse(data));
  }

  /** The positions that it has, once it has `last`. */
  async through(last) {
    await eventually(() => this.commits.at(-1)?.position >= last);
    return this.commits.map(({position}) => position);
  }
}

module.exports = {Feed, bearer, keyOf, keysFile};
