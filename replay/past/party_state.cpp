#include "replay/past/party_state.hpp"

#include "projections/json.hpp"

namespace partylog {

json::object party_state_json(const State& state, PartyId id) {
  const PartyRecord* party = state.parties.find(id);
  std::vector<PendingInvite> invites;
  if (party != nullptr) {
    for (const PendingInvite* owned : party->invites) invites.push_back(state.shown(*owned));
    for (const Member& member : party->members) {
      for (const PendingInvite* sent : state.player(member.id).sent) {
        if (!sent->party) invites.push_back(state.shown(*sent));
      }
    }
  }
  std::ranges::sort(invites, {}, &PendingInvite::id);
  return {{"party", party_json(party)}, {"invites", invites_json(invites)}};
}

}  // namespace partylog
