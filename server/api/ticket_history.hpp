#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "projections/state/state.hpp"

namespace partylog::server {

struct QueuedPlayer {
  PlayerId player;
  TicketId ticket;
  EntryId entry;
  std::optional<PartyId> party;
  std::string region;
  /// Null if they gave none.
  std::shared_ptr<const Properties> properties;
};

struct FormedMatch {
  std::string id;
  TextMap data;
  std::vector<QueuedPlayer> players{};
};

/// An entry, and what became of it.
struct EntryHistory {
  std::vector<QueuedPlayer> players{};
  Settings settings{};
  Time queued_at{};
  Deadline expires_at{};
  Time finished_at{};
  Deadline forgotten_at{};
  /// At most one of these is set.
  std::optional<QueueEnd> end{};
  std::shared_ptr<FormedMatch> match{};

  bool is_queued() const { return !end && !match; }
  /// Null if `player` is not in this entry.
  const QueuedPlayer* find_player(const PlayerId& player) const;
};

/// Keeps what clients may still ask about after the state has dropped it: their tickets, and the
/// request ids that Citadel's retries are known by. It is folded from the log, so it is the same on
/// every node and after a restart.
class TicketHistory {
 public:
  /// Starts with the entries that are queued in `state`.
  explicit TicketHistory(const State& state);

  /// Updates the history for `commit`, the last one folded into `state`.
  void observe(const Commit& commit, const State& state);

  // Null unless the entry is queued or ended recently.
  const EntryHistory* entry_with(TicketId ticket, Time now) const;
  const EntryHistory* last_entry_of(PartyId party, Time now) const;

  /// The last request id of `player` that is `stem` followed by digits and can still be retried, or
  /// else `stem`. A stem ends with a slash.
  std::string last_request_id(const PlayerId& player, const std::string& stem, Time now) const;

 private:
  void begin(const Entry& entry, const State& state);
  EntryHistory& finish(EntryId entry, Time at);
  /// Null if none of its entries is remembered as matched.
  std::shared_ptr<FormedMatch> known_as(const LiveMatch& live) const;
  std::shared_ptr<FormedMatch> formed_by(const Matched& matched, const State& state) const;
  /// Adds those of its players whose entries are no longer remembered.
  static void add_earlier_players(FormedMatch& formed, const LiveMatch& live, const State& state);
  void update_match(const Event& event, const State& state);
  void erase(Position through, const State& state);
  void note_request_id(const Commit& commit);
  void forget_by(Time now);
  const EntryHistory* find(const auto& index, auto key, Time now) const;

  std::map<EntryId, EntryHistory> entries_;
  std::map<TicketId, EntryId> by_ticket_;
  std::map<PartyId, EntryId> by_party_;
  std::deque<EntryId> finished_;
  /// Those whose players are not yet forgotten. A rewritten `Forget` does not list them.
  std::deque<PendingErasure> erasures_;
  /// By player and stem.
  ExpiringMap<std::string> request_ids_;
};

}  // namespace partylog::server
