#pragma once

// Prints a recorded outcome beside the one that a rerun gave.

#include <partylog/replay/redecide.hpp>

#include "log/json/json.hpp"
#include "replay/narration/narrator.hpp"

namespace partylog::cli {

json::object divergence_json(const Divergence& divergence);
json::array kinds_json(const std::vector<DivergenceKind>& kinds);

/// Both are safe on a terminal.
struct BothOutcomes {
  std::string recorded;
  std::string anew;
};

BothOutcomes describe_outcomes(const Divergence& divergence, const Narrator& narrator);
void say_both_outcomes(const Divergence& divergence, const Narrator& narrator);
/// Each with its count and its first example.
void say_kinds(const std::vector<DivergenceKind>& kinds, const TimeZone& zone);

}  // namespace partylog::cli
