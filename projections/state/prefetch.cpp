#include "projections/state/prefetch.hpp"

namespace partylog {
namespace {

/// The invite that an accept or decline most likely refers to; null if there is none.
const InviteRecord* oldest_received(const Player& player) {
  return player.received.empty() ? nullptr
                                 : static_cast<const InviteRecord*>(player.received.front());
}

}  // namespace

void Prefetcher::add(const Request& request) {
  ids_.push_back(request.actor);
  std::visit(
      [&](const auto& command) {
        if constexpr (requires { command.target.str(); }) ids_.push_back(command.target);
        if constexpr (requires { command.from->str(); }) {
          if (command.from) ids_.push_back(*command.from);
        }
      },
      request.command);
}

// Each loop reads only what the one before it has fetched.
void Prefetcher::run(const State& state) {
  for (const std::string_view id : ids_) {
    if (const Player* player = state.players.find_by_hash(id))
      prefetch_memory(players_.emplace_back(player));
  }
  for (const Player* player : players_) {
    if (player->party != nullptr) prefetch_memory(player->party);
    if (const InviteRecord* invite = oldest_received(*player)) prefetch_memory(invite);
  }
  for (const Player* player : players_) {
    if (const Party* party = player->party) {
      prefetch_memory(party->members.data(), party->members.size());
      __builtin_prefetch(state.parties.find_by_hash(party->id));
    }
    if (const InviteRecord* invite = oldest_received(*player)) {
      if (invite->expires_at) prefetch_memory(&*invite->timer);
      __builtin_prefetch(state.invites.find_by_hash(invite->id));
    }
  }
  ids_.clear();
  players_.clear();
}

}  // namespace partylog
