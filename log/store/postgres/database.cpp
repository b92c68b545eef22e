#include "log/store/postgres/database.hpp"

#include <thread>

namespace partylog::postgres {

auto Database::on_a_connection(const auto& work) {
  constexpr int attempts = 20;
  for (int attempt = 1;; ++attempt) {
    // If the work throws, the connection is closed, which also ends any transaction.
    Connection connection = take();
    try {
      auto outcome = work(connection);
      const std::scoped_lock lock{mutex_};
      idle_.push_back(std::move(connection));
      return outcome;
    } catch (const Rejected& rejected) {
      if (!rejected.is_conflict()) throw;
      if (attempt == attempts) throw Outage(rejected.what());
    } catch (const Outage&) {
      // Drop the idle connections too, since they may lead to a server that has been replaced.
      const std::scoped_lock lock{mutex_};
      idle_.clear();
      throw;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{attempt});
  }
}

std::vector<Row> Database::run(const Statement& statement, std::optional<Duration> timeout) {
  return on_a_connection([&](Connection& connection) {
    return connection.run(statement, timeout.value_or(timeout_));
  });
}

bool Database::run_together(std::span<const Statement> statements) {
  return on_a_connection([&](Connection& connection) {
    connection.run({"BEGIN"}, timeout_);
    bool counts = false;
    for (const Statement& statement : statements)
      counts = !connection.run(statement, long_timeout).empty();
    connection.run(counts ? Statement{"COMMIT"} : Statement{"ROLLBACK"}, long_timeout);
    return counts;
  });
}

Connection Database::take() {
  {
    const std::scoped_lock lock{mutex_};
    while (!idle_.empty()) {
      Connection connection = std::move(idle_.back());
      idle_.pop_back();
      if (connection.is_ready()) return connection;
    }
  }
  return {url_, target_};
}

}  // namespace partylog::postgres
