#include "server/console/log_pool.hpp"

#include "log/store/store.hpp"
#include "server/limits.hpp"

namespace partylog::server::console {
namespace {

std::string name_of(const Location& location) {
  if (!location.realm().empty()) return location.realm();
  const std::filesystem::path path = absolute(location.directory()).lexically_normal();
  return (path.has_filename() ? path : path.parent_path()).filename();
}

}  // namespace

LogPool::LogPool(Location location)
    : location_(std::move(location)), name_(name_of(location_)), idle_{read_log(location_)} {}

std::shared_ptr<Log> LogPool::take() {
  std::unique_lock lock{mutex_};
  std::shared_ptr<Log> log;
  if (!idle_.empty()) {
    log = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();
  if (!log) return read_log(location_);
  try {
    log->require_in_place();
    log->catch_up();
    return log;
  } catch (const StoreError&) {
    return read_log(location_);  // It may have been restored, or its database restarted.
  }
}

void LogPool::put_back(std::shared_ptr<Log> log) {
  const std::scoped_lock lock{mutex_};
  if (idle_.size() < limits::console_idle_readers) idle_.push_back(std::move(log));
}

void LogPool::close_idle() {
  std::vector<std::shared_ptr<Log>> closed;
  const std::scoped_lock lock{mutex_};
  closed.swap(idle_);
}

}  // namespace partylog::server::console
