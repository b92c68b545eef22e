#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "log/describe/describe.hpp"

// Lets `fmt::format` take ids and enums as they are.

template <class Kind>
struct fmt::formatter<partylog::Text<Kind>> : fmt::formatter<std::string_view> {
  auto format(const partylog::Text<Kind>& text, auto& context) const {
    return formatter<std::string_view>::format(text.str(), context);
  }
};

template <partylog::Counter Id>
struct fmt::formatter<Id> : fmt::formatter<std::int64_t> {
  auto format(Id id, auto& context) const {
    return formatter<std::int64_t>::format(partylog::number(id), context);
  }
};

template <partylog::Named Enum>
struct fmt::formatter<Enum> : fmt::formatter<std::string_view> {
  auto format(Enum value, auto& context) const {
    return formatter<std::string_view>::format(partylog::enum_name(value), context);
  }
};

namespace partylog {

/// `a`, `a and b`, `a, b and c`; a long list is cut short with a count.
std::string listed(const std::vector<std::string>& items, const char* conjunction = "and");

/// The same, of the players that `pick` takes from `items`.
template <class Items, std::invocable<const typename Items::value_type&> Pick>
std::string listed(const Items& items, Pick pick) {
  std::vector<std::string> names;
  names.reserve(std::size(items));
  for (const auto& item : items) names.push_back(std::invoke(pick, item).str());
  return listed(names);
}

/// `map='docks' and note removed`. A long value is cut short.
std::string listed_data(const TextMap& changes);

/// `1 seat`, `1,024 seats`.
std::string counted(std::int64_t count, std::string_view noun, std::string_view plural = {});

/// Rounded for people: `250ms`, `42s`, `2m`, `1h 5m`.
std::string roughly(Duration duration);

}  // namespace partylog
