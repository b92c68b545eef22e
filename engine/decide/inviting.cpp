#include "engine/decide/commands.hpp"
#include "engine/decide/joining.hpp"
#include "engine/decide/steps.hpp"
#include "projections/state/target.hpp"

namespace partylog {
namespace {

/// The pending invite that inviting `target` again would repeat; null if there is none.
const PendingInvite* earlier_invite(const Draft& draft, const PlayerId& target) {
  const bool follows_inviter = draft.rules.forms_on == FormsOn::accept;
  if (!follows_inviter && draft.party == nullptr) return nullptr;
  const InviteList& invites = follows_inviter ? draft.self.sent : draft.party->invites;
  const auto* const found = std::ranges::find(invites, target, &PendingInvite::to);
  return found == invites.end() ? nullptr : *found;
}

/// What differs between an invite and a suggestion when their target is checked.
struct Approach {
  bool is_duplicate;
  /// The player whose attitude to the target counts.
  const PlayerId& attitude_of;
  /// How many other invites, or suggestions, the actor has pending.
  std::ptrdiff_t pending;
  bool with_party = false;
};

/// Whether `player` leads a party that has banned the actor.
bool has_banned_actor(const Draft& draft, const Player& player) {
  return player.party != nullptr && player.party->leader == player.id &&
         player.party->has_banned(draft.actor) && draft.since_format(3);
}

Verdict check_target(Draft& draft, const PlayerId& target, const Approach& approach) {
  const Rules& rules = draft.rules;
  const Player& player = draft.state.player(target);
  const PartyRecord* party = draft.party;
  if (target == draft.actor) return refuse(Reason::self);
  if (auto refusal = check_admissible(party, target)) return refusal;
  if (has_banned_actor(draft, player)) return refuse(Reason::banned);
  if (!rules.invite_offline && !draft.is_online(player)) return refuse(Reason::no_target);
  if (!rules.invite_partied && !approach.with_party && player.party != nullptr &&
      player.party != party) {
    return refuse(Reason::already_in_party);
  }
  if (approach.is_duplicate) return refuse(Reason::already_invited);
  if (party != nullptr && is_full_for(draft, *party, target)) {
    return refuse(Reason::party_full);
  }
  if (party != nullptr && player.party == party) return refuse(Reason::already_member);
  if (auto refusal = check_cooldown(draft, {.player = draft.actor, .target = target}))
    return refusal;
  if (draft.ask(&RecordedFacts::veto, &Oracle::veto, draft.actor, target))
    return refuse(Reason::vetoed);
  if (rules.friends_only &&
      !draft.ask(&RecordedFacts::friends, &Oracle::friends, draft.actor, target)) {
    return refuse(Reason::not_friends);
  }
  if (rules.min_attitude != Attitude::hostile &&
      draft.ask(&RecordedFacts::attitude, &Oracle::attitude, approach.attitude_of, target) <
          rules.min_attitude) {
    return refuse(Reason::attitude);
  }
  return approach.pending >= rules.max_invites ? refuse(Reason::too_many_invites) : accepted;
}

void repeat(Draft& draft, const PendingInvite& invite, bool with_party) {
  const Deadline expires_at = after(draft.now, draft.rules.invite_ttl);
  if (draft.rules.repeat_invite == RepeatInvite::resend) {
    draft.emit(Invited{invite.id, invite.from, invite.to, expires_at, true, with_party},
               invite.party);
  } else {
    draft.emit(InviteRenewed{invite.id, invite.from, invite.to, expires_at, with_party},
               invite.party);
  }
}

void send(Draft& draft, const Invite& command) {
  std::optional<PartyId> owner;
  if (draft.rules.forms_on != FormsOn::accept) {
    owner = draft.party != nullptr
                ? draft.party->id
                : create_party(draft, {.player = draft.actor, .provisional = true});
  }
  draft.emit(Invited{draft.state.last.invite + 1, draft.actor, command.target,
                     after(draft.now, draft.rules.invite_ttl), false, command.with_party},
             owner);
}

}  // namespace

Verdict decide(Draft& draft, const Invite& command) {
  const Rules& rules = draft.rules;
  if (!may_invite(draft.state, draft.rules, draft.actor)) return refuse(Reason::not_leader);
  const Role role = rules.forms_on == FormsOn::create ? Role::member : Role::anyone;
  if (auto refusal = draft.check_preconditions(role, Phase::idle)) return refusal;
  if (rules.forms_on == FormsOn::invite && draft.self.is_queued_alone()) {
    return refuse(Reason::ticket_already_active);
  }
  const PendingInvite* earlier = earlier_invite(draft, command.target);
  const Approach approach{
      .is_duplicate = earlier != nullptr && rules.repeat_invite == RepeatInvite::refuse,
      .attitude_of = draft.actor,
      .pending = earlier != nullptr ? 0 : std::ssize(draft.self.sent),
      .with_party = command.with_party};
  if (auto refusal = check_target(draft, command.target, approach)) return refusal;

  earlier != nullptr ? repeat(draft, *earlier, command.with_party) : send(draft, command);
  if (draft.party == nullptr) return accepted;
  if (const Suggestion* suggestion = draft.party->suggestion_of(command.target)) {
    draft.emit(SuggestionEnded{command.target, suggestion->by, SuggestionEnd::approved},
               draft.party->id);
  }
  return accepted;
}

Verdict decide(Draft& draft, const Suggest& command) {
  if (auto refusal = draft.check_preconditions(Role::member, Phase::idle)) return refusal;
  if (may_invite(draft.state, draft.rules, draft.actor)) return refuse(Reason::not_allowed);
  const PartyRecord& party = *draft.party;
  const bool is_invited = std::ranges::any_of(
      draft.state.player(command.target).received,
      [&](const PendingInvite* invite) { return draft.state.destination(*invite) == &party; });
  const Approach approach{
      .is_duplicate = is_invited || party.suggestion_of(command.target) != nullptr,
      .attitude_of = draft.is_online(draft.state.player(party.leader)) ? party.leader : draft.actor,
      .pending = std::ranges::count(party.suggested, draft.actor, &Suggestion::by)};
  if (auto refusal = check_target(draft, command.target, approach)) return refusal;
  draft.emit(Suggested{command.target, draft.actor}, party.id);
  return accepted;
}

Verdict decide(Draft& draft, const Dismiss& command) {
  if (auto refusal = draft.check_preconditions(Role::leader)) return refusal;
  const Suggestion* suggestion = draft.party->suggestion_of(command.target);
  if (suggestion == nullptr) return refuse(Reason::no_suggestion);
  draft.emit(SuggestionEnded{command.target, suggestion->by, SuggestionEnd::dismissed},
             draft.party->id);
  return accepted;
}

}  // namespace partylog
