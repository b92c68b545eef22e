#pragma once

#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <boost/endian/arithmetic.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <partylog/log/commit.hpp>
#include <partylog/projections/party.hpp>

#include "log/codec/hash.hpp"
#include "projections/containers/expiring_map.hpp"
#include "projections/containers/table.hpp"
#include "projections/state/finder.hpp"
#include "projections/state/invite_list.hpp"
#include "projections/state/sessions.hpp"
#include "projections/state/timers.hpp"

namespace partylog {

struct JoinCode {
  CodeId id{};
  PartyId party{};
  std::string hash{};
  int uses_left{};
  Deadline expires_at{};
  /// The players who were kicked or removed while this code was live, and so may not use it.
  std::vector<PlayerId> barred{};
  /// If so, `uses_left` means nothing.
  bool is_unlimited = false;
};

struct Player;

struct InviteRecord : TimedInvite {
  // Cached here because invites end often, and looking up the two players was most of the cost.
  // Only their derived fields may be changed through these.
  Player* sender = nullptr;
  Player* target = nullptr;
};

/// What a former leader wrote in a party, and still stands there.
struct Authorship {
  PlayerId player{};
  /// The keys.
  std::vector<std::string> data{};
  std::vector<std::string> tags{};
  bool settings = false;
};

/// Where `PastParties` has a party's last step, and how many lead up to that.
struct Trail {
  boost::endian::little_uint48_t place = 0;
  std::uint16_t steps = 0;
};

struct PartyRecord : Party {
  std::optional<int> own_max_size{};
  /// An invite formed it, and nobody has joined yet.
  bool provisional = false;
  std::vector<Authorship> authors{};
  /// That of its last match, for `rematch`.
  std::string last_queue{};

  // Derived from other records.
  InviteList invites{};
  const JoinCode* code = nullptr;
  Timers::Place abandonment{};
  /// The timer of its absent leader.
  Timers::Place hand_over{};
  /// It is no part of the state, but a look-up beside it would wait for memory.
  mutable Trail trail{};
  /// The hash of a player's id, as a hint for `quick_join`. No snapshot has it.
  std::size_t last_to_leave = 0;

  Deadline abandon_at() const { return abandonment ? (*abandonment)->due : Deadline{}; }

  /// Whether it waits for a match or is held after one. A party that plays can do all but queue.
  bool is_busy() const { return state == PartyState::queued || state == PartyState::matched; }

  /// As `Party::has`, but it seldom has to read an id's text.
  bool has(const PlayerId& player) const {
    return std::ranges::find(members, player, &Member::id) != members.end();
  }

  /// Null unless `player` is suggested.
  const Suggestion* suggestion_of(const PlayerId& player) const {
    const auto found = std::ranges::find(suggested, player, &Suggestion::player);
    return found == suggested.end() ? nullptr : &*found;
  }

  /// Null unless `player` has asked to join.
  const JoinRequest* request_of(const PlayerId& player) const {
    const auto found = std::ranges::find(requests, player, &JoinRequest::player);
    return found == requests.end() ? nullptr : &*found;
  }

  bool has_banned(const PlayerId& player) const { return std::ranges::count(banned, player) > 0; }

  /// The member who joined first of those who are online; null if none is.
  const Member* first_online() const {
    const auto found = std::ranges::find_if(members, &Member::online);
    return found == members.end() ? nullptr : &*found;
  }
};

inline int size_limit(std::optional<int> own_max_size, const Rules& rules) {
  return std::min(own_max_size.value_or(rules.max_size), rules.max_size);
}

/// The deadlines of a player who is offline but not yet gone.
struct Absence {
  Time since{};
  Deadline gone_at{};
  Deadline abandon_at{};
  Deadline hand_over_at{};
};

struct PlayerNameKind {};

/// This record exists only while the player has a session, a running grace, a party, an invite, a
/// request to join or a ticket.
struct Player {
  PlayerId id{};
  Text<PlayerNameKind> name{};
  Sessions sessions{};
  std::unique_ptr<const Absence> absence{};

