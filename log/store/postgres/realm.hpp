#pragma once

#include "log/store/postgres/database.hpp"
#include "log/store/store.hpp"

namespace partylog::postgres {

inline constexpr Duration default_timeout = std::chrono::seconds{30};

/// Creates the tables that are missing. Throws `StoreError`.
void make_tables(Database& database);

/// One row of `partylog_realms`, to which the rows of the other tables belong.
struct Realm {
  /// Makes the row, and the tables, only if `access` may create a log. Throws `StoreError`.
  static Realm at(const Location& location, Access access, Duration timeout = default_timeout);
  /// As `at`, for any name.
  static Realm named(std::shared_ptr<Database> database, std::string name, Access access);

  std::shared_ptr<Database> database;
  std::int64_t id;
  /// For messages.
  std::string name;

  Head head() const;
  /// The error to throw when the realm's row is gone.
  StoreError removed() const;
  /// Throws `StoreError` if it holds a log.
  void require_vacant() const;
};

}  // namespace partylog::postgres
