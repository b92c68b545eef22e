#include "log/store/rocks/sorted_database.hpp"

#include <algorithm>

#include <rocksdb/convenience.h>
#include <rocksdb/write_batch.h>

#include "log/codec/undecodable.hpp"

namespace partylog::rocks {
namespace {

/// How often a reader starts over while the writer replaces files.
constexpr int most_openings = 20;
constexpr int most_scans = 4;

rocksdb::Status read_rows(rocksdb::DB& db, const KeyRange& range, std::size_t most,
                          std::vector<KeyValue>& rows) {
  // A seek reads a block of every level, but this stops at the newest that has the key.
  if (range.to == range.from + '\0') {
    std::string value;
    const rocksdb::Status status = db.Get({}, range.from, &value);
    if (status.ok()) rows.push_back({range.from, std::move(value)});
    return status.IsNotFound() ? rocksdb::Status::OK() : status;
  }
  const rocksdb::Slice end = range.to;
  rocksdb::ReadOptions options;
  options.iterate_upper_bound = &end;
  const std::unique_ptr<rocksdb::Iterator> row{db.NewIterator(options)};
  for (row->Seek(range.from); row->Valid(); row->Next()) {
    rows.push_back({row->key().ToString(), row->value().ToString()});
    if (rows.size() == most) break;
  }
  return row->status();
}

}  // namespace

SortedDatabase::SortedDatabase(const LogFiles& files, std::filesystem::path path, Use use)
    : files_(files),
      path_(std::move(path)),
      use_(use),
      file_system_(files.separate_file_system()),
      env_(rocksdb::NewCompositeEnv(file_system_)) {
  if (use == Use::read) {
    open_for_reading();
    return;
  }
  const Opened opened = open_derived(*env_, path_);
  check(opened.status);
  db_ = opened.db;
}

SortedDatabase::~SortedDatabase() {
  // Each reader would have to replay what is left in the write-ahead log.
  if (use_ == Use::write) db_->Flush({}).PermitUncheckedError();
}

std::vector<KeyValue> SortedDatabase::scan(const KeyRange& range, std::size_t most) {
  for (int opening = 1;; ++opening) {
    std::vector<KeyValue> rows;
    const rocksdb::Status status = read_rows(*db_, range, most, rows);
    // The writer may have merged a file into another, and deleted it.
    if (status.ok() || is_io_failure(status) || use_ == Use::write || opening == most_scans) {
      check(status);
      return rows;
    }
    open_for_reading();
  }
}

void SortedDatabase::write(std::span<const KeyValue> rows) {
  files_.require_in_place();
  // A write to a file that has been removed would succeed.
  check(env_->FileExists((path_ / Directory::identity).string()));
  rocksdb::WriteBatch batch;
  for (const auto& [key, value] : rows)
    check(value.empty() ? batch.Delete(key) : batch.Put(key, value));
  check(db_->Write({}, &batch));
}

// Not DeleteRange: with one of those in memory, RocksDB 7.8 can abort after a failed flush.
void SortedDatabase::remove(const KeyRange& range) {
  constexpr std::size_t page_rows = 4096;
  const rocksdb::Slice from = range.from;
  const rocksdb::Slice to = range.to;
  check(rocksdb::DeleteFilesInRange(db_.get(), db_->DefaultColumnFamily(), &from, &to, false));
  KeyRange left = range;
  for (std::vector<KeyValue> rows; !(rows = scan(left, page_rows)).empty();) {
    for (KeyValue& row : rows) row.value.clear();
    write(rows);
    left.from = rows.back().key;
  }
  compact(range);
}

void SortedDatabase::compact(const KeyRange& range) {
  check(rocks::compact(*db_, range.from, range.to));
}

void SortedDatabase::open_for_reading() {
  for (int opening = 1; opening <= most_openings; ++opening) {
    const std::vector<std::string> before = list_files();
    const Opened opened = read_derived(*env_, path_);
    const std::vector<std::string> after = list_files();
    if (opened.status.ok() ? !std::ranges::includes(after, before) : after != before) continue;
    // RocksDB takes a write-ahead log that it cannot read for one that has ended.
    check(file_system_->failures().count > 0 ? file_system_->failures().last : opened.status);
    db_ = opened.db;
    return;
  }
  files_.check_read(rocksdb::Status::Busy("its writer keeps replacing files; try again"));
}

std::vector<std::string> SortedDatabase::list_files() const {
  std::vector<std::string> names;
  check(env_->GetChildren(path_.string(), &names));
  std::ranges::sort(names);
  return names;
}

void SortedDatabase::check(const rocksdb::Status& status) const {
  if (status.ok()) return;
  // RocksDB reports some failures of the disk as corruption.
  const LogFileSystem::Failures failures = file_system_->failures();
  if (failures.count == 0 && !is_io_failure(status))
    throw Undecodable(files_.with_names(status.ToString()));
  const rocksdb::Status& cause = is_io_failure(status) ? status : failures.last;
  use_ == Use::write ? files_.check_write(cause) : files_.check_read(cause);
}

}  // namespace partylog::rocks