  // Derived from other records.
  const PartyRecord* party = nullptr;
  InviteList sent{};
  InviteList received{};
  const Ticket* ticket = nullptr;

  bool is_queued() const { return ticket != nullptr && ticket->state == TicketState::queued; }
  bool is_queued_alone() const { return party == nullptr && is_queued(); }
  bool is_playing() const { return ticket != nullptr && !ticket->queue.empty(); }
};

static_assert(sizeof(Player) <= 64, "most commands read two of these, so each is one cache line");

/// Until then, `player` may not invite `target`, or ask to join `party`. It has one of the two.
struct Cooldown {
  PlayerId player{};
  std::optional<PlayerId> target{};
  std::optional<PartyId> party{};
  Time until{};

  /// Made of all but `until`. No player id has a control character.
  std::string key() const {
    return target ? player.str() + '\t' + target->str()
                  : player.str() + '\n' + std::to_string(number(party.value_or(PartyId{})));
  }
};

/// It is kept for as long as the player waits in a queue or plays its match.
struct ProfileRecord {
  PlayerId id{};
  Profile profile{};
};

/// Of the last entries of the queue `id` that got a match, oldest first.
struct RecentWaits {
  static constexpr std::size_t most = 32;

  std::string id{};
  std::vector<Duration> waits{};
};

inline std::vector<PlayerId> players_of(const Entry& entry) {
  std::vector<PlayerId> players;
  players.reserve(entry.tickets.size());
  for (const TicketHolder& holder : entry.tickets) players.push_back(holder.player);
  return players;
}

/// When the entry's timer is due.
inline Deadline deadline_of(const Entry& entry) {
  return entry.confirm_by ? entry.confirm_by : entry.expires_at;
}

/// The ids of what a command created, as its result reports them.
struct Made {
  std::optional<InviteId> invite{};
  std::optional<CodeId> code_id{};
  std::optional<EntryId> entry{};
  /// The actor's own ticket.
  std::optional<TicketId> ticket{};
};

/// The result of a request that may be retried.
struct Receipt {
  PlayerId actor{};
  std::string request_id{};
  Hash fingerprint{};
  Time until{};
  Position position{};
  Time at{};
  Made made{};
  /// The actor's party afterwards.
  std::shared_ptr<const Party> party{};
  /// It stands in for a commit that was pruned.
  bool is_pruned = false;
  /// The index of that commit's command. It is all that an erasure leaves to tell a retry by.
  std::optional<int> command{};
  /// If set, `party` and `left` are a `PartyChange` from the party of the receipt at that position,
  /// which comes later and expires no sooner. So a base holds a party's data once.
  std::optional<Position> changed_from{};
  std::vector<PlayerId> left{};
};

/// An erasure that has been requested and is not finished.
struct PendingErasure {
  /// Of its request.
  Position position{};
  /// Empty once they are forgotten.
  std::vector<PlayerId> players{};
  /// The commit up to which the log is to be rewritten.
  std::optional<Position> forgotten_at{};
};

struct LastIds {
  PartyId party{};
  InviteId invite{};
  CodeId code{};
  EntryId entry{};
  TicketId ticket{};
};

/// Everything that the commits up to `position` add up to.
struct State {
  LogId log{};
  /// The log that this one was salvaged or erased from.
  std::optional<LogId> parent{};
  Position position{};
  Time time{};
  /// The generation of the last commit's writer.
  Generation generation{};
  /// The newest format of any commit so far.
  int format = 1;
  /// For the hashes of join codes and their sources. It is in no record, so no digest covers it.
  Secret hash_key{};
  Rules rules{};
  LastIds last{};

  Table<Player> players;
  Table<PartyRecord> parties;
  /// An invite's `party` is the party that owns it. An invite without one follows its inviter.
  Table<InviteRecord> invites;
  Table<JoinCode> codes;
  Table<Entry> entries;
  Table<Ticket> tickets;
  Table<LiveMatch> matches;
  Table<ProfileRecord> profiles;
  Table<RecentWaits> recent_waits;
  Table<Suspension> suspensions;
  ExpiringMap<Misses> player_misses;
  ExpiringMap<Misses> source_misses;
  ExpiringMap<Cooldown> cooldowns;
  /// Oldest first.
  std::vector<PendingErasure> erasures;
  /// Whether a commit of format 3 or later has forgotten players. The log then has `ErasedPlayers`.
  bool has_erased = false;

