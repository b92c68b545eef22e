#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <partylog/log/log.hpp>

namespace partylog::server::console {

/// Open readers of one log. Each question has one to itself, so that it waits for no other, and
/// seldom pays for opening it. Any thread may call it.
class LogPool {
 public:
  /// Throws `StoreError` if the log cannot be opened.
  explicit LogPool(Location location);

  const Location& location() const { return location_; }
  /// The realm, or the directory's own name.
  const std::string& name() const { return name_; }

  /// It sees all that has been written. Throws `StoreError`.
  std::shared_ptr<Log> take();
  /// Only for one that has met no failure.
  void put_back(std::shared_ptr<Log> log);
  /// An idle reader keeps files on the disk that the writer has deleted.
  void close_idle();

 private:
  Location location_;
  std::string name_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Log>> idle_;
};

}  // namespace partylog::server::console
