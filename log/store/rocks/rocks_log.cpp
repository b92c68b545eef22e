#include "log/store/rocks/rocks_log.hpp"

#include <mutex>

#include <fmt/format.h>

#include "log/platform/platform.hpp"
#include "log/store/rocks/derived_files.hpp"
#include "log/store/rocks/disk/files.hpp"
#include "log/store/rocks/head_marker.hpp"
#include "log/store/rocks/ingestion.hpp"
#include "log/store/rocks/replaced_files.hpp"
#include "log/store/rocks/secondary.hpp"

namespace partylog {
namespace rocks {
namespace {

rocksdb::WriteOptions durably() {
  rocksdb::WriteOptions options;
  options.sync = true;
  return options;
}

/// The database is open as a RocksDB secondary until the log is claimed, so that the log can be
/// checked before RocksDB recovers it.
class RocksLog final : public Log {
 public:
  /// For `Access::create` the directory must already exist. For any other access it must hold a
  /// log.
  RocksLog(const Directory& directory, Access access, rocksdb::Env& disk)
      : files_(directory, disk), derived_(files_), may_write_(access != Access::read) {
    if (may_write_) files_.lock();
    if (access == Access::create) {
      directory.require_vacant();
      files_.check_write(write_marker(files_, {}));
    }
    secondary_.emplace(files_);
  }

  ~RocksLog() override {
    if (!marker_) return;
    if (!has_failed_ && !displacement()) {
      flush_and_merge(*primary_);
    } else {
      // Keep the files: they are now evidence of a failure, or belong to another log.
      primary_->DisableFileDeletions().PermitUncheckedError();
    }
  }
  RocksLog(const RocksLog&) = delete;
  RocksLog& operator=(const RocksLog&) = delete;

  Generation claim(Generation at_least) override {
    if (!may_write_) throw UsageError("a log that was opened for reading cannot be written to");
    files_.check_write(opened().status);
    const std::scoped_lock lock{write_mutex_};
    if (!marker_) become_primary();
    return generation_ = std::max(generation_ + 1, at_least);
  }

  AppendResult append(const Head& expected, const Frame& frame) override {
    const std::scoped_lock lock{write_mutex_};
    if (!marker_ || frame.generation() != generation_ || expected != head_) return fenced();
    if (has_failed_) return {Appended::unknown, "an earlier write failed"};
    if (const auto cause = displacement()) return {Appended::fenced, *cause};
    const auto status = primary_->Put(durably(), key_of(frame.head().position), frame.bytes());
    // Check the location again, since a write to a file that has just been removed also succeeds.
    const auto cause = status.ok() ? displacement() : files_.with_names(status.ToString());
    has_failed_ = cause.has_value();
    if (has_failed_) return {Appended::unknown, *cause};
    head_ = frame.head();
    marker_->reached(head_);
    return {Appended::committed};
  }

  void prune(const Base& base) override {
    Ingestion ingestion{files_, *primary_};
    ingestion.put(Position{}, base.bytes());
    if (const auto frames = read(base.head.position + 1); const auto bytes = frames->next()) {
      Frame straddling = Frame::parse(*bytes);
      straddling.drop_through(base.head.position);
      ingestion.put(straddling.head().position, straddling.bytes());
    }
    ingestion.commit();
    // Readers ignore the frames before a base, so a crash here only leaves them for the next prune.
    files_.check_write(discard_through(*primary_, pruned_, base.head.position));
    const std::scoped_lock lock{write_mutex_};
    if (head_.position < base.head.position) marker_->reached(head_ = base.head);
  }

  std::unique_ptr<Rewrite> rewrite(const std::optional<Base>& base) override {
    // What an interrupted prune has left would not fit the new base.
    if (base) files_.check_write(discard_through(*primary_, pruned_, base->head.position));
    require_room_for_a_copy();
    return std::make_unique<NewFrames>(*this, base);
  }

