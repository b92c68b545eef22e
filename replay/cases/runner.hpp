#pragma once

#include <string>
#include <vector>

#include <partylog/replay/cases.hpp>

// These throw an `InputError` that names the line.
namespace partylog {

/// A case's lines in order, blank ones included.
using CaseText = std::vector<std::string>;

CaseText read_case(const std::filesystem::path& file);
std::string joined(const CaseText& lines);

CaseResult run_lines(const CaseText& lines, const RuleChanges& changes);

struct UpdatedCase {
  /// It passes without `changes`. If there was nothing to change, it is the case as it was.
  CaseText lines{};
  /// The steps that were changed, added or removed.
  std::int64_t outcomes{};
  /// The `given` and `drop` lines that were removed, because they contradict the new outcomes.
  std::int64_t removed{};
};

UpdatedCase update_case(const CaseText& lines, const RuleChanges& changes);

}  // namespace partylog