  // The state has few receipts. A writer keeps all of them beside it, in `Receipts`.
  /// No commit so far can be retried from this time on.
  Deadline retries_end{};
  /// The last few of each actor's commits in format 1, oldest first. Digests cover these.
  ExpiringMap<std::list<Receipt>> format_1_receipts;
  /// From the base of a pruned log, by `until`. Digests do not cover these, and a writer's
  /// snapshots leave them out.
  std::deque<Receipt> pruned_receipts;

  // Derived from the records above.
  boost::unordered_flat_map<std::string_view, const JoinCode*> codes_by_hash;
  /// The parties that each player has asked to join, by id. Few players have any.
  boost::unordered_flat_map<PlayerId, std::vector<PartyId>, std::hash<PlayerId>> asked;
  /// How many players each queue has, by its name.
  std::map<std::string, int, std::less<>> waiting;
  Timers timers;
  Finder finder;

  /// The parties that the last commit changed in a way that does not raise a version, presence
  /// aside. Their members have to be told all the same.
  std::vector<PartyId> changed_within_version;

  /// Returns a blank record for an unknown player, who is equivalent to one with nothing.
  const Player& player(const auto& id) const {
    static const Player unknown;
    const Player* known = players.find(id);
    return known != nullptr ? *known : unknown;
  }

  /// Whether the player holds nothing that needs their record.
  bool is_forgettable(const Player& player) const {
    return player.sessions.empty() && !(player.absence && player.absence->gone_at) &&
           player.party == nullptr && player.sent.empty() && player.received.empty() &&
           player.ticket == nullptr && parties_asked_by(player.id).empty();
  }

  /// The party that has this id and this member, of which either may be left out; null if none has.
  const PartyRecord* party_meant(std::optional<PartyId> id,
                                 const std::optional<PlayerId>& member) const;

  std::span<const PartyId> parties_asked_by(const PlayerId& player) const;

  /// Whether a player in `entry` is offline.
  bool lacks_a_player(const Entry& entry) const;
  bool can_match(const Entry& entry) const {
    return !entry.confirm_by && (rules.match_offline || !lacks_a_player(entry));
  }

  /// The match that they play, or are asked to confirm; null if there is none.
  const LiveMatch* match_of(const Player& player) const;
  std::optional<MatchView> match_as_seen_by(const Player& player) const;

  /// `invite` as queries and pushes show it: with the party that accepting it would lead to.
  PendingInvite shown(const PendingInvite& invite) const;

  /// Where accepting `invite` would lead; null if it would form a new party.
  const PartyRecord* destination(const PendingInvite& invite) const;

  /// The deadline of the timer that `timeout` names; empty if there is none.
  Deadline deadline(const Timeout& timeout) const;

  /// Whether what `timeout` would end is still there, with or without a deadline.
  bool has_subject(const Timeout& timeout) const;

  /// How many records are in memory.
  std::size_t size() const;
};

Made made_by(const Commit& commit);

/// Null if `player` has none.
inline const Seat* seat_of(const LiveMatch& match, const PlayerId& player) {
  const auto found = std::ranges::find(match.seats, player, &Seat::player);
  return found == match.seats.end() ? nullptr : &*found;
}

/// The properties on which `player` of `entry` is matched. `party` is the player's party, or null
/// if they queue alone.
std::shared_ptr<const Properties> queued_properties(const Entry& entry, const PlayerId& player,
                                                    const Party* party);

/// What the finder must have for `party`; empty if it cannot be found.
std::optional<Finder::Keys> finder_keys_of(const PartyRecord& party, const Rules& rules);

/// When `player` has to hand over the lead; empty unless they are an absent leader and another
/// member is online.
Deadline hand_over_of(const Player& player);

/// When all of the party will have been offline for too long; empty while any is online.
Deadline abandonment_of(const State& state, const Party& party);

}  // namespace partylog
