# The stored form of a log; docs/log-format.md describes the whole.
#
# Only add: new fields, union members and enumerants go at the end. Each struct mirrors the C++
# struct of the same name, field by field, and codec.hpp refuses to run if they disagree.
@0xd1c5b7a94e3f2a61;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("partylog::schema");

# An optional number is absent when it has this value. An optional enum is absent when `none`.
# Times are milliseconds since 1970, durations are milliseconds, and "never" is the largest Int64.
const absent :Int64 = -0x8000000000000000;

enum Answer { none @0; no @1; yes @2; }

# Stands for any command or event that has no fields yet.
struct Nothing {}

# Storage

# `hash` stands for all commits up to `position`.
struct Head { log @0 :Data; position @1 :Int64; hash @2 :Data; }

struct Frame {
  # The oldest format version that reads this frame rightly.
  format @0 :UInt16;
  # After the last commit.
  head @1 :Head;
  generation @2 :Int64;
  # In formats 1 and 2: packed Commit messages end to end, and the size of each.
  sizes @3 :List(UInt32);
  commits @4 :Data;
  # Only if hashing the frame does not give the hash of its head.
  seal @5 :Data;
  # From format 3 on: the hash before the frame, and one block of `count` commits. The block is
  # what `compressed` expands to, if there is any, and then `plain`.
  previous @6 :Data;
  count @7 :UInt32;
  compressed @8 :Data;
  plain @9 :Data;
  # It is what a prune or an erasure has left of a longer frame.
  isTail @10 :Bool;
}

# What stands in for the commits that were pruned.
# Its `format` is as a frame's.
struct Base { format @0 :UInt16; head @1 :Head; snapshot @2 :Data; }

struct Commit {
  at @0 :Int64;
  generation @1 :Int64;
  release @2 :Text;
  request @3 :Request;
  facts @4 :Facts;
  events @5 :List(Event);
  refusal @6 :Refusal;
  retryUntil @7 :Int64 = .absent;
  format @8 :Int64 = 1;
  party @9 :Int64 = .absent;
  hashKey @10 :Text;
}

struct Facts {
  veto @0 :Answer;
  friends @1 :Answer;
  attitude @2 :Attitude;
  forbidden @3 :Answer;
  throttled @4 :Int64 = .absent;
  codeHash @5 :Text;
  seed @6 :Text;
  unanswered @7 :Answer;
  exceeded @8 :ClientLimit;
  profiles @9 :List(Profile);
  ping @10 :Int64 = .absent;
  found @11 :Int64 = .absent;
}

# A rating is absent when it is not a number.
struct Profile {
  player @0 :Text; rating @1 :Float64 = nan; attributes @2 :List(NamedText); avoid @3 :List(Text);
}

enum ClientLimit { none @0; bytes @1; alerts @2; }

struct Refusal { reason @0 :Reason; retryAfter @1 :Int64 = .absent; }

enum Reason {
  none @0; invalid @1; rateLimited @2; forbidden @3; requestIdReused @4; notConnected @5;
  partyNotFound @6; notInParty @7; notLeader @8; staleVersion @9; partyBusy @10;
  alreadyInParty @11; ticketAlreadyActive @12; self @13; noTarget @14; alreadyInvited @15;
  partyFull @16; alreadyMember @17; vetoed @18; notFriends @19; attitude @20; tooManyInvites @21;
  noInvite @22; notAllowed @23; noSuggestion @24; notMember @25; invalidCode @26;
  codeRedemptionCooldown @27; partyEnqueueDisabled @28; partyExceedsModeCapacity @29;
  notReady @30; partyMemberMustLeave @31; noTicket @32; partyTicketRequiresLeaderCancel @33;
  noHandoff @34; tooManyRequestIds @35; partyPrivate @36; approvalNeeded @37; partyLocked @38;
  tooManyMembers @39; banned @40; notBanned @41; tooManyBans @42; cooldown @43; alreadyAsked @44;
  tooManyRequests @45; noRequest @46; tooMuchData @47; noQueue @48; partySize @49; noProfile @50;
  noRegion @51; noMatch @52; inMatch @53; attributesDiffer @54; suspended @55; notSuspended @56;
}

