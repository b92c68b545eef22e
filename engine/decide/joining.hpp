#pragma once

#include "engine/decide/draft.hpp"

namespace partylog {

/// A `search` has asked about blocks already.
enum class WayIn : std::uint8_t { invite, code, approval, entering, search };

struct JoinAttempt {
  WayIn way;
  const PlayerId& joiner;
  /// Null for a new party, which `contact` will lead.
  const PartyRecord* party;
  /// The member through whom the joiner comes, or else the leader.
  const PlayerId& contact;
  /// Whether the joiner brings their own party, if they have one.
  bool with_party = false;
};

/// Every way into a party goes through this, so a rule about who may be in one belongs here.
class Joining {
 public:
  Joining(Draft& draft, const JoinAttempt& attempt);

  Verdict check() const;
  /// Moves the players out of their old party and into the new one. `check` must have passed.
  void join() const;

 private:
  Verdict check_access() const;
  Verdict check_room() const;
  bool is_vetoed() const;
  bool is_inside(const PlayerId& player) const;
  void supersede_invites(const Player& mover) const;

  Draft& draft_;
  JoinAttempt attempt_;
  const PartyRecord* old_party_;
  bool merges_;
  /// The joiner or, in a merge, their party in join order.
  boost::container::small_vector<const PlayerId*, 4> movers_;
};

/// Seats that are not free for `players`: members, and others' invites if those hold seats.
int seats_taken(const Draft& draft, const PartyRecord& party,
                std::span<const PlayerId* const> players);
bool is_full_for(const Draft& draft, const PartyRecord& party, const PlayerId& player);

/// Whether `party` has banned `player`, or else is locked. Null stands for a new party.
Verdict check_admissible(const PartyRecord* party, const PlayerId& player);

/// Whether the game keeps the actor, who has no invite, out of `party`.
bool vetoes_actor(Draft& draft, const PartyRecord& party);

}  // namespace partylog
