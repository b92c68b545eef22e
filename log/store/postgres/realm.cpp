#include "log/store/postgres/realm.hpp"

#include <bit>

#include <fmt/format.h>

#include "log/store/postgres/upkeep.hpp"

namespace partylog::postgres {
namespace {

struct Table {
  std::string_view name;
  Statement::Sql definition;
};

/// docs/log-format.md explains them.
constexpr auto tables = std::to_array<Table>({
    {"partylog_realms", R"(CREATE TABLE partylog_realms (
         id BIGINT PRIMARY KEY,
         name TEXT NOT NULL UNIQUE,
         holder TEXT NOT NULL DEFAULT '',
         node TEXT NOT NULL DEFAULT '',
         address TEXT NOT NULL DEFAULT '',
         lease_until TIMESTAMPTZ NOT NULL DEFAULT '1970-01-01 00:00:00+00',
         generation BIGINT NOT NULL DEFAULT 0,
         log_id BYTEA NOT NULL,
         head_position BIGINT NOT NULL DEFAULT 0,
         head_hash BYTEA NOT NULL))"},
    {"partylog_frames", R"(CREATE TABLE partylog_frames (
         realm BIGINT NOT NULL,
         last_position BIGINT NOT NULL,
         hash BYTEA NOT NULL,
         bytes BYTEA NOT NULL,
         PRIMARY KEY (realm, last_position)))"},
    {"partylog_derived", R"(CREATE TABLE partylog_derived (
         realm BIGINT NOT NULL,
         name TEXT NOT NULL,
         bytes BYTEA NOT NULL,
         PRIMARY KEY (realm, name)))"},
    {"partylog_index", R"(CREATE TABLE partylog_index (
         realm BIGINT NOT NULL,
         store BIGINT NOT NULL,
         key BYTEA NOT NULL,
         value BYTEA NOT NULL,
         PRIMARY KEY (realm, store, key)))"},
    {"partylog_nodes", R"(CREATE TABLE partylog_nodes (
         realm BIGINT NOT NULL,
         node TEXT NOT NULL,
         lease_until TIMESTAMPTZ NOT NULL,
         leaving BOOLEAN NOT NULL DEFAULT FALSE,
         PRIMARY KEY (realm, node)))"},
});

std::optional<std::int64_t> id_of(Database& database, std::string_view name) {
  try {
    const auto rows = database.run({"SELECT id FROM partylog_realms WHERE name = $1", {name}});
    return rows.empty() ? std::nullopt : std::optional{integer_at(rows[0], 0)};
  } catch (const Rejected& rejected) {
    if (rejected.lacks_table()) return std::nullopt;
    throw;
  }
}

void make_row(Database& database, std::string_view name) {
  std::array<std::uint8_t, sizeof(std::int64_t)> id{};
  random_bytes(id);
  const Head empty;
  database.run(
      {"INSERT INTO partylog_realms (id, name, log_id, head_hash) VALUES ($1, $2, $3, $4) "
       "ON CONFLICT (name) DO NOTHING",
       {std::bit_cast<std::int64_t>(id), name, Bytes{as_text(empty.log)},
        Bytes{as_text(empty.hash)}}});
}

void fill_from(std::span<std::uint8_t> target, std::string_view bytes) {
  if (bytes.size() != target.size()) throw Undecodable("the realm's row has no sound head");
  std::ranges::copy(bytes, target.begin());
}

}  // namespace

void make_tables(Database& database) {
  for (const auto& [name, definition] : tables) {
    // Look for the table along the search path, as every query does. IF NOT EXISTS looks in only
    // the first schema, and needs the right to create tables there.
    if (!database.run({"SELECT 1 WHERE to_regclass($1) IS NOT NULL", {name}}).empty()) continue;
    try {
      database.run({definition});
      keep_no_statistics(database, name);
    } catch (const Rejected& rejected) {
      // Another process may have created the table concurrently.
      if (!rejected.is_duplicate()) throw;
    }
  }
}

Realm Realm::at(const Location& location, Access access, Duration timeout) {
  const Target target = access == Access::read ? Target::any : Target::primary;
  return named(std::make_shared<Database>(location.url(), timeout, target), location.realm(),
               access);
}

Realm Realm::named(std::shared_ptr<Database> database, std::string name, Access access) {
  std::optional<std::int64_t> id = id_of(*database, name);
  if (!id && (access == Access::create || access == Access::write_or_create)) {
    make_tables(*database);
    make_row(*database, name);
    id = id_of(*database, name);
  }
  if (!id)
    throw StoreError(
        fmt::format("there is no log in the realm '{}'; 'partylog init' starts one", name));
  return {std::move(database), *id, std::move(name)};
}

Head Realm::head() const {
  const auto rows = database->run(
      {"SELECT log_id, head_position, head_hash FROM partylog_realms WHERE id = $1", {id}});
  if (rows.empty()) throw removed();
  Head head{.position = Position{integer_at(rows[0], 1)}};
  fill_from(head.log, text_at(rows[0], 0));
  fill_from(head.hash, text_at(rows[0], 2));
  return head;
}

StoreError Realm::removed() const {
  return StoreError{fmt::format("the realm '{}' has been removed", name)};
}

void Realm::require_vacant() const {
  if (head() != Head{}) throw StoreError(fmt::format("the realm '{}' already holds a log", name));
}

}  // namespace partylog::postgres
