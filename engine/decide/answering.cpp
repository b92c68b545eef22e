#include "engine/decide/commands.hpp"
#include "engine/decide/joining.hpp"
#include "engine/decide/steps.hpp"
#include "projections/state/target.hpp"

namespace partylog {
namespace {

/// The newest of `invites` that `fits`; null if none does.
const PendingInvite* newest(Invites invites, auto fits) {
  const auto found = std::find_if(invites.rbegin(), invites.rend(),
                                  [&](const PendingInvite* invite) { return fits(*invite); });
  return found == invites.rend() ? nullptr : *found;
}

Verdict withdraw(Draft& draft, const PendingInvite* invite, InviteEnd cause) {
  if (invite == nullptr) return refuse(Reason::no_invite);
  const PartyRecord* party = draft.state.destination(*invite);
  if (auto refusal = draft.check_version(party)) return refusal;
  if (auto refusal = draft.check_phase(party, Phase::unfrozen)) return refusal;
  draft.end_invite(*invite, cause);
  if (cause == InviteEnd::declined)
    start_cooldown(draft, {.player = invite->from, .target = invite->to});
  return accepted;
}

}  // namespace

Verdict decide(Draft& draft, const Accept& command) {
  const PendingInvite* invite = invite_to_accept(draft.state, draft.rules, draft.actor, command);
  if (invite == nullptr) return refuse(Reason::no_invite);
  const PartyRecord* party = draft.state.destination(*invite);
  if (auto refusal = draft.check_version(party)) return refusal;
  const Joining joining{draft,
                        {WayIn::invite, draft.actor, party, invite->from, invite->with_party}};
  if (auto refusal = joining.check()) return refusal;
  draft.end_invite(*invite, InviteEnd::accepted);
  joining.join();
  return accepted;
}

Verdict decide(Draft& draft, const Decline& command) {
  return withdraw(draft, invite_meant(draft.state, draft.actor, command), InviteEnd::declined);
}

Verdict decide(Draft& draft, const Revoke& command) {
  const auto fits = [&](const PendingInvite& invite) {
    return (!command.invite || command.invite == invite.id) &&
           (!command.target || command.target == invite.to);
  };
  const bool leads = draft.party != nullptr && draft.party->leader == draft.actor;
  const PendingInvite* own = newest(draft.self.sent, fits);
  const PendingInvite* partys = leads ? newest(draft.party->invites, fits) : nullptr;
  const bool own_is_newest = own != nullptr && (partys == nullptr || own->id > partys->id);
  return withdraw(draft, own_is_newest ? own : partys, InviteEnd::revoked);
}

}  // namespace partylog
