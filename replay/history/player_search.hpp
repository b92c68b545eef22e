#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/log/log.hpp>
#include <partylog/replay/players.hpp>

namespace partylog {

struct FoundPlayers {
  std::vector<KnownPlayer> players{};
  /// If there are more, the `after` that gives them. It has only ASCII letters and digits.
  std::optional<std::string> rest{};
};

/// The players whose id is `text`, or who have used a name with `text` in it, all compared by their
/// `search_form`. Each comes once, at their best match, and the best comes first. It costs what
/// `limit` players do, and seldom more than one pass over the names. Throws `DamageError`.
FoundPlayers find_players(Log& log, std::string_view text, std::size_t limit = SIZE_MAX,
                          std::string_view after = {});

}  // namespace partylog
