#pragma once

#include <deque>
#include <optional>
#include <string>

#include "projections/containers/expiring_map.hpp"

namespace partylog::server {

/// Short-lived secrets, each of which opens one socket. They are not logged.
class SocketTickets {
 public:
  /// If the player is at their limit of tickets, their oldest one is revoked.
  Secret issue(const PlayerId& player, Time now);
  std::optional<PlayerId> redeem(std::string_view ticket, Time now);

 private:
  ExpiringMap<PlayerId> holders_;
  ExpiringMap<std::deque<Secret>> issued_;
};

}  // namespace partylog::server
