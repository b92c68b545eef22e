#pragma once

// What takes PostgreSQL's own functions and catalogs. All other SQL also suits CockroachDB, on
// which these functions send none of theirs. Each throws `StoreError`.

#include <stop_token>
#include <string_view>

#include "log/store/postgres/realm.hpp"

namespace partylog::postgres {

/// Keeps `ANALYZE` from copying samples of what players wrote out of a new table.
void keep_no_statistics(Database& database, std::string_view table);

/// Takes deleted rows out of the database's statistics, and out of the files of each table that is
/// small enough to be copied under a lock. It first waits for the transactions that can still read
/// them, and may return early on `stop`.
void scrub_deleted_rows(Database& database, const std::stop_token& stop);

/// A writer that hangs in a transaction keeps its locks, which would hold up the next one.
void end_transactions_of_lapsed_holder(const Realm& realm);

/// The log's end, once the synchronous replica has it. It needs no right to change a table.
Position replicated_end(const Realm& realm);

}  // namespace partylog::postgres
