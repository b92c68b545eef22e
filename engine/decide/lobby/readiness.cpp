#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {
namespace {

/// Whether a ready check has its answer from `member`. One who is offline cannot play yet.
bool has_confirmed(const Draft& draft, const Member& member) {
  return member.ready && (member.online || !draft.since_format(3));
}

}  // namespace

Verdict decide(Draft& draft, const SetReady& command) {
  if (auto refusal = draft.check_preconditions(Role::member)) return refusal;
  const Party& party = *draft.party;
  if (party.state == PartyState::queued) return refuse(Reason::party_busy);
  draft.emit(ReadinessChanged{draft.actor, command.ready, shared(command.properties)}, party.id);
  command.ready ? confirm_ready_check(draft, party)
                : end_ready_check(draft, party, ReadyCheckEnd::declined);
  return accepted;
}

Verdict decide(Draft& draft, const StartReadyCheck& command) {
  constexpr std::chrono::seconds usual_ttl{30};
  if (auto refusal = draft.check_preconditions(Role::leader, Phase::idle)) return refusal;
  const Party& party = *draft.party;
  if (party.state == PartyState::playing) return refuse(Reason::in_match);
  if (party.ready_check_ends_at) return refuse(Reason::party_busy);
  draft.emit(ReadyCheckStarted{draft.actor, after(draft.now, command.ttl.value_or(usual_ttl))},
             party.id);
  if (party.members.size() == 1) draft.emit(ReadyCheckEnded{ReadyCheckEnd::passed}, party.id);
  return accepted;
}

void confirm_ready_check(Draft& draft, const Party& party) {
  const auto is_ready = [&](const Member& member) {
    return has_confirmed(draft, member) || member.id == draft.actor;
  };
  if (party.ready_check_ends_at && std::ranges::all_of(party.members, is_ready))
    end_ready_check(draft, party, ReadyCheckEnd::passed);
}

void end_ready_check(Draft& draft, const Party& party, ReadyCheckEnd cause) {
  if (!party.ready_check_ends_at) return;
  const bool is_answer = cause == ReadyCheckEnd::passed || cause == ReadyCheckEnd::declined;
  ReadyCheckEnded ended{cause};
  for (const Member& member : party.members) {
    const bool is_ready = is_answer && member.id == draft.actor ? cause == ReadyCheckEnd::passed
                                                                : has_confirmed(draft, member);
    if (!is_ready) ended.waiting_for.push_back(member.id);
  }
  draft.emit(std::move(ended), party.id);
}

void cancel_outdated_ready_checks(Draft& draft) {
  // By index, since cancelling adds events.
  const std::size_t count = draft.events().size();
  for (std::size_t index = 0; index < count; ++index) {
    const Event& event = draft.events()[index];
    if (!event.party || (!clears_readiness(event) && event.as<Queued>() == nullptr)) continue;
    const Party* party = draft.state.parties.find(*event.party);
    if (party != nullptr && party->ready_check_ends_at &&
        !draft.has_emitted<ReadyCheckEnded>(party->id))
      end_ready_check(draft, *party, ReadyCheckEnd::cancelled);
  }
}

}  // namespace partylog
