#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>

#include <rocksdb/compaction_filter.h>
#include <rocksdb/db.h>

#include <partylog/log/ids.hpp>

namespace partylog::rocks {

/// If `status` is not ok, `db` is null or holds what a repair could recover.
struct Opened {
  std::shared_ptr<rocksdb::DB> db;
  rocksdb::Status status;
};

/// Has compactions drop the frames that a base has replaced. Deleting them instead would put their
/// keys into one file with the newest, and merging that would rewrite the whole log.
class PrunedFrames final : public rocksdb::CompactionFilter {
 public:
  /// A base at `last` must be durable.
  void extend_to(Position last) { last_ = last; }

  const char* Name() const override { return "PrunedFrames"; }
  bool Filter(int level, const rocksdb::Slice& key, const rocksdb::Slice& value,
              std::string* new_value, bool* is_changed) const override;

 private:
  std::atomic<Position> last_{};
};

/// Recovers the database, or creates it. `pruned` must outlive it.
Opened open_primary(rocksdb::Env& env, const std::filesystem::path& path,
                    const PrunedFrames& pruned);

/// The same for a sorted store of derived data.
Opened open_derived(rocksdb::Env& env, const std::filesystem::path& path);
/// Touches no file. It may lack data if the writer has removed a file meanwhile.
Opened read_derived(rocksdb::Env& env, const std::filesystem::path& path);

/// Touches no file, and works beside a live primary.
Opened open_secondary(rocksdb::Env& env, const std::filesystem::path& path);
/// Makes a secondary read from the disk again, so that it sees damage that has come since.
void forget_cached_blocks(rocksdb::DB& secondary);

/// Rebuilds the database from its tables and write-ahead logs, dropping what cannot be read.
Opened open_repaired(rocksdb::Env& env, const std::filesystem::path& path);

/// Keys are big-endian, so that they sort as positions do. A frame is keyed by its last position,
/// so a seek finds the frame that holds a commit. The base of a pruned log has key 0.
std::string key_of(Position position);
Position position_of(const rocksdb::Slice& key);

/// A seek reads the start of later table files too, and fails if one of those is damaged. This one
/// leaves them out, and so ends with the first file that reaches `from`. Null if there is none.
std::shared_ptr<rocksdb::Iterator> seek_in_nearest_files(rocksdb::DB& db, Position from);

/// Rewrites the files that hold keys from `first` to `last`, without what was replaced or removed.
/// It is `Incomplete` if it was stopped.
rocksdb::Status compact(rocksdb::DB& db, const rocksdb::Slice& first, const rocksdb::Slice& last,
                        const std::stop_token& stop = {});

/// Takes the frames that end at or before `last` off the disk. `pruned` is the database's.
rocksdb::Status discard_through(rocksdb::DB& db, PrunedFrames& pruned, Position last);

/// Moves what is in the write-ahead log to a table file, without waiting for compactions.
rocksdb::Status flush_at_once(rocksdb::DB& db);

/// Has RocksDB try again to delete the files that neither it nor a reader uses. It reports no
/// failure to do so.
rocksdb::Status delete_unused_files(rocksdb::DB& db);

/// Call before closing. It leaves the database with few files, and no write-ahead log that could be
/// lost.
void flush_and_merge(rocksdb::DB& db);

}  // namespace partylog::rocks
