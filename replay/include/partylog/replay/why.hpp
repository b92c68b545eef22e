#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <partylog/log/commit.hpp>
#include <partylog/log/errors.hpp>
#include <partylog/log/log.hpp>

namespace partylog {

/// Later releases add kinds.
enum class Setback : std::uint8_t {
  /// Out of a party.
  removal,
  /// Out of the queue, without a match.
  dequeue,
  refusal,
  /// A request to join was rejected, ran out, or ended with its party or their grace.
  request,
  /// They were offline for too long to keep the lead.
  lead,
};

struct Explanation {
  Setback kind{};
  /// The name of the event's cause, `kicked`, `banned`, or the name of the refusal's reason.
  std::string cause{};
  /// Of the first commit.
  Time at{};
  /// More than one if the same thing was refused for the same cause several times in a row.
  std::vector<Position> positions{};
  /// English that is safe on a terminal. The wording may change between releases.
  std::string text{};
};

struct Explanations {
  std::vector<Explanation> setbacks{};
  /// If set, the log stops being sound after the last of them.
  std::optional<DamageError> damage{};
};

/// Each removal and refusal of `player` from `since` to `until`, oldest first, with its cause as
/// the state and the history of that moment show it.
Explanations why(Log& log, const PlayerId& player, const TimeZone& zone,
                 std::optional<Time> since = {}, std::optional<Time> until = {});

}  // namespace partylog
