// What simulated players do with open parties, requests, bans, data and ready checks.

#include <array>

#include "engine/simulation/simulator.hpp"

namespace partylog {
namespace {

constexpr std::array lobby_modes{"arena", "raid", "survival"};

}  // namespace

Simulator::Choice Simulator::lobby_move(const Player& self, std::int64_t index) {
  const PartyRecord* party = self.party;
  if (party == nullptr) {
    if (self.is_queued() || chance(75)) return std::nullopt;
    if (const auto asked = state_.parties_asked_by(self.id); !asked.empty())
      return chance(20) ? Choice{Withdraw{asked.front()}} : std::nullopt;
    if (chance(80)) return look_for_a_party(self, index);
    return Create{
        .access = any_of(std::array{PartyAccess::open, PartyAccess::request, PartyAccess::friends}),
        .listed = true,
        .tags = {{"mode", any_of(lobby_modes)}}};
  }
  if (party->ready_check_ends_at && !party->member(self.id)->ready && chance(80))
    return SetReady{chance(95)};
  if (chance(2)) return SetMemberData{{{"class", any_of(std::array{"medic", "scout", "tank"})}}};
  if (party->leader != self.id || party->state != PartyState::idle) return std::nullopt;
  return chance(4) ? look_for_a_party(self, index) : run_lobby(*party);
}

Simulator::Choice Simulator::look_for_a_party(const Player& self, std::int64_t index) {
  const bool with_party = self.party != nullptr;
  if (chance(10))
    return Enter{.player = player_named((index + 1) % players_), .with_party = with_party};
  const PartySearch search{.tags = {{"mode", any_of(lobby_modes)}},
                           .seats = with_party ? static_cast<int>(self.party->members.size()) : 1};
  const PartyRecord* found = nullptr;
  state_.finder.for_each_candidate(search, [&](PartyId id, int /*free_seats*/) {
    found = state_.parties.find(id);
    return chance(60);
  });
  if (found == nullptr || found == self.party) return std::nullopt;
  return found->access == PartyAccess::request ? Command{AskToJoin{found->id, {}, with_party}}
                                               : Enter{found->id, {}, with_party};
}

Simulator::Choice Simulator::run_lobby(const PartyRecord& party) {
  if (!party.requests.empty() && chance(80)) {
    const PlayerId& asker = party.requests.front().player;
    const bool has_room = std::ssize(party.members) < party.max_size;
    return has_room && chance(80) ? Command{Approve{asker}} : Reject{asker};
  }
  if (party.access == PartyAccess::locked && chance(50))
    return Configure{.access = PartyAccess::open};
  if (!party.banned.empty() && chance(3)) return Unban{party.banned.front()};
  if (party.members.size() > 1 && !party.ready_check_ends_at && chance(6)) return StartReadyCheck{};
  if (const PlayerId& other = any_of(party.members).id; other != party.leader && chance(2))
    return Ban{other};
  if (chance(1)) return Configure{.access = PartyAccess::locked};
  if (chance(3)) return SetData{.data = {{"map", any_of(std::array{"docks", "mines", "ruins"})}}};
  return std::nullopt;
}

}  // namespace partylog
