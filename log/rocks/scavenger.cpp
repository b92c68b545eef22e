#include "log/rocks/scavenger.hpp"

#include <cstdlib>

#include "log/rocks/database.hpp"

namespace partylog::rocks {
namespace {

namespace fs = std::filesystem;

/// Outlives the database that it holds.
struct Wreck {
  fs::path directory;
  std::shared_ptr<rocksdb::DB> db;

  ~Wreck() {
    db.reset();
    std::error_code ignored;
    fs::remove_all(directory, ignored);
  }
};

}  // namespace

std::shared_ptr<rocksdb::DB> scavenge(const fs::path& path) {
  try {
    std::string directory = fs::temp_directory_path() / "partylog-repair-XXXXXX";
    if (::mkdtemp(directory.data()) == nullptr) return nullptr;
    const auto wreck = std::make_shared<Wreck>();
    wreck->directory = directory;
    for (const fs::path& file : fs::directory_iterator{fs::absolute(path)}) {
      if (file.extension() == ".sst" || file.extension() == ".log")
        fs::create_symlink(file, directory / file.filename());
    }
    wreck->db = open_repaired(directory).db;
    return wreck->db ? std::shared_ptr<rocksdb::DB>{wreck, wreck->db.get()} : nullptr;
  } catch (const fs::filesystem_error&) {
    return nullptr;
  }
}

}  // namespace partylog::rocks
