#include "log/store/rocks/database.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <utility>
#include <vector>

#include <boost/endian/conversion.hpp>
#include <rocksdb/cache.h>
#include <rocksdb/convenience.h>
#include <rocksdb/listener.h>
#include <rocksdb/table.h>
#include <rocksdb/version.h>
#if ROCKSDB_MAJOR >= 8
#include <rocksdb/advanced_cache.h>
#endif

namespace partylog::rocks {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

#if ROCKSDB_MAJOR >= 11
using Handle = std::unique_ptr<rocksdb::DB>;
#else
using Handle = rocksdb::DB*;
#endif

/// Replaces RocksDB's own info log, whose writer aborts the process on a full disk.
class NullLogger final : public rocksdb::Logger {
 public:
  using Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

/// Disables RocksDB's automatic recovery. The engine stops after a failed write, so RocksDB must
/// not retry anything in the background.
class NoRecovery final : public rocksdb::EventListener {
 public:
  void OnErrorRecoveryBegin(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status /*error*/,
                            bool* recovers) override {
    *recovers = false;
  }
};

rocksdb::BlockBasedTableOptions table_options() {
  rocksdb::BlockBasedTableOptions table;
  table.format_version = 5;
  // A portable build of RocksDB computes CRC32C without the processor's help, several times slower.
  table.checksum = rocksdb::kXXH3;
  // Small frames compress well only together, and reads are scans, which a cache does not help.
  table.block_size = std::size_t{32} << 10;
  table.no_block_cache = true;
  return table;
}

/// For a reader, whose question often comes back to a block that it has just read.
rocksdb::BlockBasedTableOptions with_cache(rocksdb::BlockBasedTableOptions table) {
  table.no_block_cache = false;
  table.block_cache = rocksdb::NewLRUCache(4 * mebibyte, 0);
  return table;
}

rocksdb::Options options_for(rocksdb::Env& env) {
  rocksdb::Options options;
  options.env = &env;
  // The default mode takes a flipped bit for the end of the log, and deletes all that follows.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  // Pinned, so that an older RocksDB can open what a newer one wrote.
  options.compression = rocksdb::kZSTD;
  // Most of a frame is random or compressed. This level finds what small frames repeat, and passes
  // over the rest quickly.
  options.compression_opts.level = -1;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table_options()));
  // Every reader replays the write-ahead log when it opens, so keep that short.
  options.write_buffer_size = 16 * mebibyte;
  // The megabytes that each new file would reserve can fill a disk that has room for the data.
  options.allow_fallocate = false;
  // By default RocksDB rewrites each file once it is 30 days old, though none of ours goes stale.
  options.ttl = options.periodic_compaction_seconds = 0;
  // Open tables hold no descriptor, but each has its index in memory and takes time to load.
  options.max_open_files = 64;
  options.table_cache_numshardbits = 0;
  options.max_file_opening_threads = 1;
  options.info_log = std::make_shared<NullLogger>();
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  return options;
}

rocksdb::Options derived_options_for(rocksdb::Env& env) {
  rocksdb::Options options = options_for(env);
  // Its writes are not synced, so a crash may damage any of the last ones.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kPointInTimeRecovery;
  // Most of it is hashes, and a search through the names would spend half its time unpacking them.
  options.compression = rocksdb::kNoCompression;
  rocksdb::BlockBasedTableOptions table = table_options();
  table.block_size = std::size_t{8} << 10;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(with_cache(table)));
  options.write_buffer_size = 2 * mebibyte;
  options.max_bytes_for_level_base = 16 * mebibyte;
  options.target_file_size_base = 16 * mebibyte;
  return options;
}

rocksdb::Options secondary_options_for(rocksdb::Env& env) {
  rocksdb::Options options = options_for(env);
  // A secondary would open every table file for this. The hash chain shows a wrong file anyway.
  options.verify_sst_unique_id_in_manifest = false;
  // They only guide compaction.
  options.skip_stats_update_on_db_open = true;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(with_cache(table_options())));
  return options;
}

Opened open_for_writing(rocksdb::Options options, const std::filesystem::path& path) {
  options.create_if_missing = true;
  options.max_bgerror_resume_count = 0;
  options.listeners.push_back(std::make_shared<NoRecovery>());
  // A large file that is synced all at once holds up the syncs of commits.
  options.bytes_per_sync = mebibyte;
  Handle db{};
  const rocksdb::Status status = rocksdb::DB::Open(options, path.string(), &db);
  return {std::shared_ptr<rocksdb::DB>{std::exchange(db, nullptr)}, status};
}

/// RocksDB 9 dropped the parameter.
rocksdb::Status enable_file_deletions(auto& db) {
  if constexpr (requires { db.EnableFileDeletions(false); }) {
    return db.EnableFileDeletions(false);
  } else {
    return db.EnableFileDeletions();
  }
}

}  // namespace

bool PrunedFrames::Filter(int /*level*/, const rocksdb::Slice& key, const rocksdb::Slice& /*value*/,
                          std::string* /*new_value*/, bool* /*is_changed*/) const {
  const Position last = position_of(key);
  return last != Position{} && last <= last_.load();
}

Opened open_primary(rocksdb::Env& env, const std::filesystem::path& path,
                    const PrunedFrames& pruned) {
  rocksdb::Options options = options_for(env);
  options.compaction_filter = &pruned;
  // New files overlap no others, so no commit needs to wait while old ones are compacted.
  options.level0_slowdown_writes_trigger = options.level0_stop_writes_trigger = INT_MAX;
  options.soft_pending_compaction_bytes_limit = options.hard_pending_compaction_bytes_limit = 0;
  return open_for_writing(std::move(options), path);
}

