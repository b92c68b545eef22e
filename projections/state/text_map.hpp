#pragma once

#include <memory>

#include <partylog/log/lobby.hpp>

namespace partylog {

inline const TextMap& or_empty(const std::shared_ptr<const TextMap>& map) {
  static const TextMap empty;
  return map ? *map : empty;
}

/// An empty value removes the key.
inline void patch(TextMap& map, const std::string& key, std::string_view value) {
  if (value.empty()) {
    map.erase(key);
  } else {
    map[key] = value;
  }
}

/// `map` with `changes` applied. It is null if it is empty, and `map` itself if nothing changes.
inline std::shared_ptr<const TextMap> patched(const std::shared_ptr<const TextMap>& map,
                                              const TextMap& changes) {
  if (changes.empty()) return map;
  TextMap next = or_empty(map);
  for (const auto& [key, value] : changes) patch(next, key, value);
  if (next == or_empty(map)) return map;
  return next.empty() ? nullptr : std::make_shared<TextMap>(std::move(next));
}

}  // namespace partylog
