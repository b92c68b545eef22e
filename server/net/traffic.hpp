#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <variant>

#include <partylog/engine/histogram.hpp>
#include <partylog/log/time.hpp>

#include "server/net/reply.hpp"

namespace partylog::server {

/// Counts live objects, on any threads. Each holds a `Mark`, which may outlive the counter.
class LiveCounter {
 public:
  using Mark = std::shared_ptr<const std::monostate>;

  Mark mark() const { return mark_; }
  std::size_t count() const { return static_cast<std::size_t>(mark_.use_count() - 1); }

 private:
  Mark mark_ = std::make_shared<std::monostate>();
};

/// For the metrics.
struct TrafficTotals {
  std::map<Status, std::int64_t> responses{};
  std::int64_t socket_requests = 0;
  std::int64_t slow_sockets = 0;
  /// Those that are open now.
  std::int64_t sockets = 0;
  /// From a player's command reaching this node to its answer.
  Histogram command_times{};
};

/// What the connections of one thread share. It lives until the loop has stopped.
struct Traffic {
  /// The timeout for reading a whole request, for the wait before one, and for a WebSocket that
  /// answers no ping.
  Duration idle_timeout;
  bool is_stopping = false;
  /// The requests that have been read and not yet answered.
  LiveCounter requests{};
  TrafficTotals totals{};
};

}  // namespace partylog::server
