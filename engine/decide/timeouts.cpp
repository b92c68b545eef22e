#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {
namespace {

void time_out(Draft& draft, const Entry& entry) {
  entry.confirm_by ? end_unconfirmed(draft, *draft.state.matches.find(entry.match))
                   : end_entry(draft, entry.id, QueueEnd::expired);
}

void time_out(Draft& draft, const Ticket& ticket) {
  ticket.queue.empty()
      ? draft.emit(HandoffEnded{ticket.id, ticket.player, HandoffEnd::expired})
      : end_match(draft, *draft.state.matches.find(ticket.match), MatchEnd::expired);
}

}  // namespace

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
    case TimerKind::entry: time_out(draft, *state.entries.find(EntryId{id})); break;
    case TimerKind::handoff: time_out(draft, *state.tickets.find(TicketId{id})); break;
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
    case TimerKind::suspension:
      draft.emit(Unsuspended{command.player.value_or(PlayerId{}), SuspensionEnd::expired});
      break;
  }
  return accepted;
}

}  // namespace partylog
