#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <partylog/log/ids.hpp>
#include <partylog/log/lobby.hpp>
#include <partylog/log/reason.hpp>
#include <partylog/log/rules.hpp>
#include <partylog/log/settings.hpp>
#include <partylog/log/time.hpp>

/// @file
/// What happened. Events carry their own deadlines and sizes, so that folding them needs no rule.
/// Later releases add events, fields and causes.
namespace partylog {

// The log and its host.

struct Started {
  LogId log{};
  /// The log that this one was salvaged or retimed from. Before 0.3, also erased from.
  std::optional<LogId> parent{};
};
struct RulesChanged {
  Rules rules{};
};
/// Every session was dropped. If `offline`, everyone who was online or away is away from now on,
/// with these deadlines.
struct Resumed {
  bool offline{};
  Deadline gone_at{};
  Deadline abandon_at{};
  Deadline hand_over_at{};
};
/// Grace was turned on or off: this is the deadline of everyone who is away.
struct GraceReset {
  Deadline gone_at{};
};
struct TargetCount {
  PlayerId target{};
  int count{};
};
/// A log in format 1 has only `reason` and `count`.
struct RefusalCount {
  Reason reason{};
  int count{};
  std::optional<Time> first_at{};
  std::optional<Time> last_at{};
  /// Whom the commands were aimed at: the first `limits::counted_targets` such players.
  std::vector<TargetCount> targets{};
  /// How many came in each second of the clock, from that of `first_at` on. Not before format 3.
  std::vector<int> by_second{};
};
/// Refusals past the cap, which have no commits of their own. No `player` means the host.
struct RefusalsCounted {
  std::optional<PlayerId> player{};
  Time since{};
  std::vector<RefusalCount> counts{};
};

// Presence.

struct Connected {
  PlayerId player{};
  std::string session{};
  std::string name{};
};
struct Disconnected {
  PlayerId player{};
  std::string session{};
};
/// The last session closed, and the player is away: they keep what they hold until `gone_at`.
struct WentOffline {
  PlayerId player{};
  Deadline gone_at{};
  /// A party closes once this has passed for all its members.
  Deadline abandon_at{};
  /// From then on they cannot keep the lead while another member is online.
  Deadline hand_over_at{};
};
/// Back within grace.
struct Returned {
  PlayerId player{};
};
/// The deadlines of a player who is away have stopped as their match began, or started as it ended.
struct GraceChanged {
  PlayerId player{};
  Deadline gone_at{};
  Deadline abandon_at{};
  Deadline hand_over_at{};
};
/// Offline with no grace left.
struct Gone {
  PlayerId player{};
};
/// The events that follow it in its commit end all that the player held.
struct Suspended {
  PlayerId player{};
  Deadline until{};
};
enum class SuspensionEnd : std::uint8_t { lifted, expired };
struct Unsuspended {
  PlayerId player{};
  SuspensionEnd cause{};
};

// Invites. One that belongs to a party is an event of that party; the others follow their inviter.

struct Invited {
  InviteId invite{};
  PlayerId from{};
  PlayerId to{};
  Deadline expires_at{};
  /// The invite was pending already and was sent again.
  bool repeat{};
  bool with_party{};
};
/// A repeat that the target is not told of.
struct InviteRenewed {
  InviteId invite{};
  PlayerId from{};
  PlayerId to{};
  Deadline expires_at{};
  bool with_party{};
};
enum class InviteEnd : std::uint8_t {
  accepted,
  declined,
  revoked,
  expired,
  superseded,
  party_closed,
  player_gone,
};
struct InviteEnded {
  InviteId invite{};
  PlayerId from{};
  PlayerId to{};
  InviteEnd cause{};
};
struct Suggested {
  PlayerId player{};
  PlayerId by{};
};
enum class SuggestionEnd : std::uint8_t { approved, dismissed, joined, suggester_left };
struct SuggestionEnded {
  PlayerId player{};
  PlayerId by{};
  SuggestionEnd cause{};
};

// The roster. Any change to it clears everyone's readiness.

/// `player` leads the new party and gets no `Joined`.
struct Created {
  PlayerId player{};
  int max_size{};
  /// The limit that the party set itself, which outlasts changes of the rule.
  std::optional<int> own_max_size{};
  /// Formed by an invite: unless somebody joins, it closes with its last one.
  bool provisional{};
};
struct Joined {
  PlayerId player{};
};
enum class Departure : std::uint8_t {
  left,
  moved,
  disconnected,
  expired,
  timed_out,
  party_closed,
  removed,
  merged,
};
struct Left {
  PlayerId player{};
  Departure cause{};
};
/// Stands in place of `Left`, and bars the player from the party's live code.
struct Kicked {
  PlayerId player{};
  PlayerId by{};
  /// It is the effect of a ban.
  bool banned{};
};
enum class Succession : std::uint8_t { chosen, inherited, absent };
struct Promoted {
  PlayerId player{};
  Succession cause{};
};
struct Disbanded {};

// Access, requests to join, and bans.

/// Sets the fields that are given. A party that an invite formed no longer closes with its last
/// one.
struct Configured {
  std::optional<PartyAccess> access{};
  std::optional<bool> listed{};
  /// These two come together, and mean the same as in `Created`.
  std::optional<int> max_size{};
  std::optional<int> own_max_size{};
};
struct JoinRequested {
  PlayerId player{};
  bool with_party{};
  Deadline expires_at{};
};
enum class RequestEnd : std::uint8_t {
  approved,
  rejected,
  withdrawn,
  expired,
  superseded,
  party_closed,
  player_gone
};
struct RequestEnded {
  PlayerId player{};
  /// Of the party that was asked.
  PlayerId leader{};
  RequestEnd cause{};
};
/// Until then `player` may not invite `target` or, without one, ask to join the event's party.
struct CooldownStarted {
  PlayerId player{};
  std::optional<PlayerId> target{};
  Time until{};
};
struct Banned {
  PlayerId player{};
  PlayerId by{};
};
struct Unbanned {
  PlayerId player{};
  PlayerId by{};
};

// Data and ready checks.

struct DataChanged {
  TextMap data{};
  TextMap tags{};
  bool clears_readiness{};
  TextMap host_data{};
};
struct MemberDataChanged {
  PlayerId player{};
  TextMap data{};
  TextMap host_data{};
};
/// The leader, `player`, is now ready, and everyone else is not.
struct ReadyCheckStarted {
  PlayerId player{};
  Deadline ends_at{};
};
enum class ReadyCheckEnd : std::uint8_t { passed, declined, cancelled, expired };
struct ReadyCheckEnded {
  ReadyCheckEnd cause{};
  /// The members who were not ready, or were offline.
  std::vector<PlayerId> waiting_for{};
};

// Join codes.

struct CodeCreated {
  CodeId code_id{};
  std::string hash{};
  /// Zero means that there is no limit.
  int max_uses{};
  Deadline expires_at{};
};
struct CodeUsed {
  CodeId code_id{};
  PlayerId player{};
};
/// An operator removed `player`, who may not come back by this code.
struct CodeBarred {
  CodeId code_id{};
  PlayerId player{};
};
enum class CodeEnd : std::uint8_t { revoked, replaced, expired, used_up, party_closed, imported };
struct CodeEnded {
  CodeId code_id{};
  CodeEnd cause{};
};
/// Wrong codes that count until `until`. If `blocked`, no code may be tried before then.
struct Misses {
  int count{};
  Time until{};
  bool blocked{};
};
struct CodeMissed {
  PlayerId player{};
  Misses by_player{};
  std::string source{};
  std::optional<Misses> by_source{};
};

// The queue. Entries of solo players are events of no party.

struct SettingsChanged {
  std::shared_ptr<const Settings> settings{};
};
struct ReadinessChanged {
  PlayerId player{};
  bool ready{};
  /// Null keeps the earlier ones.
  std::shared_ptr<const Properties> properties{};
};
struct TicketHolder {
  TicketId ticket{};
  PlayerId player{};
};
struct Queued {
  EntryId entry{};
  std::vector<TicketHolder> tickets{};
  std::shared_ptr<const Settings> settings{};
  /// A solo player's; a party's are those of its members.
  std::shared_ptr<const Properties> properties{};
  Deadline expires_at{};
};
enum class QueueEnd : std::uint8_t {
  cancelled,
  failed,
  expired,
  member_left,
  party_closed,
  player_gone,
  declined,
  unconfirmed,
};
struct QueueEnded {
  EntryId entry{};
  std::vector<PlayerId> players{};
  QueueEnd cause{};
  /// Those of its players who cost it the match that it was offered.
  std::vector<PlayerId> by{};
};
/// The entry keeps its place, and does not expire, while its players are asked to confirm.
struct EntryHeld {
  EntryId entry{};
  std::vector<PlayerId> players{};
  std::string match{};
  Time until{};
};
/// Others have called its match off, and it waits on.
struct EntryReturned {
  EntryId entry{};
  std::vector<PlayerId> players{};
  std::string match{};
};
/// What keeps an entry from a match. Each applies only if those before it do not.
enum class Obstacle : std::uint8_t { players, attributes, ping, party_sizes, avoided, rating };
/// The matcher looks every 30s, and less often after ten minutes. It records this if it has
/// changed.
struct EntryWaited {
  EntryId entry{};
  std::vector<PlayerId> players{};
  Obstacle cause{};
  /// For `rating`, the gap in the closest match. For `players`, `attributes` and `ping`, how
  /// many players would do.
  int found{};
  /// The gap or the ping that was allowed, or else how many players were needed.
  int allowed{};
  /// How many entries near it avoid its players, or are avoided by them.
  int avoided{};
};
struct Handoff {
  TicketId ticket{};
  PlayerId player{};
  Secret token{};
};
/// One for each entry of a match.
struct Matched {
  EntryId entry{};
  std::string match{};
  std::vector<Handoff> handoffs{};
  Deadline expires_at{};
  /// The party is now `matched` rather than `idle`.
  bool held{};
  TextMap data{};
  /// If it has one, the party is now `playing`, and each handoff lasts while its player plays.
  std::string queue{};
  /// Only in a queue.
  std::optional<Duration> waited{};
};
enum class HandoffEnd : std::uint8_t { accepted, expired, requeued, left, match_ended };
struct HandoffEnded {
  TicketId ticket{};
  PlayerId player{};
  HandoffEnd cause{};
};
/// A party that was `matched` or `playing` is `idle` again.
struct Released {};
/// A player who is in a match has come into the party.
struct PartyPlaying {};

// The matches of queues. These are events of no party, and change only their match.

/// Entries of a queue are seated in teams. `state` says whether they have yet to confirm.
struct MatchFormed {
  std::string match{};
  std::string queue{};
  std::string region{};
  int teams{};
  std::vector<Seat> seats{};
  MatchState state{};
  /// The time to confirm, or else to play, is up then.
  Deadline ends_at{};
  TextMap data{};
};
struct MatchConfirmed {
  std::string match{};
  PlayerId player{};
};
/// All have confirmed.
struct MatchStarted {
  std::string match{};
  Deadline ends_at{};
};
struct MatchDataChanged {
  std::string match{};
  TextMap data{};
};
/// The player has shown their token.
struct MatchEntered {
  std::string match{};
  PlayerId player{};
};
struct MatchLeft {
  std::string match{};
  PlayerId player{};
};
struct BackfillOpened {
  std::string match{};
};
struct MatchFilled {
  std::string match{};
  std::vector<Seat> seats{};
  /// If so, the backfill is over.
  bool full{};
};
enum class MatchEnd : std::uint8_t { ended, expired, abandoned, called_off, erased };
struct MatchEnded {
  std::string match{};
  MatchEnd cause{};
  TextMap data{};
};

// Erasure.

struct ErasureRequested {
  std::vector<PlayerId> players{};
};
/// The party no longer names erased players in what no other event can change.
struct PartyRedacted {
  /// Their bans, the suggestions of them and their bars from its code have ended.
  std::vector<PlayerId> players{};
  /// The new id of its last match, if the old one named them.
  std::string last_match{};
};
/// The id and the data that a ticket's match has now, without what named erased players.
struct HandoffRedacted {
  TicketId ticket{};
  PlayerId player{};
  std::string match{};
  TextMap data{};
};
/// The player's profile has lost its attributes, since they named erased players.
struct ProfileRedacted {
  PlayerId player{};
};
/// The state holds nothing more of the players whose erasure was requested up to `through`. Their
/// cooldowns and suspensions have ended with this event, and so have all counts of wrong codes by
/// source. In format 2 it also does the work of every `PartyRedacted`.
struct Forgotten {
  Position through{};
};
/// The log holds nothing more of them either.
struct ErasureFinished {
  Position through{};
};

/// Give every visitor a fallback, and do not rely on `index()`.
using Change =
    std::variant<Started, RulesChanged, Resumed, GraceReset, RefusalsCounted, Connected,
                 Disconnected, WentOffline, Returned, Gone, Invited, InviteRenewed, InviteEnded,
                 Suggested, SuggestionEnded, Created, Joined, Left, Kicked, Promoted, Disbanded,
                 CodeCreated, CodeUsed, CodeEnded, CodeMissed, SettingsChanged, ReadinessChanged,
                 Queued, QueueEnded, Matched, HandoffEnded, Released, Configured, JoinRequested,
                 RequestEnded, CooldownStarted, Banned, Unbanned, DataChanged, MemberDataChanged,
                 ReadyCheckStarted, ReadyCheckEnded, CodeBarred, ErasureRequested, Forgotten,
                 ErasureFinished, PartyRedacted, HandoffRedacted, GraceChanged, EntryHeld,
                 EntryReturned, EntryWaited, PartyPlaying, MatchFormed, MatchConfirmed,
                 MatchStarted, MatchDataChanged, MatchEntered, MatchLeft, BackfillOpened,
                 MatchFilled, MatchEnded, ProfileRedacted, Suspended, Unsuspended>;

struct Event {
  Change change{};
  /// The party that it happened in, and that party's version after the whole commit.
  std::optional<PartyId> party{};
  std::optional<Version> version{};

  /// Null if it is another kind of event: `if (auto* left = event.as<Left>())`.
  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&change);
  }
};

/// As JSON spells it: `InviteEnded`.
std::string_view name_of(const Event& event);

/// The name of its `cause`; empty if it has none.
std::string_view cause_of(const Event& event);

}  // namespace partylog
