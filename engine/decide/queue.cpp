#include <boost/describe/operators.hpp>

#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"

namespace partylog {
namespace {

/// Emits `queued` with a ticket for each of `players`.
void enqueue(Draft& draft, Queued queued, const std::vector<Member>& players,
             std::optional<Duration> ttl) {
  queued.entry = draft.state.last.entry + 1;
  queued.expires_at = after(draft.now, ttl.value_or(draft.rules.ticket_ttl));
  TicketId ticket = draft.state.last.ticket;
  for (const Member& player : players) {
    if (const Ticket* handoff = draft.state.player(player.id).ticket) {
      draft.emit(HandoffEnded{handoff->id, player.id, HandoffEnd::requeued});
    }
    ticket = ticket + 1;
    queued.tickets.push_back({ticket, player.id});
  }
  draft.emit(std::move(queued), id_of(draft.party));
}

/// Whether the members got ready under other settings than these. None stand for the defaults.
bool differ_from_agreed(const Draft& draft, const std::shared_ptr<const Settings>& settings) {
  using boost::describe::operators::operator!=;
  if (!draft.rules.require_ready || !settings) return false;
  const auto& agreed = draft.party->settings;
  return agreed ? *settings != *agreed : *settings != Settings{} && draft.since_format(3);
}

Verdict queue_party(Draft& draft, const std::shared_ptr<const Settings>& settings,
                    std::optional<Duration> ttl) {
  const std::vector<Member>& members = draft.party->members;
  if (!draft.rules.queue_enabled) return refuse(Reason::party_enqueue_disabled);
  if (settings && settings->max_count && std::ssize(members) > *settings->max_count) {
    return refuse(Reason::party_exceeds_mode_capacity);
  }
  const bool all_set = std::ranges::all_of(members, [&](const Member& member) {
    return member.online && (member.ready || !draft.rules.require_ready);
  });
  if (!all_set || differ_from_agreed(draft, settings)) return refuse(Reason::not_ready);
  enqueue(draft, {.settings = settings}, members, ttl);
  return accepted;
}

}  // namespace

void end_entry(Draft& draft, EntryId id, QueueEnd cause) {
  const Entry& entry = *draft.state.entries.find(id);
  QueueEnded ended{.entry = id, .cause = cause};
  for (const TicketHolder& holder : entry.tickets) ended.players.push_back(holder.player);
  draft.emit(std::move(ended), entry.party);
}

void return_to_idle(Draft& draft, const Party& party, QueueEnd cause) {
  if (party.entry) end_entry(draft, *party.entry, cause);
  if (party.state == PartyState::matched) draft.emit(Released{}, party.id);
}

Verdict decide(Draft& draft, const SetSettings& command) {
  if (auto refusal = draft.check_preconditions(Role::leader, Phase::idle)) return refusal;
  draft.emit(SettingsChanged{std::make_shared<Settings>(command.settings)}, draft.party->id);
  return accepted;
}

Verdict decide(Draft& draft, const Queue& command) {
  if (auto refusal = draft.check_preconditions(Role::leader, Phase::idle)) return refusal;
  return queue_party(draft, command.settings ? shared(command.settings) : draft.party->settings,
                     command.ttl);
}

Verdict decide(Draft& draft, const Rematch& command) {
  if (auto refusal = draft.check_preconditions(Role::leader)) return refusal;
  if (draft.party->state == PartyState::queued) return refuse(Reason::party_busy);
  if (draft.party->last_match != command.match) return refuse(Reason::stale_version);
  return queue_party(draft, draft.party->settings, command.ttl);
}

Verdict decide(Draft& draft, const CancelQueue& /*command*/) {
  if (auto refusal = draft.check_preconditions(Role::leader)) return refusal;
  if (draft.party->state == PartyState::idle) return refuse(Reason::party_busy);
  return_to_idle(draft, *draft.party, QueueEnd::cancelled);
  return accepted;
}

Verdict decide(Draft& draft, const QueueSolo& command) {
  if (auto refusal = draft.check_preconditions(Role::anyone)) return refusal;
  if (draft.party != nullptr) return refuse(Reason::party_member_must_leave);
  if (draft.self.is_queued()) return refuse(Reason::ticket_already_active);
  enqueue(draft, {.settings = shared(command.settings), .properties = shared(command.properties)},
          {{.id = draft.actor}}, command.ttl);
  return accepted;
}

Verdict decide(Draft& draft, const CancelTicket& command) {
  if (auto refusal = draft.check_preconditions(Role::anyone)) return refusal;
  if (!draft.self.is_queued() || draft.self.ticket->id != command.ticket)
    return refuse(Reason::no_ticket);
  if (draft.party != nullptr) return refuse(Reason::party_ticket_requires_leader_cancel);
  end_entry(draft, draft.self.ticket->entry, QueueEnd::cancelled);
  return accepted;
}

}  // namespace partylog
