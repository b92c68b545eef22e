#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <partylog/log/rules.hpp>

/// @file
/// A case is a file of requests and what each must lead to, as `partylog extract` writes it.
namespace partylog {

/// Whether a case replaces the players' ids and text, or keeps them.
enum class Naming : std::uint8_t { aliases, real };

struct ExtractedCase {
  /// Each is JSON.
  std::vector<std::string> lines{};
  std::int64_t steps{};
  /// As the case calls it: `player1` or `party 533`.
  std::string subject{};
  std::vector<std::string> notes{};
};

struct CaseDifference {
  /// Of the step that differs. For a timer that should not have fired, of the step that it
  /// preceded.
  std::size_t line{};
  /// A few lines of English that are safe on a terminal. The wording may change between releases.
  std::string text{};
};

struct CaseResult {
  /// How many steps had the expected outcome before any differed.
  std::int64_t steps{};
  std::optional<CaseDifference> difference{};

  /// Whether the case has passed.
  explicit operator bool() const { return !difference; }
};

/// Runs a case up to its first difference, with `changes` laid over its rules. It needs no log.
/// Throws an `InputError` that names the line.
CaseResult run_case(const std::filesystem::path& file, const RuleChanges& changes = {});

}  // namespace partylog
