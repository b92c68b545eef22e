#include "log/store/rocks/disk/directory.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>

#include <fmt/format.h>

#include <partylog/log/errors.hpp>

#include "log/platform/platform.hpp"

namespace partylog::rocks {
namespace {

namespace fs = std::filesystem;

/// What file systems, file managers and version control put in a directory that is meant as empty.
constexpr std::array<std::string_view, 7> ignored_entries{
    "lost+found", ".snapshot", ".snapshots", ".zfs", ".DS_Store", ".gitkeep", ".keep"};

}  // namespace

bool Directory::is_vacant() const {
  std::error_code failure;
  if (!fs::exists(root, failure)) return !failure;
  for (const fs::path& entry : fs::directory_iterator{root, failure}) {
    const std::string name = entry.filename().string();
    const bool is_left_by_a_crash =
        name == draft || entry == staging() ||
        ((entry == marker() || entry == derived()) && holds_half_a_copy());
    if (!is_left_by_a_crash && std::ranges::count(ignored_entries, name) == 0) return false;
  }
  return !failure;
}

bool Directory::holds_log() const {
  std::string word;
  std::ifstream{marker()} >> std::setw(16) >> word;
  std::error_code failure;
  return (word == "partylog" && !holds_half_a_copy()) || fs::exists(database() / identity, failure);
}

bool Directory::holds_half_a_copy() const {
  std::error_code failure;
  const Directory staged{staging()};
  return fs::exists(staged.database(), failure) && !fs::exists(staged.marker(), failure) &&
         !fs::exists(database(), failure);
}

void Directory::require_log() const {
  if (holds_log()) return;
  if (is_vacant()) {
    throw StoreError(
        fmt::format("there is no log at {0}; check the path, or start one with "
                    "'partylog init {0}'",
                    root.string()));
  }
  std::error_code failure;
  const fs::directory_iterator entries{root, failure};
  if (!failure) std::ignore = fs::exists(database() / identity, failure);
  throw StoreError(
      failure ? fmt::format("cannot open {} as a log: {}", root.string(), failure.message())
              : fmt::format("{} is not a partylog log: it holds other files; check the "
                            "path",
                            root.string()));
}

void Directory::require_vacant() const {
  if (is_vacant()) return;
  throw StoreError(
      fmt::format("{} {}; choose a new or empty directory", root.string(),
                  holds_log() ? "already holds a log" : "is in use for something else"));
}

bool Directory::make() const {
  require_vacant();
  std::error_code failure;
  const bool was_missing = fs::create_directories(root, failure);
  if (failure)
    throw StoreError(fmt::format("cannot make {}: {}", root.string(), failure.message()));
  // If this fails, the new log is root's own.
  if (was_missing) std::ignore = platform::give_to_owner_of(root / "..", root);
  return was_missing;
}

}  // namespace partylog::rocks
