import type {Connection} from './connection.js';
import type {Answer, Line} from './types.js';

interface Pending {
  tag: number;
  text: string;
  mayRepeat: boolean;
  wasSent: boolean;
  settle(answer: Answer): void;
}

const betweenTriesMs = 250;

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
    this.#timeoutMs = timeoutMs;
  }

  send(line: Line, mayRepeat: boolean): Promise<Answer> {
    return new Promise(resolve => {
      const tag = ++this.#lastTag;
      const text = JSON.stringify({...line, tag});
      const timer = setTimeout(() => giveUp(pending), this.#timeoutMs);
      const settle = (answer: Answer): void => {
        clearTimeout(timer);
        this.#pending.delete(pending);
        if (this.#inFlight === pending) this.#inFlight = null;
        resolve(answer);
        this.sendNext();
      };
      const pending = {tag, text, mayRepeat, wasSent: false, settle};
      this.#pending.add(pending);
      if (this.#isClosed) giveUp(pending);
      else this.sendNext();
    });
  }

  sendNext(): void {
    const [next] = this.#pending;
    if (!next || this.#inFlight || !this.#connection.isOnline) return;
    this.#inFlight = next;
    next.wasSent = true;
    this.#connection.send(next.text);
  }

  receive({type: _, tag, ...answer}: Answer): void {
    const pending = this.#inFlight;
    // The tag is null if the server could not read the line.
    if (!pending || (tag ?? pending.tag) !== pending.tag) return;
    const isPassing = answer.reason === 'unavailable' || answer.reason === 'outcome_unknown';
    if (!isPassing || !pending.mayRepeat) return pending.settle(answer);
    setTimeout(() => {
      if (this.#inFlight !== pending) return;
      this.#inFlight = null;
      this.sendNext();
    }, betweenTriesMs);
  }

  connectionLost(): void {
    if (this.#inFlight?.mayRepeat === false) giveUp(this.#inFlight);
    this.#inFlight = null;
  }

  /** Call it once the connection is closed. */
  close(): void {
    this.#isClosed = true;
    this.#pending.forEach(giveUp);
  }
}

function giveUp({wasSent, settle}: Pending): void {
  settle(
    wasSent
      ? {ok: false, reason: 'outcome_unknown', message: 'The server did not answer in time.'}
      : {ok: false, reason: 'unavailable', message: 'The server cannot be reached.'},
  );
}
