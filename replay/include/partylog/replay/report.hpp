#pragma once

#include <string>

#include <partylog/replay/history.hpp>
#include <partylog/replay/past.hpp>

namespace partylog {

struct Report {
  /// One page that loads nothing and runs no script.
  std::string html{};
  /// Says what was left out to keep the page readable, or why it has nothing; else empty.
  std::string omitted{};
  /// False if anything is omitted, and for the part that comes with `CutShort`.
  bool is_complete = false;
  /// Only for `Recipient::player`: the same letter as plain text, which is safe on a terminal.
  std::string text{};
};

/// A chart of what `filter` keeps, with a lane for each player. For `Recipient::player` it is a
/// short letter to the filter's player, of what the game showed them. Throws `InputError`, and
/// `CutShort<Report>` with a page that says that it stops short.
Report report(Log& log, const Filter& filter, const TimeZone& zone, const Progress& progress = {},
              Recipient recipient = Recipient::staff);

/// As `partylog report --json` prints it.
std::string to_json(const Report& report);

}  // namespace partylog