# Rules, settings and properties

enum FormsOn { none @0; accept @1; invite @2; create @3; }
enum WhoInvites { none @0; member @1; leader @2; }
enum RepeatInvite { none @0; resend @1; refresh @2; refuse @3; }
enum LeaderLeaves { none @0; inherit @1; close @2; }
enum Attitude { none @0; hostile @1; neutral @2; friendly @3; }
enum PartyAccess { none @0; invite @1; request @2; friends @3; open @4; locked @5; }
enum Mode { none @0; matchOnly @1; gameSession @2; fleetAllocation @3; }

# A new rule needs a default here: it is the value that older logs read as.
struct Rules {
  maxSize @0 :Int64;
  formsOn @1 :FormsOn;
  whoInvites @2 :WhoInvites;
  inviteTtl @3 :Int64;
  invitesHoldSeats @4 :Bool;
  inviteOffline @5 :Bool;
  invitePartied @6 :Bool;
  repeatInvite @7 :RepeatInvite;
  notifyDecline @8 :Bool;
  friendsOnly @9 :Bool;
  minAttitude @10 :Attitude;
  acceptMoves @11 :Bool;
  leaderLeaves @12 :LeaderLeaves;
  allowPromote @13 :Bool;
  requireConnection @14 :Bool;
  offlineGrace @15 :Int64;
  heartbeatTimeout @16 :Int64;
  requireReady @17 :Bool;
  freezeWhileQueued @18 :Bool;
  holdAfterMatch @19 :Bool;
  reconnectGrace @20 :Int64;
  codeTtl @21 :Int64;
  codePlayerFailures @22 :Int64;
  codeSourceFailures @23 :Int64;
  codeCooldown @24 :Int64;
  queueEnabled @25 :Bool;
  ticketTtl @26 :Int64;
  handoffTtl @27 :Int64;
  requestWindow @28 :Int64;
  maxInvites @29 :Int64;
  abandonAfter @30 :Int64;
  clientRate @31 :Int64;
  checkOnEntry @32 :Bool;
  leaderTimeout @33 :Int64 = 0x7fffffffffffffff;
  inviteCooldown @34 :Int64;
  codeLength @35 :Int64 = 16;
  reusableCodes @36 :Bool;
  matchOffline @37 :Bool = true;
  blocksFailOpen @38 :Bool;
  queues @39 :List(NamedQueue);
}

enum MatchedBy { none @0; engine @1; host @2; }

struct NamedQueue { key @0 :Text; value @1 :QueueRules; }
struct QueueRules {
  teams @0 :Int64;
  teamSize @1 :Int64;
  minTeamSize @2 :Int64 = .absent;
  fillWait @3 :Int64;
  partySizes @4 :List(Int64);
  ratingGap @5 :Int64 = .absent;
  ratingStep @6 :Int64;
  ratingLimit @7 :Int64 = .absent;
  maxPing @8 :Int64 = .absent;
  pingStep @9 :Int64;
  pingLimit @10 :Int64 = .absent;
  widenEvery @11 :Int64;
  same @12 :List(Text);
  acceptWithin @13 :Int64;
  matchTtl @14 :Int64;
  matcher @15 :MatchedBy;
}

struct Settings {
  mode @0 :Mode;
  fleet @1 :Text;
  region @2 :Text;
  gameMode @3 :Text;
  minCount @4 :Int64;
  maxCount @5 :Int64 = .absent;
  countMultiple @6 :Int64;
  allowCrossRegion @7 :Bool;
  query @8 :Text;
  queue @9 :Text;
}

struct NamedText { key @0 :Text; value @1 :Text; }
struct NamedNumber { key @0 :Text; value @1 :Float64; }

struct Properties {
  stringProperties @0 :List(NamedText);
  numericProperties @1 :List(NamedNumber);
  attributes @2 :Text;
}

# Commands

