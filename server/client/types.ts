import type {components} from './api.js';

type Schemas = components['schemas'];

export type Command = Schemas['Command'];
export type Query = Schemas['Query'];
export type Line = Schemas['Line'];
export type Reason = Schemas['Reason'];
/** The answer to a command or a message. */
export type Answer = Schemas['Answer'];
export type Party = Schemas['Party'];
export type Member = Schemas['Member'];
export type Invite = Schemas['Invite'];
export type Ticket = Schemas['Ticket'];
export type Match = Schemas['Match'];
export type QueueStatus = Schemas['QueueStatus'];
export type Listing = Schemas['Listing'];
export type Push = Schemas['Push'];
export type Change = Schemas['Change'];
export type PartyMessage = Schemas['PartyMessage'];
export type SocketMessage = Schemas['SocketMessage'];

/** The fields that each query's answer has, unless it is refused. */
interface Found {
  party_of: {party: Party | null};
  members: {members: string[]};
  same_party: {same: boolean};
  invites: {received: Invite[]; sent: Invite[]};
  view: {party: Party};
  ticket: {ticket: Ticket | null};
  match: {match: Match | null};
  queues: {queues: QueueStatus[]};
  find: {parties: Listing[]};
  code: {code_id?: number};
}

export type Refusal = Pick<Answer, 'retry_after' | 'retry_after_ms'> & {
  ok: false;
  reason: Reason;
  message: string;
};

export type AnswerTo<Ask extends Query['ask']> =
  | ({ok: true; reason?: undefined; message?: undefined} & Found[Ask])
  | (Refusal & {[Field in keyof Found[Ask]]?: undefined});
