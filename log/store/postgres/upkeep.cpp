#include "log/store/postgres/upkeep.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "log/store/postgres/renewal.hpp"

namespace partylog::postgres {
namespace {

/// A table that holds what players wrote.
struct PersonalTable {
  std::string_view name;
  /// Giving a column a type, even its own, is the only way for an owner to drop its statistics.
  Statement::Sql without_statistics;
  /// Copies the live rows to new files. Unlike `VACUUM FULL`, it runs in a transaction, and so
  /// under that one's timeouts.
  Statement::Sql copy;
  /// The table is locked while it is copied.
  std::int64_t most_bytes_to_copy;
};

constexpr auto personal_tables = std::to_array<PersonalTable>({
    // Commits wait for this one.
    {"partylog_frames",
     "ALTER TABLE partylog_frames ALTER bytes TYPE BYTEA, ALTER bytes SET STATISTICS 0, "
     "ALTER hash TYPE BYTEA, ALTER hash SET STATISTICS 0",
     "CLUSTER partylog_frames USING partylog_frames_pkey", 32 << 20},
    {"partylog_derived",
     "ALTER TABLE partylog_derived ALTER bytes TYPE BYTEA, ALTER bytes SET STATISTICS 0",
     "CLUSTER partylog_derived USING partylog_derived_pkey", 256 << 20},
    {"partylog_index",
     "ALTER TABLE partylog_index ALTER key TYPE BYTEA, ALTER key SET STATISTICS 0, "
     "ALTER value TYPE BYTEA, ALTER value SET STATISTICS 0",
     "CLUSTER partylog_index USING partylog_index_pkey", 256 << 20},
});

/// Calls `attempt` until it returns true. False if that takes a minute.
bool within_a_minute(const std::stop_token& stop, const auto& attempt) {
  using namespace std::chrono_literals;
  const auto end = std::chrono::steady_clock::now() + 1min;
  for (Duration wait = 10ms; !stop.stop_requested() && !attempt();
       wait = std::min<Duration>(2 * wait, 2s)) {
    if (std::chrono::steady_clock::now() > end) return false;
    sleep_for(wait, stop);
  }
  return true;
}

/// Until they end, PostgreSQL keeps deleted rows for them, even in a copy of the table.
void await_older_transactions(Database& database, const std::stop_token& stop) {
  const std::int64_t mark = integer_at(database.run({"SELECT txid_current()"}).at(0), 0);
  const Statement older{
      "SELECT 1 FROM (SELECT backend_xmin FROM pg_stat_activity "
      "    WHERE usesysid IS NOT NULL AND coalesce(datname = current_database(), TRUE) "
      "  UNION ALL SELECT xmin FROM pg_replication_slots) AS horizons (oldest) "
      "WHERE age(oldest) >= age(($1 % 4294967296)::TEXT::XID)",
      {mark}};
  if (within_a_minute(stop, [&] { return database.run(older).empty(); })) return;
  throw StoreError(
      "PostgreSQL keeps the replaced rows for an older transaction, such as a backup's, or for a "
      "replication slot");
}

/// Every statement on a table queues behind one that waits to lock it, so this waits only briefly.
void run_locked(Database& database, std::string_view table, Statement::Sql sql,
                const std::stop_token& stop) {
  const auto steps =
      std::to_array<Statement>({{"SELECT set_config('lock_timeout', '100ms', true)"}, {sql}});
  std::string failure;
  const auto attempt = [&] {
    try {
      database.run_all(steps, long_timeout);
      return true;
    } catch (const Outage& outage) {
      failure = outage.what();
      return false;
    }
  };
  if (!within_a_minute(stop, attempt))
    throw StoreError(fmt::format("the table {} could not be locked. {}", table, failure));
}

void scrub(Database& database, const PersonalTable& table, const std::stop_token& stop) {
  const auto facts =
      database.run({"SELECT pg_has_role(relowner, 'USAGE')::TEXT, pg_total_relation_size(oid), "
                    "(SELECT count(*) FROM pg_attribute WHERE attrelid = pg_class.oid "
                    "  AND atttypid = 'bytea'::REGTYPE AND attstattarget IS DISTINCT FROM 0) "
                    "FROM pg_class WHERE oid = to_regclass($1)",
                    {table.name}});
  if (facts.empty()) return;
  const bool is_owner = text_at(facts[0], 0) == "true";
  const bool is_small = integer_at(facts[0], 1) <= table.most_bytes_to_copy;
  // An earlier release made the table.
  if (integer_at(facts[0], 2) > 0) {
    if (!is_owner) {
      throw StoreError(
          fmt::format("PostgreSQL's statistics hold samples of {}; have its owner run: {}",
                      table.name, table.without_statistics.text));
    }
    run_locked(database, table.name, table.without_statistics, stop);
  }
  if (is_owner && is_small) run_locked(database, table.name, table.copy, stop);
}

}  // namespace

void keep_no_statistics(Database& database, std::string_view table) {
  const auto* found = std::ranges::find(personal_tables, table, &PersonalTable::name);
  if (found != personal_tables.end() && database.dialect() == Dialect::postgresql)
    database.run({found->without_statistics});
}

void scrub_deleted_rows(Database& database, const std::stop_token& stop) {
  if (database.dialect() != Dialect::postgresql) return;
  await_older_transactions(database, stop);
  for (const PersonalTable& table : personal_tables) scrub(database, table, stop);
}

void end_transactions_of_lapsed_holder(const Realm& realm) {
  Database& database = *realm.database;
  if (database.dialect() != Dialect::postgresql) return;
  try {
    // One that waits for the replica has committed, and ending it would show that too soon.
    database.run(
        {"SELECT pg_terminate_backend(pid) FROM pg_stat_activity, partylog_realms "
         "WHERE id = $1 AND lease_until <= now() AND holder <> '' "
         "AND right(application_name, length($2)) = left(holder, length($2)) "
         "AND NOT starts_with(holder, $2) AND usename = session_user "
         "AND xact_start IS NOT NULL AND wait_event IS DISTINCT FROM 'SyncRep'",
         {realm.id, database.tag()}});
  } catch (const Rejected&) {
    return;  // This role may not. The database ends an idle transaction by itself, a little later.
  }
}

Position replicated_end(const Realm& realm) {
  if (realm.database->dialect() != Dialect::postgresql) return realm.head().position;
  // A commit whose wait for the replica was broken can be read all the same. The message makes this
  // transaction a write, which waits until the replica has all that came before it.
  const auto rows = realm.database->run(
      {"SELECT head_position, CASE WHEN current_setting('synchronous_standby_names') <> '' "
       "AND NOT pg_is_in_recovery() THEN pg_logical_emit_message(TRUE, 'partylog', '') END "
       "FROM partylog_realms WHERE id = $1",
       {realm.id}});
  if (rows.empty()) throw realm.removed();
  return Position{integer_at(rows[0], 0)};
}

}  // namespace partylog::postgres
