#include <partylog/log/limits.hpp>

#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {
namespace {

/// Whether the actor, who is returning, finds that their leader has been offline for too long.
bool takes_the_lead(const Draft& draft) {
  const PartyRecord* party = draft.party;
  if (party == nullptr || party->leader == draft.actor || party->first_online() != nullptr)
    return false;
  const Deadline hand_over_at = draft.state.player(party->leader).absence->hand_over_at;
  return hand_over_at && *hand_over_at <= draft.now;
}

}  // namespace

Verdict decide(Draft& draft, const Connect& command) {
  if (auto refusal = draft.check_preconditions(Role::anyone)) return refusal;
  const Player& self = draft.self;
  if (self.sessions.size() == limits::sessions_per_player && !self.sessions.has(command.session)) {
    draft.emit(Disconnected{draft.actor, self.sessions.front()});
  }
  draft.emit(Connected{draft.actor, command.session, command.name});
  if (!self.absence) return accepted;
  draft.emit(Returned{draft.actor}, id_of(draft.party));
  if (takes_the_lead(draft)) draft.emit(Promoted{draft.actor, Succession::absent}, draft.party->id);
  if (draft.party != nullptr && draft.party->member(draft.actor)->ready)
    confirm_ready_check(draft, *draft.party);
  return accepted;
}

Verdict decide(Draft& draft, const Disconnect& command) {
  if (auto refusal = draft.check_preconditions(Role::anyone)) return refusal;
  const Sessions& open = draft.self.sessions;
  if (command.all) {
    for (const std::string& session : open.all()) draft.emit(Disconnected{draft.actor, session});
  } else if (open.has(command.session)) {
    draft.emit(Disconnected{draft.actor, command.session});
  }
  const bool closes_the_last = !open.empty() && draft.events().size() == open.size();
  if (!closes_the_last || !draft.rules.require_connection) return accepted;

  if (draft.self.is_playing()) {
    draft.emit(WentOffline{draft.actor}, id_of(draft.party));
  } else if (draft.rules.offline_grace == Duration::zero()) {
    remove_offline_player(draft, draft.self, Departure::disconnected);
  } else {
    draft.emit(WentOffline{draft.actor, after(draft.now, draft.rules.offline_grace),
                           after(draft.now, draft.rules.abandon_after),
                           after(draft.now, draft.rules.leader_timeout)},
               id_of(draft.party));
  }
  return accepted;
}

Verdict decide(Draft& draft, const Heartbeat& /*command*/) {
  return draft.party == nullptr ? refuse(Reason::not_in_party) : accepted;
}

Verdict decide(Draft& draft, const Resume& /*command*/) {
  const Rules& rules = draft.rules;
  const Duration grace = std::max(rules.offline_grace, rules.reconnect_grace);
  const Duration hand_over = std::max(rules.leader_timeout, rules.reconnect_grace);
  draft.emit(rules.require_connection
                 ? Resumed{true, after(draft.now, grace), after(draft.now, rules.abandon_after),
                           after(draft.now, hand_over)}
                 : Resumed{});
  return accepted;
}

}  // namespace partylog
