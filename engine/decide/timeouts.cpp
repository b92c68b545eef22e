#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {

Verdict decide(Draft& draft, const Timeout& command) {
  const State& state = draft.state;
  const std::int64_t id = command.id.value_or(0);
  const Player& player = state.player(command.player.value_or(PlayerId{}));
  if (!state.has_subject(command)) return accepted;

  switch (command.timer) {
    case TimerKind::invite:
      draft.end_invite(*state.invites.find(InviteId{id}), InviteEnd::expired);
      break;
    case TimerKind::code:
      draft.emit(CodeEnded{CodeId{id}, CodeEnd::expired}, state.codes.find(CodeId{id})->party);
      break;
    case TimerKind::entry: end_entry(draft, EntryId{id}, QueueEnd::expired); break;
    case TimerKind::handoff:
      draft.emit(HandoffEnded{TicketId{id}, state.tickets.find(TicketId{id})->player,
                              HandoffEnd::expired});
      break;
    case TimerKind::grace: remove_offline_player(draft, player, Departure::expired); break;
    case TimerKind::heartbeat: depart(draft, *player.party, player.id, Departure::timed_out); break;
    case TimerKind::abandonment: close(draft, *state.parties.find(PartyId{id})); break;
    case TimerKind::request:
      draft.end_request(*state.parties.find(PartyId{id}), player.id, RequestEnd::expired);
      break;
    case TimerKind::ready_check:
      end_ready_check(draft, *state.parties.find(PartyId{id}), ReadyCheckEnd::expired);
      break;
    case TimerKind::lead:
      draft.emit(Promoted{player.party->first_online()->id, Succession::absent}, player.party->id);
      break;
  }
  return accepted;
}

}  // namespace partylog
