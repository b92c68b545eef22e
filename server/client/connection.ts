import type {SocketMessage} from './types.js';

/** The part of a browser's `WebSocket` that is used. The `ws` package has it too. */
export interface Socket {
  addEventListener(type: 'open' | 'error', listener: () => void): void;
  addEventListener(type: 'close', listener: (event: {reason: string}) => void): void;
  addEventListener(type: 'message', listener: (event: {data: unknown}) => void): void;
  send(text: string): void;
  close(): void;
}

export interface ConnectionOptions {
  /** The server, such as `https://parties.example`. */
  url: string;
  /**
   * The player's token. A function is called for each connection, and again when the token is
   * about to expire. The connection ends with a token that is not renewed.
   */
  token: string | (() => string | Promise<string>);
  /** By default the global one, which Node has from version 22. */
  WebSocket?: new (url: string) => Socket;
  /** The time between heartbeats. Twice that in silence counts as a lost connection. */
  heartbeatMs?: number;
}

interface Handlers {
  message(message: SocketMessage): void;
  lost(cause: string, isUnauthorized: boolean): void;
  heartbeat(): void;
}

const firstBackoffMs = 200;
const longestBackoffMs = 10_000;

/** A timer takes anything longer for 1 ms. */
export const asDelay = (ms: number): number => Math.min(ms, 2 ** 31 - 1);

/** A signed-in socket, which is opened again whenever it closes or falls silent. */
export class Connection {
  isOnline = false;
  /** Why it was last lost. */
  failure = 'The server cannot be reached.';

  readonly #options: Required<ConnectionOptions>;
  readonly #handlers: Handlers;
  #socket: Socket | null = null;
  #backoffMs = firstBackoffMs;
  #rejections = 0;
  /** When the next attempt begins; 0 during one. */
  #retryAt = 0;
  /** Ends the current attempt, or the wait for the next. */
  #cancel = (): void => {};

  constructor(options: ConnectionOptions, handlers: Handlers) {
    const {token, WebSocket = globalThis.WebSocket, heartbeatMs = 10_000} = options;
    if (!token) throw new TypeError('The option token is missing.');
    if (!WebSocket) throw new TypeError("Pass the option WebSocket, such as the ws package's.");
    if (!/^(http|ws)s?:\/\//.test(options.url))
      throw new TypeError(`The url must begin with https:// or http://, unlike '${options.url}'.`);
    const url = options.url.replace(/^http/, 'ws').replace(/\/*$/, '/v1/socket?changes=true');
    this.#options = {url: new URL(url).href, token, WebSocket, heartbeatMs: asDelay(heartbeatMs)};
    this.#handlers = handlers;
    void this.#open();
  }

  send(text: string): void {
    this.#socket?.send(text);
  }

  /** A player who has been rejected may have logged in since. */
  hurry(): void {
    if (this.#rejections > 0 && this.#retryAt > performance.now() + firstBackoffMs)
      this.#openIn(firstBackoffMs);
  }

  lose(cause: string, isRejection = false): void {
    this.failure = cause;
    this.#rejections = isRejection ? this.#rejections + 1 : 0;
    // At random, so that a restarted server does not get all its players at once.
    this.#openIn(this.#backoffMs * (0.5 + Math.random() / 2));
    this.#backoffMs = Math.min(2 * this.#backoffMs, longestBackoffMs);
    // The first may only have been a stale token.
    this.#handlers.lost(cause, this.#rejections > 1);
  }

  close(): void {
    this.failure = 'The client is closed.';
    this.#retryAt = 0;
    this.#cancel();
  }

  async #open(): Promise<void> {
    const {url, WebSocket, heartbeatMs} = this.#options;
    this.#retryAt = 0;
    let isOver = false;
    let silentBeats = 0;
    const lose = (cause: string): void => {
      if (!isOver) this.lose(cause);
    };
    const heartbeats = setInterval(() => {
      if (++silentBeats > 2) lose('The server does not answer.');
      else if (this.isOnline) this.#handlers.heartbeat();
    }, heartbeatMs);
    this.#cancel = () => {
      isOver = true;
      clearInterval(heartbeats);
      this.isOnline = false;
      this.#socket?.close();
      this.#socket = null;
    };

    try {
      // A moment later, so that no handler is called before the constructor has returned.
      const signIn = await Promise.resolve().then(() => this.#tokenMessage());
      if (isOver) return;
      const socket = (this.#socket = new WebSocket(url));
      socket.addEventListener('open', () => socket.send(signIn));
      socket.addEventListener('error', () => lose('The server cannot be reached.'));
      socket.addEventListener('close', ({reason}) => lose(reason || 'The connection has closed.'));
      socket.addEventListener('message', ({data}) => {
        silentBeats = 0;
        try {
          if (!isOver) this.#receive(JSON.parse(String(data)));
        } catch {
          lose('The server has sent what the client cannot read.');
        }
      });
    } catch (error) {
      lose(String(error));
    }
  }

  async #tokenMessage(): Promise<string> {
    const {token} = this.#options;
    return JSON.stringify({token: typeof token === 'string' ? token : await token()});
  }

  async #renew(): Promise<void> {
    const socket = this.#socket;
    // If the login service fails, the server asks again while the old token lasts.
    const renewal = await this.#tokenMessage().catch(() => null);
    if (renewal && socket === this.#socket) this.send(renewal);
  }

  #receive(message: SocketMessage): void {
    if (message.type === 'expiring') return void this.#renew();
    if (message.type === 'rejected') return this.lose(message.message, true);
    if (message.type === 'welcome') {
      this.isOnline = true;
      this.#backoffMs = firstBackoffMs;
      this.#rejections = 0;
    }
    this.#handlers.message(message);
  }

  #openIn(ms: number): void {
    this.#cancel();
    const timer = setTimeout(() => this.#open(), ms);
    this.#retryAt = performance.now() + ms;
    this.#cancel = () => clearTimeout(timer);
  }
}
