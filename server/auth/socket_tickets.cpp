#include "server/auth/socket_tickets.hpp"

#include "log/codec/hash.hpp"
#include "server/limits.hpp"

namespace partylog::server {

Secret SocketTickets::issue(const PlayerId& player, Secret token, Time now) {
  tokens_.sweep(now);
  issued_.sweep(now);
  const Time until = now + limits::socket_ticket_life;
  std::deque<Secret>& own = issued_.keep(player, until);
  if (own.size() == limits::socket_tickets_per_player) {
    tokens_.erase(own.front());
    own.pop_front();
  }
  tokens_.keep(own.emplace_back(random_secret()), until) = std::move(token);
  return own.back();
}

std::optional<Secret> SocketTickets::redeem(std::string_view ticket, Time now) {
  const Secret* held = tokens_.find(ticket, now);
  std::optional<Secret> token = held != nullptr ? std::optional{*held} : std::nullopt;
  tokens_.erase(ticket);
  return token;
}

}  // namespace partylog::server
