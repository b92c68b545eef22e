#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include <partylog/engine/push.hpp>

#include "server/net/send_queue.hpp"

namespace partylog::server {

/// A `sync` or `presence` that all the members of a party get. It is encoded once for them all, on
/// whichever thread first comes to send it.
class SharedPush {
 public:
  explicit SharedPush(Push push) : push_(std::move(push)) {}

  /// Null for a `presence`.
  const push::Sync* sync() const { return push_.as<push::Sync>(); }

  /// If the client has been sent a `known` state of the same party, a `sync` becomes a `change`.
  Outgoing message_for(const PlayerId& to, const std::shared_ptr<const Party>& known);

 private:
  std::string encode(const Party* known) const;

  Push push_;
  std::mutex mutex_;
  /// What follows the recipient, by the state that it builds on.
  std::vector<std::pair<std::shared_ptr<const Party>, SharedBytes>> encodings_;
};

}  // namespace partylog::server
