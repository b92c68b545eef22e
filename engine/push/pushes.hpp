#pragma once

#include <vector>

#include <partylog/engine/push.hpp>

#include "projections/state/state.hpp"

namespace partylog {

/// The copies of parties that the pushes and the result of one commit share. It reuses the memory
/// of a copy that nobody has kept.
class PartyCopies {
 public:
  std::shared_ptr<const Party> of(const Party& party);

  /// Readies it for another commit.
  void clear();

  /// Brings the memory of its first copy into the processor's cache, in two steps.
  void prefetch_party() const;
  void prefetch_members() const;

 private:
  std::shared_ptr<Party> first_;
  bool has_first_ = false;
  std::shared_ptr<const Party> latest_;
};

/// Appends the pushes for `commit`, which must be the last one folded into `state`.
void add_pushes(const Commit& commit, const State& state, std::vector<Push>& pushes,
                PartyCopies& copies);

inline void add_pushes(const Commit& commit, const State& state, std::vector<Push>& pushes) {
  PartyCopies copies;
  add_pushes(commit, state, pushes, copies);
}

}  // namespace partylog
