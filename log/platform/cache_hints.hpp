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

/// For a buffer that is appended to at `end`, and that another thread may have read. A store that
/// misses the cache holds up the next atomic operation.
inline void prefetch_for_append(const void* end) {
  constexpr std::size_t ahead = 256;
#ifdef __x86_64__
  // GCC would emit a prefetch for reading, unless it is told the processor's model.
  asm volatile("prefetchw %c1(%0)" : : "r"(end), "i"(ahead));
#else
  __builtin_prefetch(static_cast<const char*>(end) + ahead, 1);
#endif
}

void prefetch_for_appends(const auto&... buffers) {
  (prefetch_for_append(buffers.data() + buffers.size()), ...);
}

/// For the reference count and the hash of `id`, which lie just before its string, and for its
/// text, which was allocated next and so mostly lies just after.
inline void prefetch_id(const PlayerId& id) {
  if (id.empty()) return;
  const auto* const string = reinterpret_cast<const char*>(&id.str());
  __builtin_prefetch(string - sizeof(std::uint64_t));
  __builtin_prefetch(string + 2 * sizeof(std::string));
  asm volatile("");
}

inline void prefetch_text(std::string_view text) { prefetch_memory(text.data(), text.size()); }

}  // namespace partylog
