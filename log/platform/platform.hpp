#pragma once

// All that differs between operating systems. posix.cpp and windows.cpp each define it. A path or
// a text in a `std::string` is UTF-8 on both.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace rocksdb {
class Env;
}

namespace partylog::platform {

/// The real file system. Renaming a file and syncing a directory are as durable as on POSIX.
rocksdb::Env& disk();

/// An open directory.
class DirectoryHandle {
 public:
  /// Throws `std::system_error`.
  explicit DirectoryHandle(const std::filesystem::path& path);
  ~DirectoryHandle();
  DirectoryHandle(const DirectoryHandle&) = delete;
  DirectoryHandle& operator=(const DirectoryHandle&) = delete;

  /// Leads to this directory even once it has another name, if the system has such paths.
  const std::filesystem::path& path() const { return path_; }

  /// False if another handle has the lock, in any process. The lock ends with this handle or its
  /// process. Throws `std::system_error`.
  bool try_lock() const;

 private:
  struct Native;
  std::unique_ptr<Native> native_;
  std::filesystem::path path_;
};

/// Changes when a file is replaced or written to.
struct FileStamp {
  std::uint64_t device = 0;
  std::uint64_t file = 0;
  std::int64_t modified = 0;

  friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

/// Empty if there is no such file. Throws `std::system_error`.
std::optional<FileStamp> stamp_of(const std::filesystem::path& file);

/// Whether this process may call `Fsync` on the directory.
bool may_sync(const std::filesystem::path& directory);

/// If this process is root's, gives `file` the owner and group of `model`, if that exists and is
/// another user's. A link is not followed.
std::error_code give_to_owner_of(const std::filesystem::path& model,
                                 const std::filesystem::path& file);

/// A new directory of this user's own, whose name begins with `prefix`. Throws
/// `std::filesystem::filesystem_error`.
std::filesystem::path make_temporary_directory(const std::string& prefix);

/// Gives the content of `file` another name, which may be on another disk. Removing that name does
/// not touch `file`. Throws `std::filesystem::filesystem_error`.
void link_or_copy(const std::filesystem::path& file, const std::filesystem::path& name);

/// While this lives, removing `file` frees no space. Its destructor then frees that in steps, since
/// freeing much at once holds up every sync on the same file system. A process that has the file
/// open then finds it empty.
std::shared_ptr<void> free_gradually(const std::string& file);

/// A descriptor for `::read`, which gives the bytes as they are. Negative, with `errno`, on
/// failure.
int open_for_reading(const std::filesystem::path& file);
/// Whether `::read` would return without waiting.
bool has_input(int descriptor);
/// Whether it shows colours and obeys other escape sequences.
bool is_terminal(int descriptor);

/// A program's first call. It makes the standard streams carry UTF-8 unchanged, and returns the
/// arguments without the program's name. A program without a terminal ignores SIGHUP from then on,
/// since that can only be a service manager's reload.
std::vector<std::string> start_program(int count, char** words);

/// Has the calling thread yield to the host's threads, but not so much that it starves while it
/// holds a lock.
void lower_thread_priority();

/// The machine's time zone, as a name or as the path of a zone file. Empty if it is not known.
std::string machine_time_zone();
/// Call before Abseil loads a time zone. It gives Abseil the zone files, if the system has none.
void provide_time_zones();

}  // namespace partylog::platform
