#pragma once

#include <mutex>
#include <optional>
#include <span>

#include "log/store/postgres/connection.hpp"

namespace partylog::postgres {

/// For statements that move much data before they answer.
inline constexpr Duration long_timeout = std::chrono::minutes{10};

/// Runs statements from any thread, on as many connections as are needed at once. A statement that
/// conflicts with another transaction is retried. Throws as `Connection` does.
class Database {
 public:
  Database(std::string url, Duration timeout, Target target = Target::primary)
      : url_(std::move(url)), timeout_(timeout), target_(target) {}

  std::vector<Row> run(const Statement& statement, std::optional<Duration> timeout = {});

  /// Runs `statements` as one transaction, and commits it only if the last one returns a row.
  /// Returns whether it committed.
  bool run_together(std::span<const Statement> statements);

 private:
  auto on_a_connection(const auto& work);
  Connection take();

  std::string url_;
  Duration timeout_;
  Target target_;
  std::mutex mutex_;
  std::vector<Connection> idle_;
};

}  // namespace partylog::postgres
