#pragma once

#include <optional>
#include <string>
#include <vector>

#include <partylog/replay/history.hpp>
#include <partylog/replay/past.hpp>

namespace partylog {

/// What support sends to a player: what the game showed them, in plain words. All its text is safe
/// on a terminal.
struct Letter {
  struct Line {
    std::string time;
    std::string text;
  };
  struct Day {
    std::string date;
    std::vector<Line> lines{};
  };

  /// The paragraphs before and after the days.
  std::vector<std::string> opening{};
  std::vector<Day> days{};
  std::vector<std::string> closing{};

  /// For whoever sends it: what is left out, or why it tells of nothing.
  std::string omitted{};
  std::optional<DamageError> damage{};
};

/// To the filter's player. Throws `InputError` if it has none.
Letter letter_of(Log& log, const Filter& filter, const TimeZone& zone, const Progress& progress);

/// To paste into a reply.
std::string to_text(const Letter& letter);

}  // namespace partylog
