#include "log/store/postgres/database.hpp"

#include <thread>

#include "log/codec/hash.hpp"

namespace partylog::postgres {

Database::Database(std::string url, Duration timeout, Target target)
    : client_{std::move(url), timeout, target, random_secret().str().substr(0, tag_size)} {}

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

std::vector<Row> Database::run_all(std::span<const Statement> statements,
                                   std::optional<Duration> timeout) {
  return on_a_connection([&](Connection& connection) {
    return connection.run(statements, timeout.value_or(client_.timeout));
  });
}

bool Database::run_together(std::span<const Statement> statements) {
  return on_a_connection([&](Connection& connection) {
    const bool counts = !connection.begin(statements, long_timeout).empty();
    connection.end(counts, long_timeout);
    return counts;
  });
}

Dialect Database::dialect() {
  return on_a_connection([](const Connection& connection) { return connection.dialect(); });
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
  return Connection{client_};
}

}  // namespace partylog::postgres
