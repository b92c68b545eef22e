#pragma once

#include <optional>
#include <string>

#include <partylog/log/ids.hpp>
#include <partylog/log/time.hpp>

namespace partylog {

/// Until then, `player` may not invite `target`, or ask to join `party`. It has one of the two.
struct Cooldown {
  PlayerId player{};
  std::optional<PlayerId> target{};
  std::optional<PartyId> party{};
  Time until{};

  /// Made of all but `until`. No player id has a control character.
  std::string key() const {
    return target ? player.str() + '\t' + target->str()
                  : player.str() + '\n' + std::to_string(number(party.value_or(PartyId{})));
  }
};

}  // namespace partylog
