#pragma once

#include <deque>
#include <optional>
#include <string>

#include "projections/containers/expiring_map.hpp"

namespace partylog::server {

/// Short-lived secrets, each of which opens one socket in place of a token. They are not logged.
class SocketTickets {
 public:
  /// If the player is at their limit of tickets, their oldest one is revoked.
  Secret issue(const PlayerId& player, Secret token, Time now);
  /// The token that the ticket was issued for.
  std::optional<Secret> redeem(std::string_view ticket, Time now);

 private:
  ExpiringMap<Secret> tokens_;
  ExpiringMap<std::deque<Secret>> issued_;
};

}  // namespace partylog::server
