#pragma once

#include "log/store/derived_data.hpp"
#include "log/store/rocks/database.hpp"
#include "log/store/rocks/disk/log_files.hpp"

namespace partylog::rocks {

/// A sorted store that is a database of its own, so that no fault in it can harm the log.
class SortedDatabase final : public SortedStore {
 public:
  enum class Use : std::uint8_t { read, write };

  /// `files` must outlive it. Throws as its calls do.
  SortedDatabase(const LogFiles& files, std::filesystem::path path, Use use);
  ~SortedDatabase() override;
  SortedDatabase(const SortedDatabase&) = delete;
  SortedDatabase& operator=(const SortedDatabase&) = delete;

  std::vector<KeyValue> scan(const KeyRange& range, std::size_t most) override;
  void write(std::span<const KeyValue> rows) override;
  void remove(const KeyRange& range) override;
  void compact(const KeyRange& range) override;

 private:
  void open_for_reading();
  std::vector<std::string> list_files() const;
  void check(const rocksdb::Status& status) const;

  const LogFiles& files_;
  std::filesystem::path path_;
  Use use_;
  std::shared_ptr<LogFileSystem> file_system_;
  std::unique_ptr<rocksdb::Env> env_;
  std::shared_ptr<rocksdb::DB> db_;
};

}  // namespace partylog::rocks
