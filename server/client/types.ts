import type {components} from './api.js';

type Schemas = components['schemas'];

export type Command = Schemas['Command'];
export type Query = Schemas['Query'];
export type Line = Schemas['Line'];
export type Answer = Schemas['Answer'];
export type Party = Schemas['Party'];
export type Member = Schemas['Member'];
export type Invite = Schemas['Invite'];
export type Ticket = Schemas['Ticket'];
export type Match = Schemas['Match'];
export type Queue = Schemas['Queue'];
export type Listing = Schemas['Listing'];
export type Push = Schemas['Push'];
export type Change = Schemas['Change'];
export type PartyMessage = Schemas['PartyMessage'];
export type SocketMessage = Schemas['SocketMessage'];
