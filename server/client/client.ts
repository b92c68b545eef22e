import {syncOf} from './changes.js';
import {Connection, type ConnectionOptions} from './connection.js';
import {Outbox} from './outbox.js';
import {PlayerState} from './player_state.js';
import type * as api from './types.js';

export type * from './types.js';

export interface Options extends ConnectionOptions {
  /** How long a line is retried; by default 30 s. Keep it below the log's `request_window`. */
  timeoutMs?: number;
  /** What `keptCode` was before a reload. */
  keptCode?: string | null;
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
  #keptCode: string;

  constructor(options: Options) {
    this.#keptCode = options.keptCode ?? '';
    this.#connection = new Connection(options, {
      message: message => this.#receive(message),
      lost: (cause, isUnauthorized) => {
        this.#outbox.connectionLost(isUnauthorized);
        this.#emit('offline', cause);
        this.#emit('change', undefined);
      },
      heartbeat: () => {
        // Outside a party a heartbeat would be refused, and logged.
        void this.#outbox.send(this.party ? {do: 'heartbeat'} : {ask: 'members'}, false);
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

  /** Holds the last join code that the player made. Store it as a secret, for the option. */
  get keptCode(): string {
    return this.#keptCode;
  }

  /**
   * Commands run in the order of the calls, and each at most once. A refusal is an answer, and so
   * is a timeout: `unavailable` if the command did not run, and `outcome_unknown` if it may have.
   */
  run(command: api.Command): Promise<api.Answer> {
    const request_id = command.request_id ?? `${this.#requestPrefix}-${++this.#requests}`;
    return this.#outbox.send({...command, request_id}, true, this.#believedParty);
  }

  ask<Ask extends api.Query['ask']>(query: api.Query & {ask: Ask}): Promise<api.AnswerTo<Ask>> {
    return this.#outbox.send(query, true) as Promise<api.AnswerTo<Ask>>;
  }

  /** Sends any JSON value to the other members who are online. It is not retried. */
  say(message: unknown): Promise<api.Answer> {
    return this.#outbox.send({say: message}, false, this.#believedParty);
  }

  /** The last join code that the player made, if it still leads to their party. */
  async joinCode(): Promise<string | null> {
    const [id, code] = this.#keptCode.split(' ');
    return code && `${(await this.ask({ask: 'code'})).code_id}` === id ? code : null;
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

  get #believedParty(): number | undefined {
    return this.#state.isKnown ? (this.party?.id ?? 0) : undefined;
  }

  #receive(message: api.SocketMessage): void {
    if (message.type === 'welcome') {
      this.#player = message.player;
      this.#outbox.sendNext();
    } else if (message.type === 'message') {
      this.#emit('message', message);
    } else if ('ok' in message) {
      if (message.code) this.#keptCode = `${message.code_id} ${message.code}`;
      this.#outbox.receive(message, this.party);
    } else if (message.type === 'change') {
      const sync = syncOf(this.party, message);
      if (sync) this.#receive(sync);
      else this.#connection.lose('The client is out of step with the server.');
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
