// The parts of the subcommands' JSON that the pages read. docs/cli.md has all of it.

type Flags = Record<string, string | number | boolean | string[] | null | undefined>;
type Child = Node | string | false | null | undefined | Child[];
/** Milliseconds since 1970. */
type Period = {from: number; to: number};
/** Fills `root`, and gives a function to call when a lesser part of the URL has changed. */
type Page = (root: HTMLElement, signal: AbortSignal) => Promise<() => void>;
type Highlighted = 'host' | 'removal' | 'refusal';

type Extent = {first: number; first_at: string | null; last: number; last_at: string | null};
type Seen = {first_seen: string | null; last_seen: string | null};
type KnownPlayer = Seen & {player: string; names: (Seen & {name: string})[]};
type Explanation = {kind: string; cause: string; at: string; positions: number[]; text: string};
type Stay = {player: string; name: string | null; party: number; from: string; to: string | null};
type Rules = {queues?: Record<string, Record<string, unknown>>; [rule: string]: unknown};
type Seat = {player: string; team: number; entry: number};

type Commit = {
  position: number;
  at: string;
  command: {do: string; actor?: string; origin?: string};
  events: {
    type: string;
    party?: number;
    player?: string;
    entry?: number;
    match?: string;
    seats?: Seat[];
    rules?: Rules;
  }[];
  party?: number;
  text: string;
  highlight?: Highlighted;
};

type Member = {
  id: string;
  name: string | null;
  online: boolean;
  ready: boolean;
  data?: object;
  properties?: object;
};
type Party = {
  id: number;
  leader: string;
  state: string;
  version: number;
  max_size: number;
  access: string;
  listed: boolean;
  members: Member[];
  suggested: string[];
  requests: string[];
  banned: string[];
  data?: object;
  tags?: object;
  settings?: object;
  ready_check?: {ends_at: string};
  last_match?: string;
};
type Invite = {id: number; from: string; to: string; expires_at: string | null};
type PartyState = {party: Party | null; invites: Invite[]};
type Step = {position: number; before: PartyState; after: PartyState};

type Span = {
  condition: 'member' | 'leader' | 'offline' | 'queued';
  party?: number;
  from: string | null;
  to: string | null;
};
type Lane = {player: string; name: string | null; spans: Span[]};
type Mark = {kind: Highlighted; player: string | null; at: string; position: number; text: string};
type Timeline = {
  from: string;
  to: string;
  lanes: Lane[];
  marks: Mark[];
  players_left_out: number;
  refusals_left_out: number;
};

type Topic = {type?: string; cause?: string; reason?: string};
type Series = Topic & {removal?: boolean; total: number; players: number; by_interval: number[]};
type Statistics = {start: string; players_estimated: boolean; events: Series[]; refusals: Series[]};
type Spike = {
  since: string;
  until: string;
  players: number;
  parties: number;
  surges: (Topic & {count: number; normal: number})[];
  in_common: {kind: string; value: string; commits: number}[];
  commits: number;
  host_change: {position: number; at: string} | null;
};
type Group = {
  player?: string;
  party?: number;
  commits: number;
  removals: number;
  refusals: number;
  counts: Record<string, number>;
};

type Difference = {
  position: number;
  at: string;
  command: object;
  text: {recorded: string; new: string};
};
type Matchmaking = {
  matched: number;
  median_wait_ms: number;
  p90_wait_ms: number;
  rating_gap: number;
  team_gap: number;
};
type QueueComparison = {queue: string; entries: number; recorded: Matchmaking; new: Matchmaking};
type Fork = {
  position: number;
  requests: number;
  meaningless: number;
  guessed: number;
  undecidable: number;
  differences: Difference[];
  queues?: QueueComparison[];
  party: {recorded: Party | null; new: Party | null};
};