  void purge(Position last, const std::stop_token& stop) override {
    // A prune may have taken the rewrite's place, and been interrupted.
    if (const std::optional<Base> first = base())
      files_.check_write(discard_through(*primary_, pruned_, first->head.position));
    // The frame that was split at `last` is replaced under a later key.
    Position end = last;
    if (const auto frames = read(last + 1); const auto bytes = frames->next())
      end = Frame::parse(*bytes).head().position;
    const rocksdb::Status status = compact(*primary_, key_of(Position{}), key_of(end), stop);
    if (stop.stop_requested()) return;
    files_.check_write(status);
    Ingestion::remove_leftovers(files_, *primary_);
    await_deletion_of_replaced_files(files_, *primary_, stop);
    derived_.make_removals_final();
  }

  std::unique_ptr<FrameCursor> read(Position from) const override {
    return std::make_unique<Frames>(*this, std::max(from, Position{1}));
  }

  std::optional<Base> base() const override {
    for (Opened view = opened();;) {
      if (!view.db) return check_is_whole(view), std::nullopt;
      const std::int64_t failures = files_.failures();
      std::string bytes;
      const rocksdb::Status status = view.db->Get({}, key_of(Position{}), &bytes);
      if (status.ok()) return Base::parse(bytes);
      if (status.IsNotFound()) return std::nullopt;
      if (const auto first = seek_in_nearest_files(*view.db, {}); first && first->Valid()) {
        if (first->key() != key_of(Position{})) return std::nullopt;
        return Base::parse(first->value().ToStringView());
      }
      view = view_after_failure(view, status, failures);
    }
  }

  Head known_head() const override {
    const std::scoped_lock lock{mutex_};
    if (!secondary_) return marked_;
    return secondary_->marker() ? *secondary_->marker() : read_marker(files_);
  }

  void catch_up() override {
    const std::scoped_lock lock{mutex_};
    if (secondary_) secondary_->catch_up();
  }

  void require_in_place() const override {
    files_.require_in_place();
    files_.require_write_ahead_log();
  }

  std::optional<std::string> take_warning() override {
    return marker_ ? marker_->take_failure() : std::nullopt;
  }

  std::optional<std::uintmax_t> free_bytes() const override {
    std::error_code failure;
    const std::uintmax_t bytes = std::filesystem::space(files_.root(), failure).available;
    return failure ? std::nullopt : std::optional{bytes};
  }

  DerivedData& derived() override { return derived_; }

 private:
  class Frames final : public FrameCursor {
   public:
    Frames(const RocksLog& log, Position from) : log_(log), view_(log.opened()), from_(from) {}

    std::optional<std::string_view> next() override {
      while (view_.db) {
        const std::int64_t failures = log_.files_.failures();
        if (iterator_) {
          iterator_->Next();
        } else {
          iterator_.reset(view_.db->NewIterator({}));
          iterator_->Seek(key_of(from_));
        }
        const rocksdb::Status status = iterator_->status();
        if (!status.ok()) iterator_ = seek_in_nearest_files(*view_.db, from_);
        if (iterator_ && iterator_->Valid()) {
          from_ = position_of(iterator_->key()) + 1;
          is_partial_ = is_partial_ || !status.ok();
          return iterator_->value().ToStringView();
        }
        iterator_.reset();
        if (!status.ok()) view_ = log_.view_after_failure(view_, status, failures);
        if (!std::exchange(is_partial_, false) && status.ok()) break;
      }
      log_.check_is_whole(view_);
      return std::nullopt;
    }

   private:
    const RocksLog& log_;
    Opened view_;
    Position from_;
    std::shared_ptr<rocksdb::Iterator> iterator_;
    /// The iterator ends before the log does.
    bool is_partial_ = false;
  };

  class NewFrames final : public Rewrite {
   public:
    NewFrames(RocksLog& log, const std::optional<Base>& base)
        : log_(log), ingestion_(log.files_, *log.primary_) {
      if (base) ingestion_.put(Position{}, base->bytes());
    }

    void add(const Frame& frame) override { ingestion_.put(frame.head().position, frame.bytes()); }

    void publish() override {
      log_.mark_head();
      ingestion_.commit();
    }

   private:
    RocksLog& log_;
    Ingestion ingestion_;
  };

  /// Moves the known head to the log's end, since a rewrite changes the hashes before that.
  void mark_head() {
    std::unique_lock write_lock{write_mutex_};
    const Head head = head_;
    write_lock.unlock();
    marker_->write_now(head);
    const std::scoped_lock lock{mutex_};
    marked_ = head;
  }

