#include "log/store/postgres/sorted_rows.hpp"

namespace partylog::postgres {
namespace {

enum class Removals : std::uint8_t { none, only };

/// One column of `rows`, as the text of a `BYTEA[]`.
std::string array_of(std::span<const KeyValue> rows, Removals removals,
                     std::string KeyValue::* column) {
  std::string array = "{";
  for (const KeyValue& row : rows) {
    if (row.value.empty() == (removals == Removals::only))
      array += (array.size() > 1 ? R"(,\\x)" : R"(\\x)") + to_hex(as_bytes(row.*column));
  }
  return array + '}';
}

}  // namespace

std::vector<KeyValue> SortedRows::scan(const KeyRange& range, std::size_t most) {
  const auto limit = static_cast<std::int64_t>(std::min<std::size_t>(most, INT64_MAX));
  std::vector<KeyValue> found;
  for (const Row& row : realm_.database->run(
           {"SELECT key, value FROM partylog_index WHERE realm = $1 AND store = $2 "
            "AND key >= $3 AND key < $4 ORDER BY key LIMIT $5",
            {realm_.id, number_, Bytes{range.from}, Bytes{range.to}, limit}},
           default_timeout))
    found.push_back({text_at(row, 0), text_at(row, 1)});
  return found;
}

void SortedRows::write(std::span<const KeyValue> rows) {
  check_writer_();
  const std::string removed_keys = array_of(rows, Removals::only, &KeyValue::key);
  const std::string keys = array_of(rows, Removals::none, &KeyValue::key);
  const std::string values = array_of(rows, Removals::none, &KeyValue::value);
  // Two statements, since CockroachDB lets one change a table only once.
  realm_.database->run_all(
      std::to_array<Statement>(
          {{"DELETE FROM partylog_index WHERE realm = $1 AND store = $2 "
            "AND key = ANY ($3::BYTEA[])",
            {realm_.id, number_, removed_keys}},
           {"INSERT INTO partylog_index (realm, store, key, value) "
            "SELECT $1, $2, key, value FROM unnest($3::BYTEA[], $4::BYTEA[]) AS given (key, value) "
            "ON CONFLICT (realm, store, key) DO UPDATE SET value = excluded.value",
            {realm_.id, number_, keys, values}}}),
      default_timeout);
}

void SortedRows::remove(const KeyRange& range) {
  // In parts, since a long transaction keeps PostgreSQL from cleaning up after commits.
  for (std::string from = range.from;;) {
    check_writer_();
    const auto rows = realm_.database->run(
        {"WITH removed AS (DELETE FROM partylog_index WHERE realm = $1 AND store = $2 "
         "  AND key = ANY (ARRAY(SELECT key FROM partylog_index WHERE realm = $1 AND store = $2 "
         "    AND key >= $3 AND key < $4 ORDER BY key LIMIT 10000)) RETURNING key) "
         "SELECT key FROM removed ORDER BY key DESC LIMIT 1",
         {realm_.id, number_, Bytes{from}, Bytes{range.to}}},
        default_timeout);
    if (rows.empty()) return;
    from = text_at(rows[0], 0);
  }
}

}  // namespace partylog::postgres
