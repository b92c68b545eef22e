#pragma once

#include <string>

#include <partylog/replay/history.hpp>

namespace partylog::cli {

/// Prints commits for people, a line each, under a heading for each day.
class CommitPrinter {
 public:
  explicit CommitPrinter(TimeZone zone) : zone_(std::move(zone)) {}

  void print(const Commit& commit) { print(commit, to_sentence(commit, zone_)); }
  /// `sentence` must be safe on a terminal.
  void print(const Commit& commit, std::string_view sentence);
  /// Without the colour, which may tell more than the sentence does.
  void print_plain(const Commit& commit, std::string_view sentence);

 private:
  TimeZone zone_;
  std::string day_;
};

}  // namespace partylog::cli
