// A match of a queue, from when it is offered to its end.

#include "engine/decide/commands.hpp"
#include "engine/decide/queue_terms.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {
namespace {

/// The seats of one entry lie together.
std::vector<EntryId> entries_of(const LiveMatch& match) {
  std::vector<EntryId> entries;
  for (const Seat& seat : match.seats) {
    if (entries.empty() || entries.back() != seat.entry) entries.push_back(seat.entry);
  }
  return entries;
}

/// Null unless the actor has a match, and it is the one with any `id` that they gave.
const LiveMatch* own_match(const Draft& draft, const std::string& id) {
  const LiveMatch* match = draft.state.match_of(draft.self);
  return match != nullptr && (id.empty() || id == match->id) ? match : nullptr;
}

const LiveMatch* playing_match(const Draft& draft, const std::string& id) {
  const LiveMatch* match = draft.state.matches.find(id);
  return match != nullptr && match->state == MatchState::playing ? match : nullptr;
}

void give_up_seat(Draft& draft, const Player& player, HandoffEnd cause) {
  draft.emit(HandoffEnded{player.ticket->id, player.id, cause});
  if (!player.absence) return;
  const Rules& rules = draft.rules;
  draft.emit(GraceChanged{player.id, after(draft.now, rules.offline_grace),
                          after(draft.now, rules.abandon_after),
                          after(draft.now, rules.leader_timeout)});
}

/// Lets the entries of a match that is called off wait on, unless the draft has ended them.
void return_entries(Draft& draft, const LiveMatch& match) {
  for (const EntryId id : entries_of(match)) {
    const auto ends_it = [&](const Event& event) {
      return is_any<QueueEnded>(event) && event.as<QueueEnded>()->entry == id;
    };
    const Entry& entry = *draft.state.entries.find(id);
    if (std::ranges::none_of(draft.events(), ends_it))
      draft.emit(EntryReturned{id, players_of(entry), match.id}, entry.party);
  }
}

void settle_playing(Draft& draft, PartyId id, const std::set<PlayerId>& finished) {
  if (draft.has_emitted<Disbanded>(id)) return;
  const auto plays = [&](const PlayerId& player) {
    return draft.state.player(player).is_playing() && !finished.contains(player);
  };
  const PartyRecord* party = draft.state.parties.find(id);
  std::ptrdiff_t playing =
      party != nullptr ? std::ranges::count_if(party->members, plays, &Member::id) : 0;
  for (const Event& event : draft.events()) {
    if (event.party != id) continue;
    if (const PlayerId* player = arrival_by(event); player != nullptr && plays(*player)) ++playing;
    if (const auto removal = removal_by(event); removal && plays(*removal->player)) --playing;
  }
  const bool was_playing = party != nullptr && party->state == PartyState::playing;
  if (playing > 0 && !was_playing) draft.emit(PartyPlaying{}, id);
  if (playing == 0 && was_playing) draft.emit(Released{}, id);
}

}  // namespace

void end_unconfirmed(Draft& draft, const LiveMatch& match) {
  std::map<EntryId, std::vector<PlayerId>> silent;
  for (const Seat& seat : match.seats) {
    if (!seat.confirmed) silent[seat.entry].push_back(seat.player);
  }
  for (auto& [entry, players] : silent)
    end_entry(draft, entry, QueueEnd::unconfirmed, std::move(players));
}

void leave_match(Draft& draft, const Player& player) {
  const LiveMatch& match = *draft.state.match_of(player);
  draft.emit(MatchLeft{match.id, player.id});
  give_up_seat(draft, player, HandoffEnd::left);
  if (match.seats.size() == 1) draft.emit(MatchEnded{match.id, MatchEnd::abandoned});
}

void end_match(Draft& draft, const LiveMatch& match, MatchEnd cause, const TextMap& data) {
  draft.emit(MatchEnded{match.id, cause, data});
  if (match.state == MatchState::accepting) {
    return_entries(draft, match);
    return;
  }
  for (const Seat& seat : match.seats)
    give_up_seat(draft, draft.state.player(seat.player), HandoffEnd::match_ended);
}

