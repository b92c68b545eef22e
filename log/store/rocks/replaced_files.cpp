#include "log/store/rocks/replaced_files.hpp"

#include <chrono>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "log/store/rocks/database.hpp"
#include "log/store/rocks/disk/files.hpp"

namespace partylog::rocks {
namespace {

/// The names of the files with commits that are no part of the database now. A file that is still
/// being written is among them.
std::set<std::string> files_outside(const LogFiles& files, rocksdb::DB& db) {
  std::vector<std::string> names;
  files.check_read(files.env().GetChildren(db.GetName(), &names));
  std::set<std::string> outside;
  for (const std::string& name : names) {
    if (!name.ends_with(".sst") && !name.ends_with(".log")) continue;
    // RocksDB keeps the empty write-ahead log of the last run until it has something to flush.
    std::uint64_t size = 0;
    const rocksdb::Status status = files.env().GetFileSize(db.GetName() + '/' + name, &size);
    if (is_io_failure(status)) files.check_read(status);
    if (size > 0) outside.insert(name);
  }
  std::vector<rocksdb::LiveFileMetaData> tables;
  db.GetLiveFilesMetaData(&tables);
  for (const rocksdb::LiveFileMetaData& table : tables) outside.erase(table.relative_filename);
  outside.erase(files.write_ahead_log());
  return outside;
}

}  // namespace

void await_deletion_of_replaced_files(const LogFiles& files, rocksdb::DB& db,
                                      const std::stop_token& stop) {
  using namespace std::chrono_literals;
  files.check_write(flush_at_once(db));
  const auto end = std::chrono::steady_clock::now() + 1min;
  for (std::set<std::string> left = files_outside(files, db); !left.empty();) {
    files.take_failed_deletion().PermitUncheckedError();
    files.check_write(delete_unused_files(db));
    files.check_write(files.take_failed_deletion());
    const std::set<std::string> outside = files_outside(files, db);
    std::erase_if(left, [&](const std::string& name) { return !outside.contains(name); });
    if (left.empty() || stop.stop_requested()) break;
    if (std::chrono::steady_clock::now() > end)
      files.check_write(rocksdb::Status::Busy("a reader still uses the old file", *left.begin()));
    std::this_thread::sleep_for(20ms);
  }
  files.check_write(sync_entries(files.env(), db.GetName()));
}

}  // namespace partylog::rocks
