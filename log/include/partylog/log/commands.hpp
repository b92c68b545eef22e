#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <partylog/log/ids.hpp>
#include <partylog/log/lobby.hpp>
#include <partylog/log/rules.hpp>
#include <partylog/log/settings.hpp>
#include <partylog/log/time.hpp>

/// @file
/// What can be asked of the engine. docs/rules.md gives each command's checks and effect.
namespace partylog {

// Players: presence.

/// A player is online while any of their sessions is open. An empty `name` keeps the last one.
struct Connect {
  std::string session{};
  std::string name{};
};
struct Disconnect {
  std::string session{};
  /// Closes every session of the actor.
  bool all = false;
};
/// Keeps the actor's seat under `heartbeat_timeout`. Not logged unless refused.
struct Heartbeat {};

// Players: invites.

struct Invite {
  PlayerId target{};
  /// The target brings the whole party that they lead.
  bool with_party = false;
};
/// Takes the newest invite that fits every field given. At least one is needed.
struct Accept {
  std::optional<InviteId> invite{};
  std::optional<PlayerId> from{};
  std::optional<PartyId> party{};
};
/// Picks its invite as `Accept` does.
struct Decline {
  std::optional<InviteId> invite{};
  std::optional<PlayerId> from{};
  std::optional<PartyId> party{};
};
struct Revoke {
  std::optional<InviteId> invite{};
  std::optional<PlayerId> target{};
};
/// Asks the leader to invite `target`.
struct Suggest {
  PlayerId target{};
};
struct Dismiss {
  PlayerId target{};
};

// Players: the roster.

struct Create {
  std::optional<Settings> settings{};
  /// Can only lower the `max_size` rule.
  std::optional<int> max_size{};
  std::optional<PartyAccess> access{};
  /// Whether `View::find` shows it.
  bool listed = false;
  TextMap data{};
  TextMap tags{};
};
struct Leave {};
struct Kick {
  PlayerId target{};
};
struct Promote {
  PlayerId target{};
};
struct Disband {};

// Players: access, requests to join, and bans.

/// Changes the fields that are given. At least one is needed.
struct Configure {
  std::optional<PartyAccess> access{};
  std::optional<bool> listed{};
  /// Can only lower the `max_size` rule.
  std::optional<int> max_size{};
};
/// Joins `party`, or the party that `player` is in, without an invite. At least one is needed.
struct Enter {
  std::optional<PartyId> party{};
  std::optional<PlayerId> player{};
  /// The actor brings the whole party that they lead.
  bool with_party = false;
};
/// As `Enter`, but the leader has to approve.
struct AskToJoin {
  std::optional<PartyId> party{};
  std::optional<PlayerId> player{};
  bool with_party = false;
};
/// Enters the fullest open, listed party that has these tags, or else creates one.
struct QuickJoin {
  TextMap tags{};
};
struct Approve {
  PlayerId target{};
};
struct Reject {
  PlayerId target{};
};
/// Takes back the actor's request to join `party`.
struct Withdraw {
  PartyId party{};
};
struct Ban {
  PlayerId target{};
};
struct Unban {
  PlayerId target{};
};

// Players: data and ready checks.

/// `data` is for the members. `tags` are public, and `View::find` searches them.
struct SetData {
  TextMap data{};
  TextMap tags{};
  bool keep_ready = false;
};
struct SetMemberData {
  TextMap data{};
};
struct StartReadyCheck {
  /// 30s by default.
  std::optional<Duration> ttl{};
};

// Players: join codes.

struct CreateCode {
  std::optional<int> max_uses{};
};
struct RevokeCode {
  CodeId code_id{};
};
/// `source` is where the attempt came from, such as an address. In a commit, both are hashes.
struct Join {
  std::string code{};
  std::string source{};
};

// Players: the queue.

struct SetSettings {
  Settings settings{};
};
struct SetReady {
  bool ready = true;
  /// Kept as they are when absent.
  std::optional<Properties> properties{};
};
struct Queue {
  /// Replace the party's for this entry.
  std::optional<Settings> settings{};
  std::optional<Duration> ttl{};
};
struct Rematch {
  /// The party's last match.
  std::string match{};
  std::optional<Duration> ttl{};
};
struct CancelQueue {};
struct QueueSolo {
  std::optional<Settings> settings{};
  std::optional<Duration> ttl{};
  std::optional<Properties> properties{};
};
struct CancelTicket {
  TicketId ticket{};
};
struct AcceptMatch {
  Secret token{};
};

// Players: a match of a queue. An empty `match` means the one that they are in.

/// Says yes to a match that is offered. It starts once all its players have.
struct ConfirmMatch {
  std::string match{};
};
/// Says no to a match that is offered, which calls it off.
struct DeclineMatch {
  std::string match{};
};
/// The actor stays in their party.
struct LeaveMatch {
  std::string match{};
};

// The host and its operators. These have no actor.

/// Fires what is due. Not logged itself.
struct Tick {};
/// The host was down and is back: sessions are dropped and every grace starts afresh.
struct Resume {};
struct SetRules {
  RuleChanges rules{};
};
/// Matches all of `entries` or none.
struct Match {
  std::vector<EntryId> entries{};
  std::string match{};
  /// For the matched players, such as a server's address. An erasure replaces a key or value that
  /// names an erased player.
  TextMap data{};
  /// For entries of a queue: those of each team, in place of `entries`. If `match` is open to
  /// backfill, they join it.
  std::vector<std::vector<EntryId>> teams{};
  std::string region{};
};
/// Changes the given keys of a match's data. An empty value removes its key.
struct SetMatch {
  std::string match{};
  TextMap data{};
};
/// Opens a match's empty seats to its queue, until they are all taken.
struct Backfill {
  std::string match{};
};
/// The game is over, and its players can queue again.
struct EndMatch {
  std::string match{};
  /// For its players, such as the result.
  TextMap data{};
};
struct FailQueue {
  EntryId entry{};
  /// Why, for the record.
  std::string note{};
};
/// Changes the given keys of what members can read, and only the host can write.
struct SetHostData {
  PartyId party{};
  TextMap data{};
};
/// It lasts for as long as `target` stays in their party.
struct SetHostMemberData {
  PlayerId target{};
  TextMap data{};
};
/// Takes `target` out of their party. The `note` has to say why.
struct ForceRemove {
  PlayerId target{};
  std::string note{};
};
/// Makes `target` the leader. The `note` has to say why.
struct ForcePromote {
  PlayerId target{};
  std::string note{};
};
/// The `note` has to say why.
struct ForceDisband {
  PartyId party{};
  std::string note{};
};
/// Ends all that `target` holds, and refuses their commands. It replaces an earlier suspension.
/// The `note` has to say why.
struct Suspend {
  PlayerId target{};
  std::string note{};
  /// Without one, it lasts until it is lifted.
  std::optional<Duration> ttl{};
};
/// The `note` has to say why.
struct Unsuspend {
  PlayerId target{};
  std::string note{};
};
/// Has the writer take these players out of the whole log, in the background. `Engine::erase` also
/// says when that is done.
struct Erase {
  std::vector<PlayerId> players{};
};

// The engine's own. They appear in the log and are `invalid` from anyone else.

/// The first commit of every log.
struct Init {};

/// In the order in which timers that are due together fire.
enum class TimerKind : std::uint8_t {
  invite,
  code,
  entry,
  handoff,
  grace,
  heartbeat,
  abandonment,
  request,
  ready_check,
  lead,
  suspension
};

/// A deadline was reached.
struct Timeout {
  TimerKind timer{};
  /// The invite, code, entry, ticket or party; or else the player. A request has both.
  std::optional<std::int64_t> id{};
  std::optional<PlayerId> player{};
};

/// Records how many refusals went unrecorded.
struct CountRefusals {};

/// Records what keeps an entry from a match.
struct NoteWait {};

/// A node of a cluster has become the writer.
struct TakeOver {
  std::string node{};
};

/// Ends a join code that can admit nobody, since an imported log lacks the key to its hash.
struct DropCode {
  CodeId code_id{};
};

// The steps of an erasure.

/// Ends all that a player holds: their sessions, their seat, their invites and their ticket.
struct Evict {
  PlayerId player{};
};
/// Takes the text that gives the players away out of one party, entry, ticket or match.
struct Redact {};
/// Takes what is left of the players out of the state. The log is then rewritten up to and
/// including this commit, which leaves only `through` of it.
struct Forget {
  /// It is for the erasures that were requested up to here.
  Position through{};
  std::vector<PlayerId> players{};
  /// The key of the hash that disguises their ids and text.
  Secret key{};
  // Only format 2 has these: their ids and names, and the texts that nobody else wrote.
  std::vector<Secret> words{};
  std::vector<Secret> texts{};
};
struct FinishErasure {
  Position through{};
};

/// Later releases add commands: give every visitor a fallback, and do not rely on `index()`.
using Command =
    std::variant<Connect, Disconnect, Heartbeat, Invite, Accept, Decline, Revoke, Suggest, Dismiss,
                 Create, Leave, Kick, Promote, Disband, CreateCode, RevokeCode, Join, SetSettings,
                 SetReady, Queue, Rematch, CancelQueue, QueueSolo, CancelTicket, AcceptMatch, Tick,
                 Resume, SetRules, Match, FailQueue, ForceRemove, ForcePromote, ForceDisband, Init,
                 Timeout, CountRefusals, TakeOver, Configure, Enter, AskToJoin, Approve, Reject,
                 Withdraw, Ban, Unban, SetData, SetMemberData, StartReadyCheck, Erase, Evict,
                 Forget, FinishErasure, Redact, ConfirmMatch, DeclineMatch, LeaveMatch, SetMatch,
                 Backfill, EndMatch, NoteWait, QuickJoin, SetHostData, SetHostMemberData, Suspend,
                 Unsuspend, DropCode>;

/// As JSON spells it: `create_code`.
std::string_view name_of(const Command& command);

}  // namespace partylog
