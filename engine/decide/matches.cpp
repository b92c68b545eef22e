#include "engine/decide/commands.hpp"
#include "engine/decide/queue_terms.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {
namespace {

/// A token reveals nothing about the other tokens derived from the same seed.
Secret token_for(const Secret& seed, TicketId ticket) {
  constexpr std::size_t token_bytes = 16;
  const Hash hash = sha256({seed, "/", std::to_string(number(ticket))});
  return to_hex(std::span{hash}.first(token_bytes));
}

/// `open` is the match that they would join; null for a new one.
Verdict check_teams(const Draft& draft, const Match& command, const LiveMatch* open,
                    const QueueRules& queue) {
  if (open != nullptr && !open->backfilling) return refuse(Reason::no_match);
  if (std::ssize(command.teams) != (open != nullptr ? open->teams : queue.teams))
    return refuse(Reason::party_size);
  for (int team = 0; const std::vector<EntryId>& entries : command.teams) {
    std::ptrdiff_t players =
        open != nullptr ? std::ranges::count(open->seats, team++, &Seat::team) : 0;
    for (const EntryId id : entries) players += std::ssize(draft.state.entries.find(id)->tickets);
    // A team that gains nobody may be larger than new rules allow.
    if (!entries.empty() && players > queue.team_size) return refuse(Reason::party_size);
  }
  return accepted;
}

std::vector<Seat> seats_for(const Draft& draft, const Match& command) {
  std::vector<Seat> seats;
  for (int team = 0; const std::vector<EntryId>& entries : command.teams) {
    for (const EntryId id : entries) {
      for (const TicketHolder& holder : draft.state.entries.find(id)->tickets)
        seats.push_back({holder.player, team, id});
    }
    ++team;
  }
  return seats;
}

Verdict seat_teams(Draft& draft, const Match& command) {
  const State& state = draft.state;
  const LiveMatch* open = state.matches.find(command.match);
  const std::string name{open != nullptr ? open->queue
                                         : state.entries.find(command.entries.front())->queue()};
  const QueueRules* queue = queue_named(draft.rules, name);
  const auto is_in_it = [&](EntryId id) { return state.entries.find(id)->queue() == name; };
  if (queue == nullptr || !std::ranges::all_of(command.entries, is_in_it))
    return refuse(Reason::no_queue);
  if (auto refusal = check_teams(draft, command, open, *queue)) return refusal;
  if (auto refusal = check_room(open != nullptr ? open->data : nullptr, command.data))
    return refusal;

  std::vector<Seat> seats = seats_for(draft, command);
  const bool asks = open == nullptr && queue->accept_within > Duration::zero();
  const Deadline ends_at = open != nullptr
                               ? open->ends_at
                               : after(draft.now, asks ? queue->accept_within : queue->match_ttl);
  if (open != nullptr) {
    const bool is_full = std::ssize(open->seats) + std::ssize(seats) >=
                         std::ptrdiff_t{open->teams} * queue->team_size;
    draft.emit(MatchFilled{command.match, std::move(seats), is_full});
    if (!command.data.empty()) draft.emit(MatchDataChanged{command.match, command.data});
  } else {
    draft.emit(MatchFormed{command.match, name, command.region,
                           static_cast<int>(command.teams.size()), std::move(seats),
                           asks ? MatchState::accepting : MatchState::playing, ends_at,
                           command.data});
  }
  if (!asks) {
    hand_off(draft, command.entries,
             {.match = command.match, .expires_at = ends_at, .queue = name});
    return accepted;
  }
  for (const EntryId id : command.entries) {
    const Entry& entry = *state.entries.find(id);
    draft.emit(EntryHeld{id, players_of(entry), command.match, ends_at.value()}, entry.party);
  }
  return accepted;
}

}  // namespace

void hand_off(Draft& draft, const std::vector<EntryId>& entries, const Matched& matched) {
  const Secret seed = draft.ask(&RecordedFacts::seed, &Oracle::seed);
  const bool is_of_queue = !matched.queue.empty();
  for (const EntryId id : entries) {
    const Entry& entry = *draft.state.entries.find(id);
    Matched own = matched;
    own.entry = id;
    own.held = matched.held && entry.party;
    if (is_of_queue) own.waited = draft.now - entry.queued_at;
    for (const auto& [ticket, player] : entry.tickets) {
      own.handoffs.push_back({ticket, player, token_for(seed, ticket)});
      if (is_of_queue && draft.state.player(player).absence) draft.emit(GraceChanged{player});
    }
    draft.emit(std::move(own), entry.party);
  }
}

Verdict decide(Draft& draft, const Match& command) {
  const auto all = [&](const auto& holds) {
    return std::ranges::all_of(command.entries,
                               [&](EntryId id) { return holds(draft.state.entries.find(id)); });
  };
  if (!all([](const Entry* entry) { return entry != nullptr && !entry->confirm_by; }))
    return refuse(Reason::no_ticket);
  if (!all([&](const Entry* entry) { return draft.state.can_match(*entry); }))
    return refuse(Reason::not_ready);
  if (!command.teams.empty()) return seat_teams(draft, command);
  if (!all([](const Entry* entry) { return entry->queue().empty(); }))
    return refuse(Reason::no_queue);
  hand_off(draft, command.entries,
           {.match = command.match,
            .expires_at = after(draft.now, draft.rules.handoff_ttl),
            .held = draft.rules.hold_after_match,
            .data = command.data});
  return accepted;
}

Verdict decide(Draft& draft, const FailQueue& command) {
  if (draft.state.entries.find(command.entry) == nullptr) return refuse(Reason::no_ticket);
  end_entry(draft, command.entry, QueueEnd::failed);
  return accepted;
}

Verdict decide(Draft& draft, const AcceptMatch& command) {
  if (auto refusal = draft.check_preconditions(Role::anyone)) return refusal;
  const Ticket* ticket = draft.self.ticket;
  if (ticket == nullptr || ticket->state != TicketState::matched ||
      ticket->token != command.token) {
    return refuse(Reason::no_handoff);
  }
  // A player may have to rejoin, so their token goes on working.
  draft.self.is_playing() ? draft.emit(MatchEntered{ticket->match, draft.actor})
                          : draft.emit(HandoffEnded{ticket->id, draft.actor, HandoffEnd::accepted});
  return accepted;
}

}  // namespace partylog
