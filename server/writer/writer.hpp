#pragma once

#include <map>
#include <optional>
#include <vector>

#include <partylog/engine/engine.hpp>

#include "server/api/call.hpp"

namespace partylog::server {

struct WriterStats {
  EngineStats engine;
  /// By `Topic::index`, since this process became the writer.
  std::vector<std::int64_t> topics;
  std::optional<std::uintmax_t> free_bytes;
  Histogram write_times;
  /// Of the entries that got a match, for each of the rules' queues.
  std::map<std::string, Histogram> queue_waits;
};

/// The writer of the log, whether it is in this process or on another node. It belongs to the
/// engine's thread.
class Writer {
 public:
  virtual ~Writer() = default;

  /// It is answered once all that the reply shows is durable.
  virtual void submit(CallHandle call) = 0;

  /// Whether a call can be expected to succeed now.
  virtual bool can_serve() const = 0;
  /// Empty unless this process writes the log.
  virtual std::optional<WriterStats> stats() const = 0;

  /// Stores and answers what this process has decided, and decides no more. Throws `StoreError`.
  virtual void close() = 0;
  /// Stops at once. Calls that are not yet answered have an unknown outcome.
  virtual void abandon() = 0;
};

}  // namespace partylog::server
