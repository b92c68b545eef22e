#include "log/store/rocks/repair.hpp"

#include <cerrno>
#include <cstdlib>

#include <fmt/format.h>

#include "log/platform/platform.hpp"
#include "log/store/rocks/database.hpp"

namespace partylog::rocks {
namespace {

namespace fs = std::filesystem;

/// A repaired database and its temporary directory, which is removed after the database closes.
struct RepairedCopy {
  fs::path directory;
  std::shared_ptr<rocksdb::DB> db;

  ~RepairedCopy() {
    db.reset();
    std::error_code ignored;
    fs::remove_all(directory, ignored);
  }
};

}  // namespace

std::shared_ptr<rocksdb::DB> open_repaired_copy(LogFiles& files) try {
  const std::optional<fs::path> database = files.database();
  if (!database) return nullptr;
  const fs::path directory = platform::make_temporary_directory("partylog-repair-");
  const auto copy = std::make_shared<RepairedCopy>();
  copy->directory = directory;
  for (const fs::path& file : fs::directory_iterator{*database}) {
    if (file.extension() == ".sst" || file.extension() == ".log")
      platform::link_or_copy(file, directory / file.filename());
  }
  const std::int64_t failures = files.failures();
  const Opened repaired = open_repaired(files.env(), directory);
  copy->db = repaired.db;
  files.check_no_failure_since(failures);
  if (is_io_failure(repaired.status)) files.check_read(repaired.status);
  return copy->db ? std::shared_ptr<rocksdb::DB>{copy, copy->db.get()} : nullptr;
} catch (const fs::filesystem_error& error) {
  throw StoreError(
      files.with_names(fmt::format("the log's database does not open, and reading its files one by "
                                   "one in a temporary directory failed: {}",
                                   error.what())));
}

}  // namespace partylog::rocks