struct Request {
  actor @0 :Text;
  party @1 :Int64 = .absent;
  expectedVersion @2 :Int64 = .absent;
  requestId @3 :Text;
  origin @4 :Text;
  client @5 :Bool;
  command :union {
    connect @6 :Connect;
    disconnect @7 :Disconnect;
    heartbeat @8 :Nothing;
    invite @9 :Invite;
    accept @10 :InviteChoice;
    decline @11 :InviteChoice;
    revoke @12 :Revoke;
    suggest @13 :Target;
    dismiss @14 :Target;
    create @15 :Create;
    leave @16 :Nothing;
    kick @17 :Target;
    promote @18 :Target;
    disband @19 :Nothing;
    createCode @20 :CreateCode;
    revokeCode @21 :RevokeCode;
    join @22 :Join;
    setSettings @23 :NewSettings;
    setReady @24 :SetReady;
    queue @25 :Queue;
    rematch @26 :Rematch;
    cancelQueue @27 :Nothing;
    queueSolo @28 :QueueSolo;
    cancelTicket @29 :CancelTicket;
    acceptMatch @30 :AcceptMatch;
    tick @31 :Nothing;
    resume @32 :Nothing;
    setRules @33 :SetRules;
    match @34 :Match;
    failQueue @35 :FailQueue;
    forceRemove @36 :ForcedTarget;
    forcePromote @37 :ForcedTarget;
    forceDisband @38 :ForceDisband;
    init @39 :Nothing;
    timeout @40 :Timeout;
    countRefusals @41 :Nothing;
    takeOver @42 :TakeOver;
    configure @43 :Configure;
    enter @44 :PartyChoice;
    askToJoin @45 :PartyChoice;
    approve @46 :Target;
    reject @47 :Target;
    withdraw @48 :Withdraw;
    ban @49 :Target;
    unban @50 :Target;
    setData @51 :SetData;
    setMemberData @52 :SetMemberData;
    startReadyCheck @53 :StartReadyCheck;
    erase @54 :Players;
    evict @55 :Subject;
    forget @56 :Forget;
    finishErasure @57 :Through;
    redact @58 :Nothing;
    confirmMatch @59 :MatchChoice;
    declineMatch @60 :MatchChoice;
    leaveMatch @61 :MatchChoice;
    setMatch @62 :MatchData;
    backfill @63 :MatchChoice;
    endMatch @64 :MatchData;
    noteWait @65 :Nothing;
    quickJoin @66 :QuickJoin;
    setHostData @67 :SetHostData;
    setHostMemberData @68 :SetHostMemberData;
    suspend @69 :Suspend;
    unsuspend @70 :ForcedTarget;
    dropCode @71 :RevokeCode;
  }
}

struct Connect { session @0 :Text; name @1 :Text; }
struct Disconnect { session @0 :Text; all @1 :Bool; }
struct Target { target @0 :Text; }
struct Invite { target @0 :Text; withParty @1 :Bool; }
struct InviteChoice { invite @0 :Int64 = .absent; from @1 :Text; party @2 :Int64 = .absent; }
struct Revoke { invite @0 :Int64 = .absent; target @1 :Text; }
struct Create {
  settings @0 :Settings; maxSize @1 :Int64 = .absent; access @2 :PartyAccess; listed @3 :Bool;
  data @4 :List(NamedText); tags @5 :List(NamedText);
}
struct Configure { access @0 :PartyAccess; listed @1 :Answer; maxSize @2 :Int64 = .absent; }
struct PartyChoice { party @0 :Int64 = .absent; player @1 :Text; withParty @2 :Bool; }
struct QuickJoin { tags @0 :List(NamedText); }
struct Withdraw { party @0 :Int64; }
struct SetData { data @0 :List(NamedText); tags @1 :List(NamedText); keepReady @2 :Bool; }
struct SetMemberData { data @0 :List(NamedText); }
struct StartReadyCheck { ttl @0 :Int64 = .absent; }
struct CreateCode { maxUses @0 :Int64 = .absent; }
struct RevokeCode { codeId @0 :Int64; }
struct Join { code @0 :Text; source @1 :Text; }
struct NewSettings { settings @0 :Settings; }
struct SetReady { ready @0 :Bool; properties @1 :Properties; }
struct Queue { settings @0 :Settings; ttl @1 :Int64 = .absent; }
struct Rematch { match @0 :Text; ttl @1 :Int64 = .absent; }
struct QueueSolo { settings @0 :Settings; ttl @1 :Int64 = .absent; properties @2 :Properties; }
struct CancelTicket { ticket @0 :Int64; }
struct AcceptMatch { token @0 :Text; }
struct SetRules { rules @0 :List(NamedText); }
struct Match {
  entries @0 :List(Int64); match @1 :Text; data @2 :List(NamedText); teams @3 :List(List(Int64));
  region @4 :Text;
}
struct MatchChoice { match @0 :Text; }
struct MatchData { match @0 :Text; data @1 :List(NamedText); }
struct FailQueue { entry @0 :Int64; note @1 :Text; }
struct SetHostData { party @0 :Int64; data @1 :List(NamedText); }
struct SetHostMemberData { target @0 :Text; data @1 :List(NamedText); }
struct Suspend { target @0 :Text; note @1 :Text; ttl @2 :Int64 = .absent; }
struct ForcedTarget { target @0 :Text; note @1 :Text; }
struct ForceDisband { party @0 :Int64; note @1 :Text; }
struct Timeout { timer @0 :TimerKind; id @1 :Int64 = .absent; player @2 :Text; }
struct TakeOver { node @0 :Text; }
struct Players { players @0 :List(Text); }
struct Forget {
  through @0 :Int64; players @1 :List(Text); key @2 :Text; words @3 :List(Text);
  texts @4 :List(Text);
}
struct Through { through @0 :Int64; }

