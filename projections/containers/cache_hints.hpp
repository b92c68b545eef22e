#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <partylog/log/ids.hpp>

namespace partylog {

/// Starts to bring the first few hundred bytes of `records` into the processor's cache, and does
/// not wait for them.
template <class Record>
void prefetch_memory(const Record* records, std::size_t count = 1) {
  constexpr std::size_t cache_line = 64;
  const auto* const start = reinterpret_cast<const char*>(records);
  const std::size_t size = std::min(count * sizeof(Record), 8 * cache_line);
  for (std::size_t at = 0; at < size; at += cache_line) __builtin_prefetch(start + at);
  if (size > alignof(Record)) __builtin_prefetch(start + size - 1);
  // Without this, GCC finds that the function has no effect, and drops every call of it.
  asm volatile("");
}

/// For the reference count and the hash of `id`, which lie just before its string.
inline void prefetch_id(const PlayerId& id) {
  constexpr std::size_t word = sizeof(std::uint64_t);
  if (!id.empty()) prefetch_memory(reinterpret_cast<const char*>(&id.str()) - word, 3 * word);
}

inline void prefetch_text(std::string_view text) { prefetch_memory(text.data(), text.size()); }

}  // namespace partylog
