#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "projections/index/mention.hpp"
#include "projections/index/occurrences.hpp"

namespace partylog {

/// What makes a commit stand out in a history.
enum class Highlight : std::uint8_t {
  /// A restart, or a change of rules.
  host,
  /// A player lost their seat other than by leaving or moving.
  removal,
  /// Counted refusals too.
  refusal,
};
PARTYLOG_DESCRIBE_ENUM(Highlight, host, removal, refusal)

/// The first that applies.
inline std::optional<Highlight> highlight_of(const Commit& commit) {
  if (is_host_change(commit) && !commit.refusal) return Highlight::host;
  if (std::ranges::any_of(commit.events, eviction_by)) return Highlight::removal;
  return has_refusals(commit) ? std::optional{Highlight::refusal} : std::nullopt;
}

}  // namespace partylog
