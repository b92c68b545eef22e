#pragma once

#include <optional>

#include <partylog/engine/engine.hpp>

#include "server/api/call.hpp"
#include "server/net/asio.hpp"
#include "server/net/reply.hpp"

namespace partylog::server {

/// The writer of the log, whether it is in this process or on another node.
class Writer {
 public:
  virtual ~Writer() = default;

  /// Returns once all that the reply shows is durable.
  virtual Task<Reply> call(Call call) = 0;

  /// Whether a call can be expected to succeed now.
  virtual bool can_serve() const = 0;
  /// Empty unless this process writes the log.
  virtual std::optional<EngineStats> stats() const = 0;

  /// Stores and answers what this process has decided, and decides no more. Throws `StoreError`.
  virtual void close() = 0;
  /// Stops at once. Calls that are not yet answered have an unknown outcome.
  virtual void abandon() = 0;
};

}  // namespace partylog::server
