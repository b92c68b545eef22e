#pragma once

#include <filesystem>
#include <memory>

#include <rocksdb/db.h>

namespace partylog::rocks {

/// Whatever can be found in the files of a database that does not open. They are left as they are:
/// RocksDB repairs a temporary directory of links to them. Null if even that fails.
std::shared_ptr<rocksdb::DB> scavenge(const std::filesystem::path& path);

}  // namespace partylog::rocks
