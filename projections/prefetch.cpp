#include "projections/prefetch.hpp"

#include <ranges>

#include "projections/receipts/receipts.hpp"

namespace partylog {
namespace {

/// The invite that an accept or decline most likely refers to; null if there is none.
const InviteRecord* oldest_received(const Player& player) {
  return player.received.empty() ? nullptr
                                 : static_cast<const InviteRecord*>(player.received.front());
}

}  // namespace

void Prefetcher::add(const Request& request) {
  requests_.push_back(&request);
  ids_.push_back(&request.actor);
  std::visit(
      [&](const auto& command) {
        if constexpr (requires { command.target.str(); }) ids_.push_back(&command.target);
        if constexpr (requires { command.from->str(); }) {
          if (command.from) ids_.push_back(&*command.from);
        }
      },
      request.command);
}

void Prefetcher::run(const State& state, const Receipts* receipts) {
  fetch_players(state, receipts);
  fetch_holdings(state, receipts);
  fetch_fellows(state);
  requests_.clear();
  ids_.clear();
  players_.clear();
}

// Each loop reads only what an earlier one has fetched.
void Prefetcher::fetch_players(const State& state, const Receipts* receipts) {
  for (const PlayerId* id : ids_) prefetch_id(*id);
  for (const Request* request : requests_) prefetch_text(request->request_id);
  for (const PlayerId* id : ids_) {
    prefetch_text(*id);
    state.players.prefetch(*id);
  }
  for (const PlayerId* id : ids_) {
    if (const Player* player = state.players.find_by_hash(*id))
      prefetch_memory(players_.emplace_back(player));
  }
  if (receipts == nullptr) return;
  for (const Request* request : requests_) {
    if (!request->request_id.empty()) receipts->prefetch(Receipts::Key{*request});
  }
}

void Prefetcher::fetch_holdings(const State& state, const Receipts* receipts) const {
  for (const Player* player : players_) {
    prefetch_id(player->id);
    if (player->party != nullptr) prefetch_memory(player->party);
    if (player->absence) prefetch_memory(player->absence.get());
    player->sent.prefetch();
    player->received.prefetch();
    if (player->received.size() == 1) prefetch_memory(oldest_received(*player));
  }
  for (const Player* player : players_) {
    prefetch_text(player->id);
    if (const PartyRecord* party = player->party) {
      if (party->abandonment) prefetch_memory(&**party->abandonment);
      prefetch_memory(party->members.data(), party->members.size());
      if (receipts != nullptr) receipts->prefetch(*party);
      state.parties.prefetch(party->id);
    }
    if (!player->sent.empty()) prefetch_memory(player->sent.front());
    if (const InviteRecord* invite = oldest_received(*player)) {
      state.invites.prefetch(invite->id);
      Timers::prefetch_neighbours(*invite);
    }
  }
}

// The timers of a party depend on the records of all its members, once none is online.
void Prefetcher::fetch_fellows(const State& state) const {
  for (const Player* player : players_) {
    if (player->party == nullptr) continue;
    for (const Member& member : player->party->members | std::views::take(8)) {
      prefetch_id(member.id);
      const Player* fellow = player->absence ? state.players.find_by_hash(member.id) : nullptr;
      if (fellow != nullptr) prefetch_memory(fellow);
    }
  }
}

}  // namespace partylog
