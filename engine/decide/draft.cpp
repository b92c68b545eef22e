#include "engine/decide/draft.hpp"

namespace partylog {

Verdict Draft::check_preconditions(Role role, Phase phase) const {
  if (role == Role::member && party == nullptr) return refuse(Reason::not_in_party);
  if (role == Role::leader && (party == nullptr || party->leader != actor)) {
    return refuse(Reason::not_leader);
  }
  if (auto refusal = check_version(party)) return refusal;
  return check_phase(party, phase);
}

Verdict Draft::check_version(const Party* of) const {
  const auto& expected = request.expected_version;
  if (expected && (of == nullptr || of->version != *expected)) return refuse(Reason::stale_version);
  return accepted;
}

Verdict Draft::check_target(const Party* theirs) const {
  const auto& named = request.party;
  if (named && state.parties.find(*named) == nullptr) return refuse(Reason::party_not_found);
  if (theirs == nullptr || (named && named != theirs->id)) return refuse(Reason::not_member);
  return check_version(theirs);
}

Verdict Draft::check_phase(const PartyRecord* of, Phase phase) const {
  if (of == nullptr || !of->is_busy()) return accepted;
  const bool frozen = rules.freeze_while_queued && of->state == PartyState::queued;
  if (phase == Phase::idle || (phase == Phase::unfrozen && frozen))
    return refuse(Reason::party_busy);
  return accepted;
}

bool Draft::is_online(const Player& player) const {
  return !rules.require_connection || !player.sessions.empty();
}

const std::vector<Profile>* Draft::ask_for_profiles(const std::vector<PlayerId>& players) {
  std::optional<std::vector<Profile>> answer = oracle_.profiles(players);
  return answer ? &(decision_.facts.profiles = *std::move(answer)) : nullptr;
}

void Draft::end_invite(const PendingInvite& invite, InviteEnd cause) {
  if (!ended_.insert(invite.id).second) return;
  emit(InviteEnded{invite.id, invite.from, invite.to, cause}, invite.party);
}

void Draft::end_request(const Party& asked, const PlayerId& player, RequestEnd cause) {
  if (ended_requests_.emplace(asked.id, player).second)
    emit(RequestEnded{player, asked.leader, cause}, asked.id);
}

void Draft::end_requests_of(const PlayerId& player, RequestEnd cause) {
  for (const PartyId asked : state.parties_asked_by(player))
    end_request(*state.parties.find(asked), player, cause);
}

Decision Draft::finish(Verdict verdict) && {
  boost::container::small_flat_set<PartyId, 4> moved;
  for (const Event& event : decision_.events) {
    if (raises_version(event)) moved.insert(event.party.value());
  }
  for (Event& event : decision_.events) {
    if (!event.party) continue;
    const Party* before = state.parties.find(*event.party);
    event.version =
        before == nullptr ? Version{1} : before->version + (moved.contains(before->id) ? 1 : 0);
  }
  decision_.refusal = verdict;
  return std::move(decision_);
}

}  // namespace partylog
