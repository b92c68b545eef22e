#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <partylog/log/time.hpp>

#include "log/store/postgres/error_codes.hpp"
#include "log/store/store.hpp"

struct pg_conn;

namespace partylog::postgres {

/// The database has refused a statement, which has had no effect.
class Rejected : public StoreError {
 public:
  Rejected(std::string state, const std::string& message)
      : StoreError(message), state_(std::move(state)) {}

  bool is_conflict() const { return kind_of_error(state_) == ErrorKind::conflict; }
  bool is_duplicate() const { return state_ == "23505" || state_ == "42P07" || state_ == "42710"; }
  bool lacks_table() const { return state_ == "42P01"; }

 private:
  std::string state_;
};

struct Bytes {
  std::string_view bytes;
};

/// Values reach the database only as parameters, which is why `sql` has to be a constant.
struct Statement {
  struct Sql {
    consteval Sql(const char* text) : text(text) {}
    const char* text;
  };

  Sql sql;
  std::vector<std::variant<std::int64_t, std::string_view, Bytes>> parameters{};
};

/// A `BIGINT` column is an integer, and any other column is its raw bytes.
using Row = std::vector<std::variant<std::int64_t, std::string>>;

inline std::int64_t integer_at(const Row& row, std::size_t column) {
  return std::get<std::int64_t>(row.at(column));
}
inline const std::string& text_at(const Row& row, std::size_t column) {
  return std::get<std::string>(row.at(column));
}

/// Which of a URL's hosts are acceptable, unless the URL itself specifies that.
enum class Target : std::uint8_t { any, primary };

using Handle = std::unique_ptr<pg_conn, void (*)(pg_conn*)>;

enum class Dialect : std::uint8_t { postgresql, cockroachdb };

/// For statements that move much data before they answer. No statement may run for longer.
inline constexpr Duration long_timeout = std::chrono::minutes{10};

/// What the sessions of one client have in common.
struct Client {
  std::string url;
  /// The database ends a transaction that has waited this long for the client.
  Duration timeout;
  Target target;
  /// Ends the `application_name` of each transaction, so that another client can find it.
  std::string tag;
};

/// A session with the database. Its error messages never contain a password.
///
/// Its calls throw `Rejected` or `Outage`, after which the connection is unusable. After an
/// `Outage` the transaction may or may not take effect. A database that sends nothing for `timeout`
/// counts as an outage. A client of the primary gets `StoreError` if the database does not sync.
class Connection {
 public:
  /// Throws `InputError` for a malformed URL, and `Outage`.
  explicit Connection(Client client);

  /// Runs `statements` as one transaction in one round trip, and returns the rows of the last. On
  /// return it is on disk, and on the synchronous replica if the database has one.
  std::vector<Row> run(std::span<const Statement> statements, Duration timeout) {
    return exchange(statements, Part::whole, timeout);
  }
  /// As `run`, but the transaction stays open until `end`.
  std::vector<Row> begin(std::span<const Statement> statements, Duration timeout) {
    return exchange(statements, Part::beginning, timeout);
  }
  void end(bool commits, Duration timeout) {
    exchange(std::array{commits ? Statement{"COMMIT"} : Statement{"ROLLBACK"}}, Part::end, timeout);
  }

  Dialect dialect() const { return dialect_; }

  /// Whether it is outside any transaction, and the database has not hung up.
  bool is_ready() const;

 private:
  enum class Part : std::uint8_t { whole, beginning, end };

  std::vector<Row> exchange(std::span<const Statement> statements, Part part, Duration timeout);
  bool send_beginning(bool is_implicit, Duration timeout);

  Client client_;
  Handle connection_;
  Dialect dialect_ = Dialect::postgresql;
};

}  // namespace partylog::postgres
