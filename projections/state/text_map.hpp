#pragma once

#include <algorithm>
#include <iterator>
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

/// The changes that turn `from` into `to`.
inline TextMap patch_between(const TextMap& from, const TextMap& to) {
  TextMap changes;
  for (const auto& [key, value] : from) {
    if (!to.contains(key)) changes[key];
  }
  std::ranges::set_difference(to, from, std::inserter(changes, changes.end()));
  return changes;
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
