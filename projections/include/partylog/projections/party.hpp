#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/log/events.hpp>
#include <partylog/log/ids.hpp>
#include <partylog/log/lobby.hpp>
#include <partylog/log/queues.hpp>
#include <partylog/log/settings.hpp>
#include <partylog/log/time.hpp>

/// @file
/// What queries and pushes show. Later releases add fields.
namespace partylog {

struct Member {
  PlayerId id{};
  /// As given to `Connect`; may be empty.
  std::string name{};
  bool online = true;
  bool ready = false;
  Time joined_at{};
  /// Null until the member sets some.
  std::shared_ptr<const Properties> properties{};
  /// Null while it is empty.
  std::shared_ptr<const TextMap> data{};
  /// Null while it is empty.
  std::shared_ptr<const TextMap> host_data{};
};

/// A member's wish that the leader invite `player`.
struct Suggestion {
  PlayerId player{};
  PlayerId by{};
};

struct JoinRequest {
  PlayerId player{};
  bool with_party = false;
  Deadline expires_at{};
};

/// It is `playing` while any member plays a match of a queue. No query or push shows a party that
/// is `closed`; the server's answers do.
enum class PartyState : std::uint8_t { idle, queued, matched, closed, playing };

struct Party {
  PartyId id{};
  PlayerId leader{};
  PartyState state = PartyState::idle;
  int max_size{};
  Version version{1};
  /// Rises whenever readiness is cleared.
  std::int64_t roster_version = 1;
  /// Rises whenever a member goes offline or returns.
  std::int64_t presence_sequence{};
  /// In the order in which they joined.
  std::vector<Member> members{};
  /// Waiting for the leader, oldest first.
  std::vector<Suggestion> suggested{};
  /// Null until the leader sets some.
  std::shared_ptr<const Settings> settings{};
  /// While queued.
  std::optional<EntryId> entry{};
  std::string last_match{};
  PartyAccess access = PartyAccess::invite;
  bool listed = false;
  /// Null while it is empty.
  std::shared_ptr<const TextMap> data{};
  /// Null while it is empty.
  std::shared_ptr<const TextMap> tags{};
  /// Waiting for the leader, oldest first.
  std::vector<JoinRequest> requests{};
  /// Oldest first.
  std::vector<PlayerId> banned{};
  /// Empty unless a ready check is running.
  Deadline ready_check_ends_at{};
  /// Null while it is empty.
  std::shared_ptr<const TextMap> host_data{};

  /// Null for an outsider.
  const Member* member(std::string_view player) const {
    const auto found = std::ranges::find_if(
        members, [&](const Member& candidate) { return candidate.id.str() == player; });
    return found == members.end() ? nullptr : &*found;
  }

  bool has(std::string_view player) const { return member(player) != nullptr; }
};

/// One line of JSON, as the queries of `partylog apply` show a party to its members.
std::string to_json(const Party& party);

struct PendingInvite {
  InviteId id{};
  PlayerId from{};
  PlayerId to{};
  /// Where accepting would lead; empty if it would form a new party.
  std::optional<PartyId> party{};
  Deadline expires_at{};
  /// The target would bring the party that they lead.
  bool with_party = false;
};

/// Until then, or else until it is lifted, the player `id` can do nothing.
struct Suspension {
  PlayerId id{};
  Deadline until{};
};

/// Both ends are included.
struct TagRange {
  std::optional<double> min{};
  std::optional<double> max{};
};

/// `fullest` has those with the fewest free seats first, and of those the oldest.
enum class PartyOrder : std::uint8_t { oldest, newest, fullest };

/// What `View::find` looks for.
struct PartySearch {
  /// A party must have all of them.
  TextMap tags{};
  /// The fewest seats that must be free.
  int seats = 1;
  /// Leaves out this player's own party, those that have banned them, and those with a member whom
  /// the `veto` hook keeps apart from them.
  std::optional<PlayerId> player{};
  /// At most 100.
  int limit = 20;
  /// The last id of the page before.
  PartyId after{};
  /// With `fullest`, that party's `seats` too.
  std::optional<int> after_seats{};
  PartyOrder order = PartyOrder::oldest;
  /// A party must have each of these tags, with a number in its range.
  std::map<std::string, TagRange> ranges{};
  /// Keeps only the parties that anyone can enter.
  bool open = false;
  /// Keeps only the parties that one of them is in.
  std::optional<std::vector<PlayerId>> friends{};
  /// Leaves out the parties that one of them is in.
  std::vector<PlayerId> blocked{};
};

/// All that anyone may know of a listed party.
struct Listing {
  PartyId id{};
  PlayerId leader{};
  PartyAccess access{};
  int size{};
  int max_size{};
  /// Null if it has none.
  std::shared_ptr<const TextMap> tags{};
  /// How many are free.
  int seats{};
};

/// A party or a solo player waiting for a match.
struct Entry {
  EntryId id{};
  std::optional<PartyId> party{};
  std::vector<TicketHolder> tickets{};
  /// Null if none were given.
  std::shared_ptr<const Settings> settings{};
  /// A solo player's; a party's are those of its members.
  std::shared_ptr<const Properties> properties{};
  Time queued_at{};
  Deadline expires_at{};
  /// The match that its players are asked to confirm, and by when. It does not expire meanwhile.
  std::string match{};
  Deadline confirm_by{};

  /// Empty unless it waits in one of the rules' queues.
  std::string_view queue() const { return settings ? settings->queue : std::string_view{}; }
};

enum class TicketState : std::uint8_t { queued, matched };

/// One player's share of an entry and, after a match, their handoff.
struct Ticket {
  TicketId id{};
  EntryId entry{};
  PlayerId player{};
  TicketState state = TicketState::queued;
  // Once matched:
  std::string match{};
  Secret token{};
  Deadline handoff_until{};
  /// The match's data; null if it has none.
  std::shared_ptr<const TextMap> data{};
  /// Set while the player plays a match of that queue. Its data is then in `View::match_of`.
  std::string queue{};
};

/// A match of a queue, as the host sees it.
struct LiveMatch {
  std::string id{};
  std::string queue{};
  /// Empty unless the queue has `max_ping`, or the host gave one.
  std::string region{};
  int teams{};
  std::vector<Seat> seats{};
  MatchState state{};
  /// The time to confirm, or else to play, is up then.
  Deadline ends_at{};
  /// Null while it is empty.
  std::shared_ptr<const TextMap> data{};
  /// Whether it is open to backfill.
  bool backfilling = false;
};

/// A match as one of its players sees it.
struct MatchView {
  std::string id{};
  std::string queue{};
  MatchState state{};
  std::string region{};
  /// Until all have confirmed, the id of anyone who did not queue with the player is empty.
  std::vector<std::vector<PlayerId>> teams{};
  /// Null while it is empty.
  std::shared_ptr<const TextMap> data{};
  Deadline ends_at{};
  /// While it is `accepting`: how many have confirmed, and whether the player has.
  int confirmed{};
  bool has_confirmed = false;
  /// While it is `playing`. It is for this player alone.
  Secret token{};
};

struct QueueStatus {
  std::string name{};
  /// How many players wait in it.
  int waiting{};
  /// Of the last 32 entries that got a match; empty before the first.
  std::optional<Duration> median_wait{};
};

}  // namespace partylog
