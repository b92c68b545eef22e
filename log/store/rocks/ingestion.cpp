#include "log/store/rocks/ingestion.hpp"

#include <fmt/format.h>
#include <rocksdb/sst_file_reader.h>

#include "log/store/rocks/database.hpp"

namespace partylog::rocks {
namespace {

/// RocksDB leaves files of this kind alone.
constexpr std::string_view staged_suffix = ".staged";

}  // namespace

Ingestion::Ingestion(LogFiles& files, rocksdb::DB& db) : files_(files), db_(db) {
  files.require_in_place();
  remove_leftovers(files, db);
}

Ingestion::~Ingestion() {
  table_.reset();
  for (const std::string& path : paths_) {
    files_.pinned_reads().unpin(path);
    files_.env().DeleteFile(path).PermitUncheckedError();
  }
}

void Ingestion::put(Position key, std::string_view value) {
  // Writes wait while each file is given its place, so there should be few.
  constexpr std::uint64_t table_bytes = std::uint64_t{256} << 20;
  if (table_ && table_->FileSize() >= table_bytes) finish_table();
  if (!table_) {
    const rocksdb::Options options = db_.GetOptions();
    table_ = std::make_unique<rocksdb::SstFileWriter>(rocksdb::EnvOptions{options}, options);
    paths_.push_back(fmt::format("{}/{}{}", db_.GetName(), paths_.size(), staged_suffix));
    files_.check_write(table_->Open(paths_.back()));
  }
  files_.check_write(table_->Put(key_of(key), value));
}

void Ingestion::commit() {
  finish_table();
  files_.require_in_place();
  // Or else RocksDB would flush while writes wait.
  files_.check_write(flush_at_once(db_));
  rocksdb::IngestExternalFileOptions options;
  options.move_files = true;
  options.write_global_seqno = false;
  files_.check_write(db_.IngestExternalFile(paths_, options));
}

void Ingestion::remove_leftovers(LogFiles& files, rocksdb::DB& db) {
  std::vector<std::string> names;
  files.check_read(files.env().GetChildren(db.GetName(), &names));
  for (const std::string& name : names) {
    if (name.ends_with(staged_suffix))
      files.check_write(files.env().DeleteFile(db.GetName() + '/' + name));
  }
}

void Ingestion::finish_table() {
  files_.check_write(std::exchange(table_, nullptr)->Finish());
  rocksdb::SstFileReader reader{db_.GetOptions()};
  files_.check_write(reader.Open(paths_.back()));
  files_.check_write(reader.VerifyChecksum());
  // RocksDB 7 does not check the reads that give it a file's first and last key. After a failed
  // one it would record wrong bounds, and never find the file's keys again.
  const std::unique_ptr<rocksdb::Iterator> keys{reader.NewIterator({})};
  files_.pinned_reads().pin(paths_.back(), [&] {
    keys->SeekToFirst();
    if (keys->status().ok()) keys->SeekToLast();
  });
  files_.check_write(keys->status());
}

}  // namespace partylog::rocks
