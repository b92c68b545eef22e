#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "projections/state/state.hpp"

namespace partylog {

/// Starts to bring `records` into the processor's cache, and does not wait for them.
template <class Record>
void prefetch_memory(const Record* records, std::size_t count = 1) {
  constexpr std::size_t cache_line = 64;
  const std::span bytes = std::as_bytes(std::span{records, count});
  for (std::size_t at = 0; at < bytes.size(); at += cache_line) __builtin_prefetch(&bytes[at]);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back());
}

/// Collects requests, and then prefetches the records that they will probably touch. A large state
/// is mostly out of the processor's cache, and prefetching lets the cache misses overlap. It does
/// not change the state.
class Prefetcher {
 public:
  /// How many requests to add before a `run`. With many more, the first records would be evicted
  /// before use.
  static constexpr std::size_t group = 32;

  /// `request` must last until `run`.
  void add(const Request& request);
  void run(const State& state);

 private:
  std::vector<std::string_view> ids_;
  std::vector<const Player*> players_;
};

}  // namespace partylog
