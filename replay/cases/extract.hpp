#pragma once

#include <partylog/replay/history.hpp>
#include <partylog/replay/past.hpp>

#include "replay/cases/runner.hpp"

namespace partylog {

enum class Naming : std::uint8_t { aliases, real };

struct ExtractedCase {
  /// Empty if the window has nothing of the subject.
  CaseText lines{};
  std::int64_t steps{};
  /// As the case calls it: `player1` or `party 533`.
  std::string subject{};
};

/// Cuts the filter's player or party, within its window, out of the log. Throws `InputError` if the
/// case would pass a limit, and `DamageError`.
ExtractedCase extract_case(Log& log, const Filter& filter, Naming naming = Naming::aliases,
                           const Progress& progress = {});

}  // namespace partylog