enum TimerKind {
  none @0; invite @1; code @2; entry @3; handoff @4; grace @5; heartbeat @6; abandonment @7;
  request @8; readyCheck @9; lead @10; suspension @11;
}

# Events

struct Event {
  party @0 :Int64 = .absent;
  version @1 :Int64 = .absent;
  change :union {
    started @2 :Started;
    rulesChanged @3 :RulesChanged;
    resumed @4 :Resumed;
    graceReset @5 :GraceReset;
    refusalsCounted @6 :RefusalsCounted;
    connected @7 :Connected;
    disconnected @8 :Disconnected;
    wentOffline @9 :WentOffline;
    returned @10 :Subject;
    gone @11 :Subject;
    invited @12 :Invited;
    inviteRenewed @13 :InviteRenewed;
    inviteEnded @14 :InviteEnded;
    suggested @15 :SubjectAndAgent;
    suggestionEnded @16 :SuggestionEnded;
    created @17 :Created;
    joined @18 :Subject;
    left @19 :Left;
    kicked @20 :Kicked;
    promoted @21 :Promoted;
    disbanded @22 :Nothing;
    codeCreated @23 :CodeCreated;
    codeUsed @24 :CodeUsed;
    codeEnded @25 :CodeEnded;
    codeMissed @26 :CodeMissed;
    settingsChanged @27 :NewSettings;
    readinessChanged @28 :ReadinessChanged;
    queued @29 :Queued;
    queueEnded @30 :QueueEnded;
    matched @31 :Matched;
    handoffEnded @32 :HandoffEnded;
    released @33 :Nothing;
    configured @34 :Configured;
    joinRequested @35 :JoinRequest;
    requestEnded @36 :RequestEnded;
    cooldownStarted @37 :CooldownStarted;
    banned @38 :SubjectAndAgent;
    unbanned @39 :SubjectAndAgent;
    dataChanged @40 :DataChanged;
    memberDataChanged @41 :MemberDataChanged;
    readyCheckStarted @42 :ReadyCheckStarted;
    readyCheckEnded @43 :ReadyCheckEnded;
    codeBarred @44 :CodeUsed;
    erasureRequested @45 :Players;
    forgotten @46 :Through;
    erasureFinished @47 :Through;
    partyRedacted @48 :PartyRedacted;
    handoffRedacted @49 :HandoffRedacted;
    graceChanged @50 :WentOffline;
    entryHeld @51 :EntryHeld;
    entryReturned @52 :EntryReturned;
    entryWaited @53 :EntryWaited;
    partyPlaying @54 :Nothing;
    matchFormed @55 :MatchFormed;
    matchConfirmed @56 :MatchAndPlayer;
    matchStarted @57 :MatchStarted;
    matchDataChanged @58 :MatchData;
    matchEntered @59 :MatchAndPlayer;
    matchLeft @60 :MatchAndPlayer;
    backfillOpened @61 :MatchChoice;
    matchFilled @62 :MatchFilled;
    matchEnded @63 :MatchEnded;
    profileRedacted @64 :Subject;
    suspended @65 :Suspended;
    unsuspended @66 :Unsuspended;
  }
}

