import {syncOf} from './changes.js';
import {Connection, type ConnectionOptions} from './connection.js';
import {Outbox} from './outbox.js';
import {PlayerState} from './player_state.js';
import type * as api from './types.js';

export type * from './types.js';

export interface Options extends ConnectionOptions {
  /** How long a line is retried; by default 30 s. Keep it below the log's `request_window`. */
  timeoutMs?: number;
}

/** Each kind of push is an event, and so are these. */
export type Events = {[Push in api.Push as Push['type']]: Push} & {
  /** `isOnline`, `party`, `invites`, `ticket` or `match` may have changed. */
  change: undefined;
  /** What another member said. */
  message: api.PartyMessage;
  /** Why the connection was lost or could not be made. The client tries again. */
  offline: string;
};

/** One player's connection to `partylog serve`. It connects at once, and stays so until `close`. */
export class Client {
  readonly #state = new PlayerState();
  readonly #connection: Connection;
  readonly #outbox: Outbox;
  readonly #listeners = new Set<{type: keyof Events; listener(event: unknown): void}>();
  /** A player's request ids must differ across their devices. They are no secret. */
  readonly #requestPrefix = Math.random().toString(36).slice(2);
  #requests = 0;
  #player: string | null = null;

  constructor(options: Options) {
    this.#connection = new Connection(options, {
      message: message => this.#receive(message),
      lost: cause => {
        this.#outbox.connectionLost();
        this.#emit('offline', cause);
        this.#emit('change', undefined);
      },
      heartbeat: () => {
        // Outside a party a heartbeat would be refused, and logged.
        void this.#outbox.send(this.party ? {do: 'heartbeat'} : {ask: 'ticket'}, false);
      },
    });
    this.#outbox = new Outbox(this.#connection, options.timeoutMs ?? 30_000);
  }

  get isOnline(): boolean {
    return this.#connection.isOnline;
  }

  /** Null until the first connection is made. */
  get player(): string | null {
    return this.#player;
  }

  get party(): api.Party | null {
    return this.#state.party;
  }

  /** Those to the player, and those from them. */
  get invites(): api.Invite[] {
    return [...this.#state.invites.values()];
  }

  get ticket(): api.Ticket | null {
    return this.#state.ticket;
  }

  /** The match that the player plays, or is asked to confirm. */
  get match(): api.Match | null {
    return this.#state.match;
  }

  /**
   * Commands run in the order of the calls, and each at most once. A refusal is an answer, and so
   * is a timeout: `unavailable` if the command did not run, and `outcome_unknown` if it may have.
   */
  run(command: api.Command): Promise<api.Answer> {
    const request_id = command.request_id ?? `${this.#requestPrefix}-${++this.#requests}`;
    return this.#outbox.send({...command, request_id}, true);
  }

  ask(query: api.Query): Promise<api.Answer> {
    return this.#outbox.send(query, true);
  }

  /** Sends any JSON value to the other members who are online. It is not retried. */
  say(message: unknown): Promise<api.Answer> {
    return this.#outbox.send({say: message}, false);
  }

  /** Returns a function that removes the listener. */
  on<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): () => void {
    const entry = {type, listener};
    this.#listeners.add(entry);
    return () => void this.#listeners.delete(entry);
  }

  close(): void {
    this.#connection.close();
    this.#outbox.close();
    this.#emit('change', undefined);
  }

  #receive(message: api.SocketMessage): void {
    if (message.type === 'welcome') {
      this.#player = message.player;
      this.#outbox.sendNext();
    } else if (message.type === 'message') {
      this.#emit('message', message);
    } else if ('ok' in message) {
      this.#outbox.receive(message, this.party);
    } else if (message.type === 'change') {
      this.#receive(syncOf(this.party!, message));
    } else if ('position' in message) {
      if (this.#state.applyPush(message)) this.#emit('change', undefined);
      this.#emit(message.type, message);
    }
  }

  /** Listeners run a moment later, so that one that throws cannot upset the client. */
  #emit(type: keyof Events, event: Events[keyof Events]): void {
    for (const entry of this.#listeners) {
      if (entry.type === type) queueMicrotask(() => entry.listener(event));
    }
  }
}
