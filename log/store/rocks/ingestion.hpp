#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <rocksdb/db.h>
#include <rocksdb/sst_file_writer.h>

#include <partylog/log/ids.hpp>

#include "log/store/rocks/disk/log_files.hpp"

namespace partylog::rocks {

/// Replaces any number of a database's values atomically, and holds up its writes only briefly. It
/// builds table files beside the database's own, and then hands them over. There can be one at a
/// time. Its calls throw `StoreError`.
class Ingestion {
 public:
  /// Both must outlive it.
  Ingestion(LogFiles& files, rocksdb::DB& db);
  ~Ingestion();
  Ingestion(const Ingestion&) = delete;
  Ingestion& operator=(const Ingestion&) = delete;

  /// Keys must rise.
  void put(Position key, std::string_view value);
  void commit();

  /// Removes the files of one that a crash has interrupted.
  static void remove_leftovers(LogFiles& files, rocksdb::DB& db);

 private:
  void finish_table();

  LogFiles& files_;
  rocksdb::DB& db_;
  std::vector<std::string> paths_;
  std::unique_ptr<rocksdb::SstFileWriter> table_;
};

}  // namespace partylog::rocks
