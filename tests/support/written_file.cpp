#include "tests/support/written_file.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace partylog::test {

WrittenFile::WrittenFile(const std::filesystem::path& path)
    : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      link_("/proc/self/fd/" + std::to_string(descriptor_)) {}

WrittenFile::~WrittenFile() { ::close(descriptor_); }

void WrittenFile::list_if_in(const std::filesystem::path& directory) {
  is_listed_ = is_listed_ || read_symlink(link_).parent_path() == directory;
}

bool WrittenFile::is_safe() const { return is_removed() || (is_listed_ && synced_ == size()); }

void WrittenFile::lose_unsynced_bytes(Dice& dice) const {
  constexpr std::uintmax_t sector_bytes = 512;
  const std::uintmax_t written = size();
  if (written <= synced_) return;
  const std::uintmax_t kept =
      dice.one_of({synced_, synced_ + dice.bits() % (written - synced_), written});
  if (dice.chance(50)) {
    resize_file(link_, kept);
  } else {
    resize_file(link_, std::max(synced_, kept / sector_bytes * sector_bytes));
    resize_file(link_, written);
  }
}

void WrittenFile::lose_unsynced_name(Dice& dice) const {
  if (!is_listed_ && !is_removed() && dice.chance(50)) remove(read_symlink(link_));
}

}  // namespace partylog::test
