#pragma once

#include <memory>

#include <rocksdb/db.h>

#include "log/store/rocks/log_files.hpp"

namespace partylog::rocks {

/// Whatever can be found in the files of a database that does not open. They are left as they are:
/// RocksDB repairs a temporary directory of links to them. Null if they hold nothing. Throws
/// `StoreError` after any I/O failure, since more might have been found without it.
std::shared_ptr<rocksdb::DB> open_repaired_copy(LogFiles& files);

}  // namespace partylog::rocks
