import {asDelay, type Connection} from './connection.js';
import type {Answer, Line, Party, Reason} from './types.js';

interface Pending {
  tag: number;
  text: string;
  mayRepeat: boolean;
  /** The party that the player believes to be in: 0 for none, and absent if they cannot know. */
  meantFor?: number;
  /** By `performance.now`. */
  deadline: number;
  wasSent: boolean;
  settle(answer: Answer): void;
}

const betweenTriesMs = 250;
const longestLineBytes = 65_000;

/** Half a character, which cutting a string short can leave, is not valid in the server's JSON. */
const mended = (_key: string, value: unknown): unknown =>
  typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\ufffd') : value;

/** Sends lines one at a time, so that a retry cannot overtake or be overtaken. */
export class Outbox {
  readonly #connection: Connection;
  readonly #timeoutMs: number;
  readonly #pending = new Set<Pending>();
  #inFlight: Pending | null = null;
  #lastTag = 0;
  #isClosed = false;

  constructor(connection: Connection, timeoutMs: number) {
    this.#connection = connection;
    this.#timeoutMs = asDelay(timeoutMs);
  }

  send(line: Line, mayRepeat: boolean, meantFor?: number): Promise<Answer> {
    return new Promise(resolve => {
      const tag = ++this.#lastTag;
      const text = JSON.stringify({...line, tag}, mended);
      if (new TextEncoder().encode(text).length > longestLineBytes) {
        const message = `the line is longer than ${longestLineBytes} bytes`;
        return resolve({ok: false, reason: 'invalid', message});
      }
      // After a long frame the answer may have arrived unread, so the socket gets a turn first.
      let timer = setTimeout(() => {
        timer = setTimeout(() => this.#giveUp(pending));
      }, this.#timeoutMs);
      const settle = (answer: Answer): void => {
        clearTimeout(timer);
        this.#pending.delete(pending);
        if (this.#inFlight === pending) this.#inFlight = null;
        resolve(answer);
        this.sendNext();
      };
      const deadline = performance.now() + this.#timeoutMs;
      const pending = {tag, text, mayRepeat, meantFor, deadline, wasSent: false, settle};
      this.#pending.add(pending);
      if (this.#isClosed) return this.#giveUp(pending);
      this.#connection.hurry();
      this.sendNext();
    });
  }

  sendNext(): void {
    const [next] = this.#pending;
    if (!next || this.#inFlight || !this.#connection.isOnline) return;
    // Its timer is about to give it up.
    if (next.deadline <= performance.now()) return;
    this.#inFlight = next;
    next.wasSent = true;
    const {text, meantFor} = next;
    this.#connection.send(
      meantFor === undefined ? text : `${text.slice(0, -1)},"meant_for":${meantFor}}`,
    );
  }

  /** `party` is what the pushes so far add up to. The server leaves it out of a command's answer. */
  receive({type: _, tag, moved_to, ...answer}: Answer, party: Party | null): void {
    const pending = this.#inFlight;
    // The tag is null if the server could not read the line.
    if (!pending || (tag ?? pending.tag) !== pending.tag) return;
    if (party && answer.at && !answer.repeated) answer.party ??= party;
    if (moved_to !== undefined) {
      for (const later of this.#pending)
        later.meantFor = later.meantFor === undefined ? undefined : moved_to;
    }
    const isPassing = answer.reason === 'unavailable' || answer.reason === 'outcome_unknown';
    if (!isPassing || !pending.mayRepeat) return pending.settle(answer);
    setTimeout(() => {
      if (this.#inFlight !== pending) return;
      this.#inFlight = null;
      this.sendNext();
    }, betweenTriesMs);
  }

  connectionLost(isUnauthorized: boolean): void {
    if (this.#inFlight?.mayRepeat === false) this.#giveUp(this.#inFlight);
    if (isUnauthorized) this.#pending.forEach(pending => this.#giveUp(pending, 'unauthorized'));
    this.#inFlight = null;
  }

  /** Call it once the connection is closed. */
  close(): void {
    this.#isClosed = true;
    this.#pending.forEach(pending => this.#giveUp(pending));
  }

  #giveUp({wasSent, settle}: Pending, ifUnsent: Reason = 'unavailable'): void {
    const {isOnline, failure} = this.#connection;
    const message = isOnline ? 'The server did not answer in time.' : failure;
    settle({ok: false, reason: wasSent ? 'outcome_unknown' : ifUnsent, message});
  }
}