enum InviteEnd {
  none @0; accepted @1; declined @2; revoked @3; expired @4; superseded @5; partyClosed @6;
  playerGone @7;
}
enum SuspensionEnd { none @0; lifted @1; expired @2; }
enum SuggestionEnd { none @0; approved @1; dismissed @2; joined @3; suggesterLeft @4; }
enum Departure {
  none @0; left @1; moved @2; disconnected @3; expired @4; timedOut @5; partyClosed @6; removed @7;
  merged @8;
}
enum Succession { none @0; chosen @1; inherited @2; absent @3; }
enum RequestEnd {
  none @0; approved @1; rejected @2; withdrawn @3; expired @4; superseded @5; partyClosed @6;
  playerGone @7;
}
enum ReadyCheckEnd { none @0; passed @1; declined @2; cancelled @3; expired @4; }
enum CodeEnd { none @0; revoked @1; replaced @2; expired @3; usedUp @4; partyClosed @5; imported @6; }
enum QueueEnd {
  none @0; cancelled @1; failed @2; expired @3; memberLeft @4; partyClosed @5; playerGone @6;
  declined @7; unconfirmed @8;
}
enum HandoffEnd { none @0; accepted @1; expired @2; requeued @3; left @4; matchEnded @5; }
enum Obstacle { none @0; players @1; attributes @2; ping @3; partySizes @4; avoided @5; rating @6; }
enum MatchState { none @0; accepting @1; playing @2; }
enum MatchEnd { none @0; ended @1; expired @2; abandoned @3; calledOff @4; erased @5; }

struct Subject { player @0 :Text; }
struct SubjectAndAgent { player @0 :Text; by @1 :Text; }

struct Started { log @0 :Data; parent @1 :Data; }
struct RulesChanged { rules @0 :Rules; }
struct Resumed {
  offline @0 :Bool; goneAt @1 :Int64 = .absent; abandonAt @2 :Int64 = .absent;
  handOverAt @3 :Int64 = .absent;
}
struct GraceReset { goneAt @0 :Int64 = .absent; }
struct TargetCount { target @0 :Text; count @1 :Int64; }
struct RefusalCount {
  reason @0 :Reason; count @1 :Int64; firstAt @2 :Int64 = .absent; lastAt @3 :Int64 = .absent;
  targets @4 :List(TargetCount); bySecond @5 :List(Int64);
}
struct RefusalsCounted { player @0 :Text; since @1 :Int64; counts @2 :List(RefusalCount); }

struct Connected { player @0 :Text; session @1 :Text; name @2 :Text; }
struct Disconnected { player @0 :Text; session @1 :Text; }
struct WentOffline {
  player @0 :Text; goneAt @1 :Int64 = .absent; abandonAt @2 :Int64 = .absent;
  handOverAt @3 :Int64 = .absent;
}
struct Suspended { player @0 :Text; until @1 :Int64 = .absent; }
struct Unsuspended { player @0 :Text; cause @1 :SuspensionEnd; }

struct Invited {
  invite @0 :Int64; from @1 :Text; to @2 :Text; expiresAt @3 :Int64 = .absent; repeat @4 :Bool;
  withParty @5 :Bool;
}
struct InviteRenewed {
  invite @0 :Int64; from @1 :Text; to @2 :Text; expiresAt @3 :Int64 = .absent; withParty @4 :Bool;
}
struct InviteEnded { invite @0 :Int64; from @1 :Text; to @2 :Text; cause @3 :InviteEnd; }
struct SuggestionEnded { player @0 :Text; by @1 :Text; cause @2 :SuggestionEnd; }

