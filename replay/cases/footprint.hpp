#pragma once

#include "replay/cases/givens.hpp"

namespace partylog {

/// Collects the records of a state on which a decision, or the next events of a player or a party,
/// can depend. It goes no further than the parties of the players concerned: the other members are
/// there only as members, and other people's invites are left out.
class Footprint {
 public:
  /// `state` must outlive it, unchanged.
  Footprint(const State& state, Time now) : state_(state), now_(now) {}

  /// With all that they hold and wait for.
  void follow(const PlayerId& player);
  /// With its code, its members and the invites that they have sent.
  void follow(PartyId party);
  /// What deciding it reads, and what its events change.
  void add(const Commit& commit);

  const Givens& records() const { return records_; }

 private:
  void add(const PlayerId& id);
  void add(PartyId id);
  void add(InviteId id);
  void add(CodeId id);
  void add(EntryId id);
  /// With all its players. It may be null.
  void add(const LiveMatch* match);
  void add_misses(const PlayerId& player, const std::string& source);
  void add_cooldown(const Cooldown& wanted);
  /// False if it was there already.
  bool keep(Record record);

  const State& state_;
  Time now_;
  Givens records_;
};

}  // namespace partylog
