#pragma once

#include <map>

#include "server/cluster/node.hpp"
#include "server/net/addresses.hpp"
#include "server/net/live_counter.hpp"

namespace partylog::server {

class Socket;

/// What all connections share. It outlives the running of the loop.
struct Site {
  asio::io_context& loop;
  const Config& config;
  Node& node;
  Proxies proxies;

  bool is_stopping = false;
  /// By session.
  std::map<std::string, std::weak_ptr<Socket>> sockets{};
  LiveCounter connections{};
  /// Requests that have been read and not answered.
  LiveCounter requests{};

  std::map<Status, std::int64_t> responses{};
  std::int64_t rpc_requests = 0;
  std::int64_t slow_sockets = 0;

  /// As `Node::call`, but a fault of this program fails the one call and not all.
  Task<Reply> call(Call call) const;

  /// In the text format of Prometheus.
  std::string metrics() const;
};

}  // namespace partylog::server
