#pragma once

#include "server/config.hpp"
#include "server/net/traffic.hpp"
#include "server/sessions/session_registry.hpp"
#include "server/writer/writer.hpp"

namespace partylog::server {

/// The parts of a server that requests and sessions work with. They outlive the running of the
/// loop.
struct ServerContext {
  asio::io_context& loop;
  const Config& config;
  Traffic& traffic;
  SessionRegistry& sessions;
  Writer& writer;

  /// As `Writer::call`, except that a stopping server takes no calls, and that a bug fails only
  /// this one.
  Task<Reply> call(Call call) const;
};

}  // namespace partylog::server
