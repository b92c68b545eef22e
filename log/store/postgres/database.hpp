#pragma once

#include <mutex>
#include <optional>
#include <span>

#include "log/store/postgres/connection.hpp"

namespace partylog::postgres {

/// Runs statements from any thread, on as many connections as are needed at once. A statement that
/// conflicts with another transaction is retried. Throws as `Connection` does.
class Database {
 public:
  Database(std::string url, Duration timeout, Target target = Target::primary);

  std::vector<Row> run(const Statement& statement, std::optional<Duration> timeout = {}) {
    return run_all({&statement, 1}, timeout);
  }
  /// Runs `statements` as one transaction, and returns the rows of the last.
  std::vector<Row> run_all(std::span<const Statement> statements,
                           std::optional<Duration> timeout = {});

  /// Runs `statements` as one transaction, and commits it only if the last one returns a row.
  /// Returns whether it committed.
  bool run_together(std::span<const Statement> statements);

  Dialect dialect();
  /// Random text that marks this object's transactions; see `Client`.
  const std::string& tag() const { return client_.tag; }
  static constexpr std::size_t tag_size = 16;

 private:
  auto on_a_connection(const auto& work);
  Connection take();

  Client client_;
  std::mutex mutex_;
  std::vector<Connection> idle_;
};

}  // namespace partylog::postgres
