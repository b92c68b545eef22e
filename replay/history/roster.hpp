#pragma once

// What the index alone can tell of a party, without folding everyone else's commits. All of it
// throws `DamageError`.

#include <map>

#include "projections/index/index.hpp"

namespace partylog {

struct PlayerStatus {
  bool is_offline = false;
  bool is_queued = false;

  void follow(const Event& event, const PlayerId& player);
};

/// Just before `position`. The search ends at the first of their commits that is over a day older.
PlayerStatus status_before(Log& log, Index& index, const PlayerId& player, Position position);

class Roster {
 public:
  struct Seat {
    Time joined_at{};
    PlayerStatus status{};
  };

  /// That of `party` just before `position`. `log` and `index` must outlive it.
  Roster(Log& log, Index& index, PartyId party, Position position);

  /// Takes each later commit of the party, and each restart. Others change nothing.
  void follow(const Commit& commit);

  PartyId party() const { return party_; }
  const PlayerId& leader() const { return leader_; }
  const std::map<PlayerId, Seat>& seats() const { return seats_; }

 private:
  void seat_those_of_the_base();

  Log& log_;
  Index& index_;
  PartyId party_;
  PlayerId leader_;
  std::map<PlayerId, Seat> seats_;
};

}  // namespace partylog
