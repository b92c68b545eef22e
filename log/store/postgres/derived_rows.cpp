#include "log/store/postgres/derived_rows.hpp"

#include <algorithm>

namespace partylog::postgres {

std::vector<std::string> DerivedRows::names() const {
  std::vector<std::string> names;
  for (const Row& row : run({"SELECT name FROM partylog_derived WHERE realm = $1", {realm_.id}}))
    names.push_back(text_at(row, 0));
  // Sort here, since the database's order depends on its locale.
  std::ranges::sort(names);
  return names;
}

std::string DerivedRows::get(const std::string& name) const {
  const auto rows =
      run({"SELECT bytes FROM partylog_derived WHERE realm = $1 AND name = $2", {realm_.id, name}});
  return rows.empty() ? "" : text_at(rows[0], 0);
}

void DerivedRows::put(const std::string& name, std::string_view bytes) {
  run(
      {"INSERT INTO partylog_derived (realm, name, bytes) VALUES ($1, $2, $3) "
       "ON CONFLICT (realm, name) DO UPDATE SET bytes = excluded.bytes",
       {realm_.id, name, Bytes{bytes}}});
}

void DerivedRows::remove(const std::string& name) {
  run({"DELETE FROM partylog_derived WHERE realm = $1 AND name = $2", {realm_.id, name}});
}

std::vector<Row> DerivedRows::run(const Statement& statement) const {
  return realm_.database->run(statement, default_timeout);
}

}  // namespace partylog::postgres
