#pragma once

#include <memory>

#include <rocksdb/db.h>

#include "log/store/rocks/disk/log_files.hpp"

namespace partylog::rocks {

/// Recovers what it can from the files of a database that does not open. The files are not changed,
/// since RocksDB repairs a temporary directory of links to them. Null if they hold nothing. Throws
/// `StoreError` after any I/O failure, since the result might then be incomplete.
std::shared_ptr<rocksdb::DB> open_repaired_copy(LogFiles& files);

}  // namespace partylog::rocks
