#include <algorithm>
#include <cerrno>
#include <csignal>
#include <span>
#include <thread>
#include <tuple>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <rocksdb/env.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "log/platform/platform.hpp"

namespace partylog::platform {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

rocksdb::Env& disk() { return *rocksdb::Env::Default(); }

struct DirectoryHandle::Native {
  int descriptor = -1;
};

DirectoryHandle::DirectoryHandle(const std::filesystem::path& path)
    : native_(std::make_unique<Native>()) {
  native_->descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (native_->descriptor < 0) throw std::system_error(last_error());
  // The final dot keeps one such path from being a prefix of another.
  path_ = fmt::format("/proc/self/fd/{}/.", native_->descriptor);
  if (std::error_code failure; !std::filesystem::exists(path_, failure))
    path_ = std::filesystem::absolute(path, failure);
}

DirectoryHandle::~DirectoryHandle() { ::close(native_->descriptor); }

bool DirectoryHandle::try_lock() const {
  if (::flock(native_->descriptor, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) throw std::system_error(last_error());
  return false;
}

std::optional<FileStamp> stamp_of(const std::filesystem::path& file) {
  if (struct stat facts{}; ::stat(file.c_str(), &facts) == 0) {
    const auto modified = std::chrono::seconds{facts.st_mtim.tv_sec} +
                          std::chrono::nanoseconds{facts.st_mtim.tv_nsec};
    return FileStamp{facts.st_dev, facts.st_ino, modified.count()};
  }
  if (errno != ENOENT && errno != ENOTDIR) throw std::system_error(last_error());
  return std::nullopt;
}

bool may_sync(const std::filesystem::path& directory) {
  return ::access(directory.c_str(), R_OK) == 0;
}

std::error_code give_to_owner_of(const std::filesystem::path& model,
                                 const std::filesystem::path& file) {
  struct stat facts{};
  if (::geteuid() != 0 || ::stat(model.c_str(), &facts) != 0 || facts.st_uid == 0) return {};
  return ::lchown(file.c_str(), facts.st_uid, facts.st_gid) == 0 ? std::error_code{} : last_error();
}

std::filesystem::path make_temporary_directory(const std::string& prefix) {
  std::string path = std::filesystem::temp_directory_path() / (prefix + "XXXXXX");
  if (::mkdtemp(path.data()) == nullptr)
    throw std::filesystem::filesystem_error("cannot make a directory", path, last_error());
  return path;
}

void link_or_copy(const std::filesystem::path& file, const std::filesystem::path& name) {
  std::filesystem::create_symlink(file, name);
}

std::shared_ptr<void> free_gradually(const std::string& file) {
  const int descriptor = ::open(file.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW);
  if (descriptor < 0) return nullptr;
  const auto release = [descriptor](void* /*nothing*/) {
    constexpr off_t step = off_t{2} << 20;
    constexpr std::chrono::milliseconds pause{4};
    if (struct stat facts{}; ::fstat(descriptor, &facts) == 0 && facts.st_nlink == 0) {
      for (off_t size = facts.st_size - step;
           ::ftruncate(descriptor, std::max<off_t>(size, 0)) == 0 && size > 0; size -= step)
        std::this_thread::sleep_for(pause);
    }
    ::close(descriptor);
  };
  return {nullptr, release};
}

int open_for_reading(const std::filesystem::path& file) {
  return ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
}

bool has_input(int descriptor) {
  pollfd input{.fd = descriptor, .events = POLLIN, .revents = 0};
  return ::poll(&input, 1, 0) > 0;
}

bool is_terminal(int descriptor) { return ::isatty(descriptor) == 1; }

std::vector<std::string> start_program(int count, char** words) {
  if (const int terminal = ::open("/dev/tty", O_RDONLY | O_NONBLOCK); terminal >= 0) {
    ::close(terminal);
  } else {
    std::ignore = std::signal(SIGHUP, SIG_IGN);
  }
  const std::span given = std::span{words, static_cast<std::size_t>(count)}.subspan(1);
  return {given.begin(), given.end()};
}

void lower_thread_priority() {
#ifdef __linux__
  // On Linux, niceness is per thread.
  constexpr int niceness = 5;
  ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + niceness);
#endif
}

std::string machine_time_zone() {
  std::error_code not_a_link;
  return std::filesystem::read_symlink("/etc/localtime", not_a_link);
}

void provide_time_zones() {}

}  // namespace partylog::platform
