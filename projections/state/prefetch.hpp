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

/// Collects requests, and then brings what they will probably touch into the processor's cache. A
/// large state is mostly out of cache, and this way the waits for it overlap. It changes nothing.
class Prefetcher {
 public:
  /// How many requests to add before a `run`. Of many more, the first would be out of cache again.
  static constexpr std::size_t group = 32;

  /// `request` must last until `run`.
  void add(const Request& request);
  void run(const State& state);

 private:
  std::vector<std::string_view> ids_;
  std::vector<const Player*> players_;
};

}  // namespace partylog
