#pragma once

#include <memory>

#include <partylog/projections/party.hpp>

namespace partylog {

inline const TextMap& or_empty(const std::shared_ptr<const TextMap>& map) {
  static const TextMap empty;
  return map ? *map : empty;
}

/// Whether the party or any member has data or tags.
inline bool has_any_data(const Party& party) {
  const auto has_data = [](const Member& member) { return member.data != nullptr; };
  return party.data || party.tags || std::ranges::any_of(party.members, has_data);
}

/// `map` with `changes` applied. It is null if it is empty, and `map` itself if nothing changes.
inline std::shared_ptr<const TextMap> patched(const std::shared_ptr<const TextMap>& map,
                                              const TextMap& changes) {
  if (changes.empty()) return map;
  TextMap next = or_empty(map);
  for (const auto& [key, value] : changes) {
    if (value.empty()) {
      next.erase(key);
    } else {
      next[key] = value;
    }
  }
  if (next == or_empty(map)) return map;
  return next.empty() ? nullptr : std::make_shared<TextMap>(std::move(next));
}

}  // namespace partylog
