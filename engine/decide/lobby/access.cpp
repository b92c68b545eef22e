#include <partylog/log/limits.hpp>

#include "engine/decide/commands.hpp"
#include "engine/decide/joining.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {

Verdict decide(Draft& draft, const Configure& command) {
  if (auto refusal = draft.check_preconditions(Role::leader, Phase::unfrozen)) return refusal;
  Configured configured{.access = command.access, .listed = command.listed};
  if (command.max_size) {
    if (*command.max_size < seats_taken(draft, *draft.party, {}))
      return refuse(Reason::too_many_members);
    configured.max_size = size_limit(command.max_size, draft.rules);
    configured.own_max_size = command.max_size;
  }
  draft.emit(configured, draft.party->id);
  return accepted;
}

Verdict decide(Draft& draft, const Ban& command) {
  if (auto refusal = draft.check_preconditions(Role::leader, Phase::unfrozen)) return refusal;
  const PartyRecord& party = *draft.party;
  const PlayerId& target = command.target;
  if (target == draft.actor) return refuse(Reason::self);
  const bool is_new = !party.has_banned(target);
  if (is_new && party.banned.size() >= limits::bans_per_party) return refuse(Reason::too_many_bans);

  if (party.request_of(target) != nullptr) draft.end_request(party, target, RequestEnd::rejected);
  for (const PendingInvite* invite : draft.state.player(target).received) {
    if (draft.state.destination(*invite) == &party) draft.end_invite(*invite, InviteEnd::revoked);
  }
  if (const Suggestion* suggestion = party.suggestion_of(target))
    draft.emit(SuggestionEnded{target, suggestion->by, SuggestionEnd::dismissed}, party.id);
  if (party.has(target)) depart(draft, party, Kicked{target, draft.actor, true});
  if (is_new) draft.emit(Banned{target, draft.actor}, party.id);
  return accepted;
}

Verdict decide(Draft& draft, const Unban& command) {
  if (auto refusal = draft.check_preconditions(Role::leader, Phase::unfrozen)) return refusal;
  if (command.target == draft.actor) return refuse(Reason::self);
  if (!draft.party->has_banned(command.target)) return refuse(Reason::not_banned);
  draft.emit(Unbanned{command.target, draft.actor}, draft.party->id);
  return accepted;
}

}  // namespace partylog
