#pragma once

#include <variant>

#include "server/net/beast.hpp"
#include "server/site.hpp"

namespace partylog::server {

/// The answer that needs no log.
struct Direct {
  Reply reply;
  std::string_view content_type{};
  /// The methods that would have been right.
  std::string allow{};
};
/// To `/v1/ws`, by a player or with a pass.
struct EventsUpgrade {
  std::variant<PlayerId, Secret> credential;
};
struct RpcUpgrade {};

using Admission = std::variant<Direct, Call, EventsUpgrade, RpcUpgrade>;

/// Finds out where `request` leads, and whether its sender may go there. Takes its body.
Admission admit(WebRequest& request, const asio::ip::address& peer, const Site& site);

}  // namespace partylog::server
