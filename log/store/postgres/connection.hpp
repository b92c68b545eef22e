#pragma once

#include <cstdint>
#include <memory>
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

/// A session with the database. Its error messages never contain a password.
class Connection {
 public:
  /// Throws `InputError` for a malformed URL, and `Outage`.
  Connection(const std::string& url, Target target);

  /// On return, whatever the statement committed is on disk, and on the synchronous replica if the
  /// database has one. Throws `Rejected` or `Outage`. After an `Outage` the statement may or may
  /// not take effect, and the connection is unusable. A statement that sends nothing for `timeout`
  /// is cancelled, and counts as an outage.
  std::vector<Row> run(const Statement& statement, Duration timeout);

  /// Whether it is outside any transaction, and the database has not hung up.
  bool is_ready() const;

 private:
  Handle connection_;
};

}  // namespace partylog::postgres
