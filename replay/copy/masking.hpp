#pragma once

#include <memory>
#include <string>

#include "log/codec/hash.hpp"
#include "projections/snapshot/snapshot.hpp"

namespace partylog {

/// Makes a log fit to leave as an export, from which no code or source can be found by trying. It
/// drops the log's key, and keys the hashes of older formats with one that is then forgotten.
class Masking {
 public:
  /// The snapshot of a log's base, which must come first.
  std::string base(const Projection& original);
  /// `before` is the original state before it. The result is good until the next call.
  const Commit& commit(const State& before, const Commit& original);

  /// The state that the masked log leads to. Null if that has the original's digest.
  std::shared_ptr<const State> state() const { return state_; }

 private:
  Projection masked(const State& state, const Head& head) const;
  void mask(auto& value) const;

  Secret key_ = random_secret();
  std::shared_ptr<State> state_;
  Commit commit_;
};

}  // namespace partylog