Opened open_derived(rocksdb::Env& env, const std::filesystem::path& path) {
  return open_for_writing(derived_options_for(env), path);
}

Opened read_derived(rocksdb::Env& env, const std::filesystem::path& path) {
  Handle db{};
  const rocksdb::Status status =
      rocksdb::DB::OpenForReadOnly(derived_options_for(env), path.string(), &db);
  return {std::shared_ptr<rocksdb::DB>{std::exchange(db, nullptr)}, status};
}

Opened open_secondary(rocksdb::Env& env, const std::filesystem::path& path) {
  Handle db{};
  // A secondary's own directory is only for its info log, so none is made.
  const rocksdb::Status status =
      rocksdb::DB::OpenAsSecondary(secondary_options_for(env), path.string(), path.string(), &db);
  return {std::shared_ptr<rocksdb::DB>{std::exchange(db, nullptr)}, status};
}

void forget_cached_blocks(rocksdb::DB& secondary) {
  const rocksdb::Options options = secondary.GetOptions();
  options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>()
      ->block_cache->EraseUnRefEntries();
}

Opened open_repaired(rocksdb::Env& env, const std::filesystem::path& path) {
  const rocksdb::Status status = rocksdb::RepairDB(path.string(), options_for(env));
  return status.ok() ? open_secondary(env, path) : Opened{nullptr, status};
}

std::string key_of(Position position) {
  std::string key(sizeof position, '\0');
  boost::endian::store_big_s64(reinterpret_cast<unsigned char*>(key.data()), number(position));
  return key;
}

Position position_of(const rocksdb::Slice& key) {
  std::array<unsigned char, sizeof(Position)> bytes{};
  std::copy_n(key.data(), std::min(key.size(), bytes.size()), bytes.begin());
  return Position{boost::endian::load_big_s64(bytes.data())};
}

std::shared_ptr<rocksdb::Iterator> seek_in_nearest_files(rocksdb::DB& db, Position from) {
  struct Reading {
    std::string end;
    rocksdb::Slice bound;
    rocksdb::TablePropertiesCollection tables;
    std::unique_ptr<rocksdb::Iterator> iterator;
  };
  const auto reading = std::make_shared<Reading>();
  const std::string start = key_of(from);
  std::string& end = reading->end;
  std::vector<rocksdb::LiveFileMetaData> files;
  db.GetLiveFilesMetaData(&files);
  for (const rocksdb::LiveFileMetaData& file : files) {
    if (file.largestkey >= start && (end.empty() || file.largestkey < end)) end = file.largestkey;
  }
  if (end.empty()) return nullptr;
  reading->bound = end += '\0';
  const rocksdb::Range range{start, end};
  if (!db.GetPropertiesOfTablesInRange(db.DefaultColumnFamily(), &range, 1, &reading->tables).ok())
    return nullptr;
  rocksdb::ReadOptions options;
  options.iterate_upper_bound = &reading->bound;
  options.table_filter = [&tables = reading->tables](const rocksdb::TableProperties& table) {
    return std::ranges::any_of(tables, [&](const auto& wanted) {
      return wanted.second->orig_file_number == table.orig_file_number &&
             wanted.second->db_session_id == table.db_session_id;
    });
  };
  reading->iterator.reset(db.NewIterator(options));
  reading->iterator->Seek(start);
  return {reading, reading->iterator.get()};
}

rocksdb::Status compact(rocksdb::DB& db, const rocksdb::Slice& first, const rocksdb::Slice& last,
                        const std::stop_token& stop) {
  std::atomic<bool> is_stopped = false;
  const std::stop_callback on_stop{stop, [&] { is_stopped = true; }};
  rocksdb::CompactRangeOptions options;
  options.allow_write_stall = true;
  options.exclusive_manual_compaction = false;
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
  options.canceled = &is_stopped;
  return db.CompactRange(options, &first, &last);
}

rocksdb::Status discard_through(rocksdb::DB& db, PrunedFrames& pruned, Position last) {
  const std::string first_key = key_of(Position{1});
  const std::string last_key = key_of(last);
  const rocksdb::Slice from = first_key;
  const rocksdb::Slice to = last_key;
  pruned.extend_to(last);
  const auto status = rocksdb::DeleteFilesInRange(&db, db.DefaultColumnFamily(), &from, &to);
  return status.ok() ? compact(db, key_of(Position{}), to) : status;
}

rocksdb::Status flush_at_once(rocksdb::DB& db) {
  rocksdb::FlushOptions options;
  options.allow_write_stall = true;
  return db.Flush(options);
}

rocksdb::Status delete_unused_files(rocksdb::DB& db) {
  // RocksDB looks through its whole directory when it is allowed to delete again.
  const rocksdb::Status status = db.DisableFileDeletions();
  return status.ok() ? enable_file_deletions(db) : status;
}

void flush_and_merge(rocksdb::DB& db) {
  if (!db.Flush({}).ok()) return;
  // Keys only rise, so RocksDB never merges files by itself, and each short run leaves one.
  constexpr std::ptrdiff_t tolerated = 16;
  std::vector<rocksdb::LiveFileMetaData> files;
  db.GetLiveFilesMetaData(&files);
  std::ranges::sort(files, std::greater{}, &rocksdb::LiveFileMetaData::smallestkey);
  const auto large =
      std::ranges::find_if(files, [](const auto& file) { return file.size > mebibyte; });
  if (large - files.begin() <= tolerated) return;
  const rocksdb::Slice from = std::prev(large)->smallestkey;
  rocksdb::CompactRangeOptions options;
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForce;
  db.CompactRange(options, &from, nullptr).PermitUncheckedError();
}

}  // namespace partylog::rocks
