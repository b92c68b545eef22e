#include "server/auth/socket_tickets.hpp"

#include "log/codec/hash.hpp"
#include "server/limits.hpp"

namespace partylog::server {

Secret SocketTickets::issue(const PlayerId& player, Time now) {
  holders_.sweep(now);
  issued_.sweep(now);
  const Time until = now + limits::socket_ticket_life;
  std::deque<Secret>& own = issued_.keep(player, until);
  if (own.size() == limits::socket_tickets_per_player) {
    holders_.erase(own.front());
    own.pop_front();
  }
  holders_.keep(own.emplace_back(random_secret()), until) = player;
  return own.back();
}

std::optional<PlayerId> SocketTickets::redeem(std::string_view ticket, Time now) {
  const PlayerId* holder = holders_.find(ticket, now);
  std::optional<PlayerId> player = holder != nullptr ? std::optional{*holder} : std::nullopt;
  holders_.erase(ticket);
  return player;
}

}  // namespace partylog::server
