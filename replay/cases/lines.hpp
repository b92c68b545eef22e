#pragma once

// The lines of a case, which docs/cases.md describes. The readers throw `InputError`.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "replay/cases/givens.hpp"

namespace partylog {

struct CaseHeader {
  std::string about{};
  /// Of the state before the first step.
  Time at{};
  Rules rules{};
};

struct Drop {
  std::vector<std::string> keys{};
};

struct CaseStep {
  /// Its events have only the fields that the line gives.
  Commit commit{};
  /// The line as it was written.
  json::object source{};
  /// A timer whose deadline had passed before a commit outside the case made it due.
  bool is_overdue = false;
};

/// `std::monostate` is a comment.
using CaseLine = std::variant<std::monostate, CaseHeader, Record, Drop, CaseStep>;

/// A step without a time of its own gets `now`.
CaseLine read_case_line(std::string_view text, Time now);

json::object header_json(const CaseHeader& header);
json::object drop_json(const Drop& drop);
json::object step_json(const Commit& commit);

/// A step's `expect`: the reason, or the events without what only restates a rule or the request.
json::value expectation_json(const Commit& commit);
/// Whether `actual` has all that the step's `expect` gives. False if there is no `expect`.
bool fulfils(const Commit& actual, const CaseStep& step);

}  // namespace partylog
