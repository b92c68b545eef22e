#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include <partylog/log/ids.hpp>

namespace partylog {

enum class Mode : std::uint8_t { match_only, game_session, fleet_allocation };

/// What a party or a solo player asks of the matchmaker.
struct Settings {
  Mode mode = Mode::match_only;
  /// Required by `Mode::fleet_allocation`.
  std::string fleet{};
  std::string region{};
  std::string game_mode{};
  int min_count = 1;
  /// A larger party cannot queue. Without it a matchmaker assumes `min_count`.
  std::optional<int> max_count{};
  int count_multiple = 1;
  bool allow_cross_region = true;
  std::string query{};
  /// One of the rules' queues. Its rules then stand in for the counts and the query.
  std::string queue{};
};

struct JsonTextKind {};
/// The text of one JSON value.
using JsonText = Text<JsonTextKind>;

/// What a player tells the party and the matchmaker about themselves. Keys match `[a-z0-9_]+`.
struct Properties {
  std::map<std::string, std::string> string_properties{};
  std::map<std::string, double> numeric_properties{};
  /// Passed on to other players unread: escape it before showing it.
  JsonText attributes{};
};

}  // namespace partylog
