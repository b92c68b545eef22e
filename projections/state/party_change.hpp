#pragma once

#include <vector>

#include <partylog/projections/party.hpp>

namespace partylog {

/// What turns one state of a party into another.
struct PartyChange {
  /// The new state. But its `members` are only those who have joined or changed, and each `data`
  /// and `tags` in it holds only the keys that have changed, with an empty value for one that has
  /// gone.
  Party party;
  /// These go first, so that one who has left and come back is in both lists.
  std::vector<PlayerId> left{};
};

PartyChange change_between(const Party& from, const Party& to);
Party changed(const Party& from, const PartyChange& change);

}  // namespace partylog
