#pragma once

#include <vector>

#include "projections/state/state.hpp"

namespace partylog {

class Receipts;

/// Collects requests, and then prefetches the records that they will probably touch. A large state
/// is mostly out of the processor's cache, and prefetching lets the cache misses overlap. It does
/// not change the state.
class Prefetcher {
 public:
  /// How many requests to add before a `run`. With many more, the first records would be evicted
  /// before use.
  static constexpr std::size_t group = 32;

  // The argument must last until `run`.
  void add(const Request& request);
  void add(const PlayerId& player) { ids_.push_back(&player); }

  /// `receipts` may be null.
  void run(const State& state, const Receipts* receipts);

 private:
  void fetch_players(const State& state, const Receipts* receipts);
  void fetch_holdings(const State& state, const Receipts* receipts) const;
  void fetch_fellows(const State& state) const;

  std::vector<const Request*> requests_;
  std::vector<const PlayerId*> ids_;
  std::vector<const Player*> players_;
};

}  // namespace partylog