void settle_matches(Draft& draft) {
  const State& state = draft.state;
  if (state.matches.size() == 0) return;
  const LiveMatch* called_off = nullptr;
  std::set<PlayerId> finished;
  std::set<PartyId> parties;
  for (const Event& event : draft.events()) {
    if (const auto* ended = event.as<QueueEnded>()) {
      // No command ends the entries of two matches.
      if (const Entry& entry = *state.entries.find(ended->entry); entry.confirm_by)
        called_off = state.matches.find(entry.match);
    }
    const auto* ended = event.as<HandoffEnded>();
    if (const Player* player = ended != nullptr ? &state.player(ended->player) : nullptr;
        player != nullptr && player->is_playing()) {
      finished.insert(player->id);
      if (player->party != nullptr) parties.insert(player->party->id);
    }
    const auto removal = removal_by(event);
    const PlayerId* mover = removal ? removal->player : arrival_by(event);
    if (mover != nullptr && state.player(*mover).is_playing()) parties.insert(event.party.value());
  }
  if (called_off != nullptr) end_match(draft, *called_off, MatchEnd::called_off);
  for (const PartyId id : parties) settle_playing(draft, id, finished);
}

Verdict decide(Draft& draft, const ConfirmMatch& command) {
  if (auto refusal = draft.check_preconditions(Role::anyone)) return refusal;
  const LiveMatch* match = own_match(draft, command.match);
  if (match == nullptr) return refuse(Reason::no_match);
  if (match->state == MatchState::playing || seat_of(*match, draft.actor)->confirmed)
    return accepted;
  draft.emit(MatchConfirmed{match->id, draft.actor});
  if (std::ranges::count(match->seats, false, &Seat::confirmed) > 1) return accepted;
  // The queue may have been removed since.
  const QueueRules* queue = queue_named(draft.rules, match->queue);
  const Deadline ends_at =
      after(draft.now, queue != nullptr ? queue->match_ttl : QueueRules{}.match_ttl);
  draft.emit(MatchStarted{match->id, ends_at});
  hand_off(draft, entries_of(*match),
           {.match = match->id, .expires_at = ends_at, .queue = match->queue});
  return accepted;
}

Verdict decide(Draft& draft, const DeclineMatch& command) {
  if (auto refusal = draft.check_preconditions(Role::anyone)) return refusal;
  if (own_match(draft, command.match) == nullptr) return refuse(Reason::no_match);
  if (draft.self.is_playing()) return refuse(Reason::in_match);
  end_entry(draft, draft.self.ticket->entry, QueueEnd::declined, {draft.actor});
  return accepted;
}

Verdict decide(Draft& draft, const LeaveMatch& command) {
  if (!draft.self.is_playing()) return decide(draft, DeclineMatch{command.match});
  if (auto refusal = draft.check_preconditions(Role::anyone)) return refusal;
  if (own_match(draft, command.match) == nullptr) return refuse(Reason::no_match);
  leave_match(draft, draft.self);
  return accepted;
}

Verdict decide(Draft& draft, const SetMatch& command) {
  const LiveMatch* match = playing_match(draft, command.match);
  if (match == nullptr) return refuse(Reason::no_match);
  if (auto refusal = check_room(match->data, command.data)) return refusal;
  draft.emit(MatchDataChanged{match->id, command.data});
  return accepted;
}

Verdict decide(Draft& draft, const Backfill& command) {
  const LiveMatch* match = playing_match(draft, command.match);
  if (match == nullptr) return refuse(Reason::no_match);
  const QueueRules* queue = queue_named(draft.rules, match->queue);
  if (queue == nullptr) return refuse(Reason::no_queue);
  if (!match->backfilling &&
      std::ssize(match->seats) < std::ptrdiff_t{match->teams} * queue->team_size)
    draft.emit(BackfillOpened{match->id});
  return accepted;
}

Verdict decide(Draft& draft, const EndMatch& command) {
  const LiveMatch* match = playing_match(draft, command.match);
  if (match == nullptr) return refuse(Reason::no_match);
  end_match(draft, *match, MatchEnd::ended, command.data);
  return accepted;
}

}  // namespace partylog
