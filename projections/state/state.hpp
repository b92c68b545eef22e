#pragma once

#include <list>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <partylog/log/commit.hpp>
#include <partylog/projections/party.hpp>

#include "log/codec/hash.hpp"
#include "projections/state/expiring_map.hpp"
#include "projections/state/invite_list.hpp"
#include "projections/state/sessions.hpp"
#include "projections/state/table.hpp"
#include "projections/state/timer.hpp"

namespace partylog {

struct JoinCode {
  CodeId id{};
  PartyId party{};
  std::string hash{};
  int uses_left{};
  Deadline expires_at{};
  /// The players who were kicked while this code was live, and so may not use it.
  std::vector<PlayerId> barred{};
};

struct Player;

struct InviteRecord : PendingInvite {
  // Cached here because invites end often, and looking up the two players was most of the cost.
  Player* sender = nullptr;
  Player* target = nullptr;
  /// Valid only if the invite expires.
  std::set<Timer>::iterator timer{};
};

struct PartyRecord : Party {
  std::optional<int> own_max_size{};
  /// An invite formed it, and nobody has joined yet.
  bool provisional = false;

  // Derived from other records.
  InviteList invites{};
  JoinCode* code = nullptr;
  Deadline abandon_at{};

  /// Null unless `player` is suggested.
  const Suggestion* suggestion_of(const PlayerId& player) const {
    const auto found = std::ranges::find(suggested, player, &Suggestion::player);
    return found == suggested.end() ? nullptr : &*found;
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
};

/// This record exists only while the player has a session, a running grace, a party, an invite or a
/// ticket.
struct Player {
  PlayerId id{};
  std::string name{};
  Sessions sessions{};
  std::unique_ptr<const Absence> absence{};

  // Derived from other records.
  PartyRecord* party = nullptr;
  InviteList sent{};
  InviteList received{};
  const Ticket* ticket = nullptr;

  bool is_queued() const { return ticket != nullptr && ticket->state == TicketState::queued; }
  bool is_queued_alone() const { return party == nullptr && is_queued(); }

  bool is_forgettable() const {
    return sessions.empty() && !(absence && absence->gone_at) && party == nullptr && sent.empty() &&
           received.empty() && ticket == nullptr;
  }
};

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
  std::shared_ptr<const Party> party{};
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
  Rules rules{};
  LastIds last{};

  Table<Player> players;
  Table<PartyRecord> parties;
  /// An invite's `party` is the party that owns it. An invite without one follows its inviter.
  Table<InviteRecord> invites;
  Table<JoinCode> codes;
  Table<Entry> entries;
  Table<Ticket> tickets;
  ExpiringMap<Misses> player_misses;
  ExpiringMap<Misses> source_misses;
  /// By actor, oldest first.
  ExpiringMap<std::list<Receipt>> receipts;

  // Derived from the records above.
  boost::unordered_flat_map<std::string_view, const JoinCode*> codes_by_hash;
  std::set<Timer> timers;

  /// Returns a blank record for an unknown player, who is equivalent to one with nothing.
  const Player& player(std::string_view id) const;

  /// Where accepting `invite` would lead; null if it would form a new party.
  const PartyRecord* destination(const PendingInvite& invite) const;

  const Receipt* receipt(const Request& request, Time now) const;

  /// The deadline of the timer that `timeout` names; empty if there is none.
  Deadline deadline(const Timeout& timeout) const;

  /// Whether what `timeout` would end is still there, with or without a deadline.
  bool has_subject(const Timeout& timeout) const;

  /// How many records are in memory.
  std::size_t size() const;
};

Made made_by(const Commit& commit);

/// The properties on which `player` of `entry` is matched. `party` is the player's party, or null
/// if they queue alone.
std::shared_ptr<const Properties> queued_properties(const Entry& entry, const PlayerId& player,
                                                    const Party* party);

/// When all of the party will have been offline for too long; empty while any is online.
Deadline abandonment_of(const State& state, const Party& party);

}  // namespace partylog
