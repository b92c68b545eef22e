#pragma once

#include <string>

#include <partylog/replay/history.hpp>

namespace partylog::cli {

/// Prints commits for people, a line each, under a heading for each day.
class CommitPrinter {
 public:
  explicit CommitPrinter(TimeZone zone) : zone_(std::move(zone)) {}

  void print(const Commit& commit);
  void print(const HistoryLine& line);

 private:
  TimeZone zone_;
  /// Of the last line, since formatting a time takes longer than the rest of one.
  std::optional<Time> second_;
  std::string time_of_day_;
  std::string day_;
};

}  // namespace partylog::cli