struct Created {
  player @0 :Text; maxSize @1 :Int64; ownMaxSize @2 :Int64 = .absent; provisional @3 :Bool;
}
struct Left { player @0 :Text; cause @1 :Departure; }
struct Kicked { player @0 :Text; by @1 :Text; banned @2 :Bool; }
struct Promoted { player @0 :Text; cause @1 :Succession; }

struct Configured {
  access @0 :PartyAccess; listed @1 :Answer; maxSize @2 :Int64 = .absent;
  ownMaxSize @3 :Int64 = .absent;
}
struct JoinRequest { player @0 :Text; withParty @1 :Bool; expiresAt @2 :Int64 = .absent; }
struct RequestEnded { player @0 :Text; leader @1 :Text; cause @2 :RequestEnd; }
struct CooldownStarted { player @0 :Text; target @1 :Text; until @2 :Int64; }

struct DataChanged {
  data @0 :List(NamedText); tags @1 :List(NamedText); clearsReadiness @2 :Bool;
  hostData @3 :List(NamedText);
}
struct MemberDataChanged { player @0 :Text; data @1 :List(NamedText); hostData @2 :List(NamedText); }
struct ReadyCheckStarted { player @0 :Text; endsAt @1 :Int64 = .absent; }
struct ReadyCheckEnded { cause @0 :ReadyCheckEnd; waitingFor @1 :List(Text); }

struct CodeCreated {
  codeId @0 :Int64; hash @1 :Text; maxUses @2 :Int64; expiresAt @3 :Int64 = .absent;
}
struct CodeUsed { codeId @0 :Int64; player @1 :Text; }
struct CodeEnded { codeId @0 :Int64; cause @1 :CodeEnd; }
struct Misses { count @0 :Int64; until @1 :Int64; blocked @2 :Bool; }
struct CodeMissed { player @0 :Text; byPlayer @1 :Misses; source @2 :Text; bySource @3 :Misses; }

struct ReadinessChanged { player @0 :Text; ready @1 :Bool; properties @2 :Properties; }
struct TicketHolder { ticket @0 :Int64; player @1 :Text; }
struct Queued {
  entry @0 :Int64; tickets @1 :List(TicketHolder); settings @2 :Settings;
  properties @3 :Properties; expiresAt @4 :Int64 = .absent;
}
struct QueueEnded { entry @0 :Int64; players @1 :List(Text); cause @2 :QueueEnd; by @3 :List(Text); }
struct EntryHeld { entry @0 :Int64; players @1 :List(Text); match @2 :Text; until @3 :Int64; }
struct EntryReturned { entry @0 :Int64; players @1 :List(Text); match @2 :Text; }
struct EntryWaited {
  entry @0 :Int64; players @1 :List(Text); cause @2 :Obstacle; found @3 :Int64; allowed @4 :Int64;
  avoided @5 :Int64;
}
struct Handoff { ticket @0 :Int64; player @1 :Text; token @2 :Text; }
struct Matched {
  entry @0 :Int64; match @1 :Text; handoffs @2 :List(Handoff); expiresAt @3 :Int64 = .absent;
  held @4 :Bool; data @5 :List(NamedText); queue @6 :Text; waited @7 :Int64 = .absent;
}
struct HandoffEnded { ticket @0 :Int64; player @1 :Text; cause @2 :HandoffEnd; }

struct Seat { player @0 :Text; team @1 :Int64; entry @2 :Int64; confirmed @3 :Bool; }
struct MatchFormed {
  match @0 :Text; queue @1 :Text; region @2 :Text; teams @3 :Int64; seats @4 :List(Seat);
  state @5 :MatchState; endsAt @6 :Int64 = .absent; data @7 :List(NamedText);
}
struct MatchAndPlayer { match @0 :Text; player @1 :Text; }
struct MatchStarted { match @0 :Text; endsAt @1 :Int64 = .absent; }
struct MatchFilled { match @0 :Text; seats @1 :List(Seat); full @2 :Bool; }
struct MatchEnded { match @0 :Text; cause @1 :MatchEnd; data @2 :List(NamedText); }

struct PartyRedacted { players @0 :List(Text); lastMatch @1 :Text; }
struct HandoffRedacted { ticket @0 :Int64; player @1 :Text; match @2 :Text; data @3 :List(NamedText); }
