#pragma once

#include <atomic>
#include <mutex>

#include <boost/asio/thread_pool.hpp>

#include <partylog/replay/reader.hpp>

#include "server/limits.hpp"
#include "server/net/asio.hpp"
#include "server/net/traffic.hpp"

namespace partylog::server {

/// What the routes that read the log share. They open it as any other reader would, on threads of
/// their own. Feeds have their own, so that no long question delays one.
class Readers {
 public:
  explicit Readers(Location where) : location(std::move(where)) {}

  const Location location;
  asio::thread_pool for_questions{limits::admin_questions};
  asio::thread_pool for_feeds{2};
  LiveCounter feeds;

  /// The first call opens the log. Throws `StoreError`.
  Reader reader(std::function<bool()> is_abandoned) {
    const std::scoped_lock lock{mutex_};
    if (!reader_) reader_ = Reader::open(location);
    return reader_->with({.zone = TimeZone::named("UTC"),
                          .is_cancelled = [this, is_abandoned = std::move(is_abandoned)] {
                            return is_stopping_ || is_abandoned();
                          }});
  }

  /// Returns once no work is left that could touch a connection.
  void stop() {
    is_stopping_ = true;
    for_questions.join();
    for_feeds.join();
  }

 private:
  std::mutex mutex_;
  std::optional<Reader> reader_;
  std::atomic<bool> is_stopping_ = false;
};

}  // namespace partylog::server
