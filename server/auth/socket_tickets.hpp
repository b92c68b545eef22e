#pragma once

#include <deque>
#include <optional>
#include <string>

#include "projections/state/expiring_map.hpp"

namespace partylog::server {

/// Short-lived secrets, each of which opens one socket. They are not logged.
class SocketTickets {
 public:
  /// Past a player's limit, their oldest one is void.
  Secret issue(const PlayerId& player, Time now);
  std::optional<PlayerId> redeem(std::string_view ticket, Time now);

 private:
  ExpiringMap<PlayerId> holders_;
  ExpiringMap<std::deque<Secret>> issued_;
};

}  // namespace partylog::server
