#pragma once

#include <vector>

#include <partylog/replay/difference.hpp>

namespace partylog {

/// In the order of docs/rules.md.
std::vector<RuleDifference> differing_rules(const Rules& before, const Rules& after);

}  // namespace partylog
