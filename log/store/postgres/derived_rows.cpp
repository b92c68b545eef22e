#include "log/store/postgres/derived_rows.hpp"

#include <algorithm>

#include "log/store/postgres/sorted_rows.hpp"

namespace partylog::postgres {

std::vector<std::string> DerivedRows::names() const {
  std::vector<std::string> names;
  for (const Row& row : run({"SELECT name FROM partylog_derived WHERE realm = $1", {realm_.id}}))
    names.push_back(text_at(row, 0));
  // Sort here, since the database's order depends on its locale.
  std::ranges::sort(names);
  return names;
}

std::string DerivedRows::get_part(const std::string& name, ByteRange range) const {
  // No value is larger than this.
  const auto bounded = [](std::size_t bytes) {
    return static_cast<std::int64_t>(std::min(bytes, (std::size_t{1} << 30U) - 1));
  };
  const auto rows =
      run({"SELECT substr(bytes, $3::INT, $4::INT) FROM partylog_derived "
           "WHERE realm = $1 AND name = $2",
           {realm_.id, name, bounded(range.offset) + 1, bounded(range.size)}});
  return rows.empty() ? "" : text_at(rows[0], 0);
}

void DerivedRows::put(const std::string& name, std::string_view bytes) {
  check_writer_();
  run(
      {"INSERT INTO partylog_derived (realm, name, bytes) VALUES ($1, $2, $3) "
       "ON CONFLICT (realm, name) DO UPDATE SET bytes = excluded.bytes",
       {realm_.id, name, Bytes{bytes}}});
}

void DerivedRows::remove(const std::string& name) {
  check_writer_();
  run({"DELETE FROM partylog_derived WHERE realm = $1 AND name = $2", {realm_.id, name}});
}

std::vector<StoreNumber> DerivedRows::stores() const {
  std::vector<StoreNumber> numbers;
  try {
    // DISTINCT would read every row.
    for (std::int64_t least = 0;;) {
      const auto rows =
          run({"SELECT store FROM partylog_index WHERE realm = $1 AND store >= $2 "
               "ORDER BY store LIMIT 1",
               {realm_.id, least}});
      if (rows.empty()) return numbers;
      numbers.push_back(StoreNumber{integer_at(rows[0], 0)});
      least = integer_at(rows[0], 0) + 1;
    }
  } catch (const Rejected& rejected) {
    // The first release did not create the table.
    if (rejected.lacks_table()) return numbers;
    throw;
  }
}

std::unique_ptr<SortedStore> DerivedRows::read_store(StoreNumber number) {
  return std::make_unique<SortedRows>(realm_, number, check_writer_);
}

std::unique_ptr<SortedStore> DerivedRows::write_store(StoreNumber number) {
  make_tables(*realm_.database);
  return read_store(number);
}

void DerivedRows::remove_store(StoreNumber number) { read_store(number)->remove({"", "\xff"}); }

std::vector<Row> DerivedRows::run(const Statement& statement) const {
  return realm_.database->run(statement, default_timeout);
}

}  // namespace partylog::postgres
