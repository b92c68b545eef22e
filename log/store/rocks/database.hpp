#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include <rocksdb/db.h>

#include <partylog/log/ids.hpp>

namespace partylog::rocks {

/// If `status` is not ok, `db` is null or holds what a repair could recover.
struct Opened {
  std::shared_ptr<rocksdb::DB> db;
  rocksdb::Status status;
};

/// Recovers the database, or creates it.
Opened open_primary(rocksdb::Env& env, const std::filesystem::path& path);

/// Touches no file, and works beside a live primary.
Opened open_secondary(rocksdb::Env& env, const std::filesystem::path& path);

/// Rebuilds the database from its tables and write-ahead logs, dropping what cannot be read.
Opened open_repaired(rocksdb::Env& env, const std::filesystem::path& path);

/// Keys are big-endian, so that they sort as positions do. A frame is keyed by its last position,
/// so a seek finds the frame that holds a commit. The base of a pruned log has key 0.
std::string key_of(Position position);
Position position_of(const rocksdb::Slice& key);

/// Takes the frames that end at or before `last` off the disk.
rocksdb::Status discard_through(rocksdb::DB& db, Position last);

/// Call before closing. It leaves the database with few files, and no write-ahead log that could be
/// lost.
void flush_and_merge(rocksdb::DB& db);

}  // namespace partylog::rocks
