# Snapshots and the history index. A snapshot can be the base of a pruned log, and digests cover its
# records, so the rules of the log's schema hold here too: only add, and only optional fields.
@0xa7e43c19b58d6f02;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("partylog::schema");

using Log = import "../log/schema.capnp";

# A snapshot is one zstd frame around this header, as a packed message, and then the records. In
# layout 1 each record is such a message too.
struct SnapshotHeader {
  layout @0 :Int64; head @1 :Log.Head; time @2 :Int64; parent @3 :Data; generation @4 :Int64;
  retriesEnd @5 :Int64 = Log.absent; format @6 :Int64 = 1; hashKey @7 :Text;
  recordPages @8 :List(Int64); postingPages @9 :List(Int64);
}

struct Record {
  content :union {
    globals @0 :Globals;
    storedPlayer @1 :StoredPlayer;
    storedParty @2 :StoredParty;
    pendingInvite @3 :PendingInvite;
    joinCode @4 :JoinCode;
    entry @5 :Entry;
    ticket @6 :Ticket;
    playerMisses @7 :PlayerMisses;
    sourceMisses @8 :SourceMisses;
    receipt @9 :Receipt;
    cooldown @10 :Cooldown;
    pendingErasure @11 :PendingErasure;
    liveMatch @12 :LiveMatch;
    profile @13 :Log.Profile;
    recentWaits @14 :RecentWaits;
    suspension @15 :Suspension;
  }
}

struct Globals { rules @0 :Log.Rules; last @1 :LastIds; hasErased @2 :Bool; }
struct LastIds { party @0 :Int64; invite @1 :Int64; code @2 :Int64; entry @3 :Int64; ticket @4 :Int64; }

struct StoredPlayer { id @0 :Text; name @1 :Text; sessions @2 :List(Text); absence @3 :Absence; }
struct Absence {
  since @0 :Int64; goneAt @1 :Int64 = Log.absent; abandonAt @2 :Int64 = Log.absent;
  handOverAt @3 :Int64 = Log.absent;
}

enum PartyState { none @0; idle @1; queued @2; matched @3; closed @4; playing @5; }

struct Member {
  id @0 :Text; name @1 :Text; online @2 :Bool; ready @3 :Bool; joinedAt @4 :Int64;
  properties @5 :Log.Properties; data @6 :List(Log.NamedText); hostData @7 :List(Log.NamedText);
}

struct Party {
  id @0 :Int64;
  leader @1 :Text;
  state @2 :PartyState;
  maxSize @3 :Int64;
  version @4 :Int64;
  rosterVersion @5 :Int64;
  presenceSequence @6 :Int64;
  members @7 :List(Member);
  suggested @8 :List(Log.SubjectAndAgent);
  settings @9 :Log.Settings;
  entry @10 :Int64 = Log.absent;
  lastMatch @11 :Text;
  access @12 :Log.PartyAccess = invite;
  listed @13 :Bool;
  data @14 :List(Log.NamedText);
  tags @15 :List(Log.NamedText);
  requests @16 :List(Log.JoinRequest);
  banned @17 :List(Text);
  readyCheckEndsAt @18 :Int64 = Log.absent;
  hostData @19 :List(Log.NamedText);
}

struct Authorship { player @0 :Text; data @1 :List(Text); tags @2 :List(Text); settings @3 :Bool; }
struct StoredParty {
  party @0 :Party; ownMaxSize @1 :Int64 = Log.absent; provisional @2 :Bool;
  authors @3 :List(Authorship); lastQueue @4 :Text;
}

struct PendingInvite {
  id @0 :Int64; from @1 :Text; to @2 :Text; party @3 :Int64 = Log.absent;
  expiresAt @4 :Int64 = Log.absent; withParty @5 :Bool;
}

struct JoinCode {
  id @0 :Int64; party @1 :Int64; hash @2 :Text; usesLeft @3 :Int64;
  expiresAt @4 :Int64 = Log.absent; barred @5 :List(Text); isUnlimited @6 :Bool;
}

struct Entry {
  id @0 :Int64; party @1 :Int64 = Log.absent; tickets @2 :List(Log.TicketHolder);
  settings @3 :Log.Settings; properties @4 :Log.Properties; queuedAt @5 :Int64;
  expiresAt @6 :Int64 = Log.absent; match @7 :Text; confirmBy @8 :Int64 = Log.absent;
}

enum TicketState { none @0; queued @1; matched @2; }

struct Ticket {
  id @0 :Int64; entry @1 :Int64; player @2 :Text; state @3 :TicketState; match @4 :Text;
  token @5 :Text; handoffUntil @6 :Int64 = Log.absent; data @7 :List(Log.NamedText); queue @8 :Text;
}

struct LiveMatch {
  id @0 :Text; queue @1 :Text; region @2 :Text; teams @3 :Int64; seats @4 :List(Log.Seat);
  state @5 :Log.MatchState; endsAt @6 :Int64 = Log.absent; data @7 :List(Log.NamedText);
  backfilling @8 :Bool;
}
struct RecentWaits { id @0 :Text; waits @1 :List(Int64); }

struct PlayerMisses { player @0 :Text; misses @1 :Log.Misses; }
struct SourceMisses { source @0 :Text; misses @1 :Log.Misses; }

struct Cooldown { player @0 :Text; target @1 :Text; party @2 :Int64 = Log.absent; until @3 :Int64; }

struct Suspension { id @0 :Text; until @1 :Int64 = Log.absent; }

struct Made {
  invite @0 :Int64 = Log.absent; codeId @1 :Int64 = Log.absent; entry @2 :Int64 = Log.absent;
  ticket @3 :Int64 = Log.absent;
}

struct Receipt {
  actor @0 :Text; requestId @1 :Text; fingerprint @2 :Data; until @3 :Int64; position @4 :Int64;
  at @5 :Int64; made @6 :Made; party @7 :Party; isPruned @8 :Bool;
  command @9 :Int64 = Log.absent; changedFrom @10 :Int64 = Log.absent; left @11 :List(Text);
}

struct PendingErasure { position @0 :Int64; players @1 :List(Text); forgottenAt @2 :Int64 = Log.absent; }

# Two values of the index are packed messages. They may change whenever its layout does.
struct IndexRoot {
  layout @0 :Int64; shape @1 :IndexShape; after @2 :Int64; head @3 :Log.Head; salt @4 :Text;
}
struct IndexShape { blockCommits @0 :Int64; segmentBlocks @1 :Int64; eraSegments @2 :Int64; }

struct SegmentCounts { slices @0 :List(Slice); topics @1 :List(TopicCounts); }
struct Slice { firstAt @0 :Int64; lastAt @1 :Int64; commits @2 :Int64; refusingCommits @3 :Int64; }
struct TopicCounts {
  isRefusal @0 :Bool; name @1 :Text; cause @2 :Text; bySlice @3 :List(Int64); players @4 :Sketch;
}
struct Sketch { ranks @0 :Data; }