  /// A full disk would stop the commits too.
  void require_room_for_a_copy() const {
    std::uint64_t size = 0;
    primary_->GetIntProperty(rocksdb::DB::Properties::kLiveSstFilesSize, &size);
    // The rest is for the copy's index and snapshots, and for what is written meanwhile.
    const std::uint64_t needed = size + size / 2;
    if (const std::uintmax_t free = free_bytes().value_or(needed); free < needed) {
      throw StoreError(fmt::format("rewriting the log needs {} MB of free disk, and there are {}",
                                   needed / 1'000'000 + 1, free / 1'000'000));
    }
  }

  Opened opened() const {
    const std::scoped_lock lock{mutex_};
    return secondary_ ? secondary_->opened() : Opened{primary_, {}};
  }

  /// Throws for a damaged view, since the end of a repaired copy may not be the end of the log.
  void check_is_whole(const Opened& view) const {
    if (!view.status.ok()) throw Undecodable(files_.with_names(view.status.ToString()));
  }

  /// Handles a read from `view` that failed with `status`. If the writer has replaced the file
  /// since, returns a newer view to read from. Otherwise throws the appropriate error.
  Opened view_after_failure(const Opened& view, const rocksdb::Status& status,
                            std::int64_t failures_before) const {
    files_.check_no_failure_since(failures_before);
    if (is_io_failure(status)) files_.check_read(status);
    files_.require_in_place();
    const std::scoped_lock lock{mutex_};
    if (secondary_) secondary_->catch_up();
    if (secondary_ && secondary_->opened().db != view.db) return secondary_->opened();
    throw Undecodable(files_.with_names(status.ToString()));
  }

  /// Why the log is no longer where it was opened, if it is not.
  std::optional<std::string> displacement() const {
    try {
      require_in_place();
      return std::nullopt;
    } catch (const StoreError& error) {
      return error.what();
    }
  }

  void become_primary() {
    files_.require_in_place();
    const Head marked = known_head();
    const auto [db, status] = open_primary(files_.env(), files_.make_database(), pruned_);
    files_.check_write(status);
    files_.remember_database();
    // RocksDB syncs its own directory, but not the entries that lead to it.
    files_.check_write(sync_entries(files_.env(), files_.root()));

    // What a crash has left half written may hold text that is to be erased or pruned.
    Ingestion::remove_leftovers(files_, *db);
    files_.env().DeleteFile((files_.derived() / Directory::draft).string()).PermitUncheckedError();

    const std::unique_ptr<rocksdb::Iterator> last{db->NewIterator({})};
    last->SeekToLast();
    files_.check_read(last->status());
    if (last->Valid() && last->key() == key_of(Position{})) {
      head_ = Base::parse(last->value().ToStringView()).head;
    } else if (last->Valid()) {
      const Frame frame = Frame::parse(last->value().ToStringView());
      head_ = frame.head();
      generation_ = frame.generation();
    }

    const std::scoped_lock lock{mutex_};
    primary_ = db;
    marked_ = head_;
    secondary_.reset();
    marker_.emplace(files_);
    if (marked != head_) marker_->reached(head_);
  }

  LogFiles files_;
  DerivedFiles derived_;
  bool may_write_;
  PrunedFrames pruned_;

  mutable std::mutex mutex_;
  mutable std::optional<Secondary> secondary_;  // Used until the log is claimed.
  std::shared_ptr<rocksdb::DB> primary_;        // These three are used after the claim.
  Head marked_;
  std::optional<MarkerWriter> marker_;

  std::mutex write_mutex_;  // Taken before `mutex_`.
  Head head_;
  Generation generation_{};
  bool has_failed_ = false;
};

}  // namespace
}  // namespace rocks

std::shared_ptr<Log> open_rocks_log(const std::filesystem::path& path, Access access,
                                    rocksdb::Env* disk) {
  const rocks::Directory directory{path};
  if (access == Access::write_or_create)
    access = directory.is_vacant() ? Access::create : Access::write;
  if (access == Access::create) {
    directory.make();
  } else {
    directory.require_log();
  }
  return std::make_shared<rocks::RocksLog>(directory, access,
                                           disk != nullptr ? *disk : platform::disk());
}

}  // namespace partylog
