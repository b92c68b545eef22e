#include <boost/describe/operators.hpp>

#include "engine/decide/commands.hpp"
#include "engine/decide/queue_terms.hpp"
#include "engine/decide/steps.hpp"
#include "projections/state/target.hpp"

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

/// Null for a log without queues, and for a name that is none of its queues.
const QueueRules* queue_in(const Draft& draft, const std::shared_ptr<const Settings>& settings) {
  return settings ? queue_named(draft.rules, settings->queue) : nullptr;
}

Verdict check_queue(const Draft& draft, const std::shared_ptr<const Settings>& settings,
                    std::size_t players) {
  const QueueRules* queue = queue_in(draft, settings);
  if (queue != nullptr)
    return takes_party_of(*queue, players) ? accepted : refuse(Reason::party_size);
  const bool needs_one = !draft.rules.queues.empty() || (settings && !settings->queue.empty());
  return needs_one ? refuse(Reason::no_queue) : accepted;
}

Verdict check_pings(Draft& draft, const QueueRules& queue, const std::vector<Member>& members) {
  if (!queue.max_ping) return accepted;
  std::vector<const Properties*> properties;
  properties.reserve(members.size());
  for (const Member& member : members) properties.push_back(member.properties.get());
  const std::vector<Ping> pings = pings_of(properties);
  const int ping = draft.ask(&RecordedFacts::ping, &Oracle::ping,
                             pings.empty() ? -1 : pings.front().milliseconds);
  return ping < 0 || ping > allowance_after(never, queue).ping ? refuse(Reason::no_region)
                                                               : accepted;
}

Verdict check_profiles(Draft& draft, const QueueRules& queue, const std::vector<Member>& members) {
  std::vector<PlayerId> players;
  players.reserve(members.size());
  for (const Member& member : members) players.push_back(member.id);
  const std::vector<Profile>* profiles = draft.ask_for_profiles(players);
  if (profiles == nullptr) return refuse(Reason::no_profile);
  const auto is_enough = [&](const Profile& profile) { return suffices(&profile, queue); };
  if (!std::ranges::all_of(*profiles, is_enough) ||
      (profiles->size() < players.size() && !suffices(nullptr, queue)))
    return refuse(Reason::no_profile);
  for (const std::string& key : queue.same) {
    const auto differs = [&](const Profile& profile) {
      return profile.attributes.at(key) != profiles->front().attributes.at(key);
    };
    if (std::ranges::any_of(*profiles, differs)) return refuse(Reason::attributes_differ);
  }
  return accepted;
}

/// Whether any match of the queue could hold `members`.
Verdict check_players(Draft& draft, const QueueRules* queue, const std::vector<Member>& members) {
  if (queue == nullptr) return accepted;
  if (auto refusal = check_pings(draft, *queue, members)) return refusal;
  return check_profiles(draft, *queue, members);
}

/// Whether the members got ready under other settings than these. None stand for the defaults.
bool differ_from_agreed(const Draft& draft, const std::shared_ptr<const Settings>& settings) {
  using boost::describe::operators::operator!=;
  if (!draft.rules.require_ready || !settings) return false;
  const auto& agreed = draft.party->settings;
  return agreed ? *settings != *agreed : *settings != Settings{} && draft.since_format(3);
}

Verdict queue_party(Draft& draft, const std::shared_ptr<const Settings>& settings,
                    std::optional<Duration> ttl, bool is_rematch) {
  const std::vector<Member>& members = draft.party->members;
  const QueueRules* queue = queue_in(draft, settings);
  if (draft.party->state == PartyState::playing) return refuse(Reason::in_match);
  if (!draft.rules.queue_enabled) return refuse(Reason::party_enqueue_disabled);
  if (auto refusal = check_queue(draft, settings, members.size())) return refusal;
  if (queue == nullptr && settings && settings->max_count &&
      std::ssize(members) > *settings->max_count) {
    return refuse(Reason::party_exceeds_mode_capacity);
  }
  const bool all_set = std::ranges::all_of(members, [&](const Member& member) {
    return member.online && (member.ready || !draft.rules.require_ready);
  });
  if (!all_set || (!is_rematch && differ_from_agreed(draft, settings)))
    return refuse(Reason::not_ready);
  if (auto refusal = check_players(draft, queue, members)) return refusal;
  enqueue(draft, {.settings = settings}, members, ttl);
  return accepted;
}

}  // namespace

void end_entry(Draft& draft, EntryId id, QueueEnd cause, std::vector<PlayerId> by) {
  const Entry& entry = *draft.state.entries.find(id);
  if (!entry.confirm_by) by.clear();
  draft.emit(QueueEnded{id, players_of(entry), cause, std::move(by)}, entry.party);
}

void return_to_idle(Draft& draft, const Party& party, QueueEnd cause, std::vector<PlayerId> by) {
  if (party.entry) end_entry(draft, *party.entry, cause, std::move(by));
  if (party.state == PartyState::matched) draft.emit(Released{}, party.id);
}

Verdict decide(Draft& draft, const SetSettings& command) {
  if (auto refusal = draft.check_preconditions(Role::leader, Phase::idle)) return refusal;
  draft.emit(SettingsChanged{std::make_shared<Settings>(command.settings)}, draft.party->id);
  return accepted;
}

Verdict decide(Draft& draft, const Queue& command) {
  if (auto refusal = draft.check_preconditions(Role::leader, Phase::idle)) return refusal;
  return queue_party(draft, settings_meant(draft.request.command, draft.party), command.ttl, false);
}

Verdict decide(Draft& draft, const Rematch& command) {
  if (auto refusal = draft.check_preconditions(Role::leader)) return refusal;
  if (draft.party->state == PartyState::queued) return refuse(Reason::party_busy);
  if (draft.party->last_match != command.match) return refuse(Reason::stale_version);
  return queue_party(draft, settings_meant(draft.request.command, draft.party), command.ttl, true);
}

Verdict decide(Draft& draft, const CancelQueue& /*command*/) {
  if (auto refusal = draft.check_preconditions(Role::leader)) return refusal;
  if (!draft.party->is_busy()) return refuse(Reason::party_busy);
  return_to_idle(draft, *draft.party, QueueEnd::cancelled);
  return accepted;
}

Verdict decide(Draft& draft, const QueueSolo& command) {
  if (auto refusal = draft.check_preconditions(Role::anyone)) return refusal;
  if (draft.self.is_playing()) return refuse(Reason::in_match);
  if (draft.party != nullptr) return refuse(Reason::party_member_must_leave);
  if (draft.self.is_queued()) return refuse(Reason::ticket_already_active);
  Queued queued{.settings = shared(command.settings), .properties = shared(command.properties)};
  const std::vector<Member> alone{{.id = draft.actor, .properties = queued.properties}};
  if (auto refusal = check_queue(draft, queued.settings, 1)) return refusal;
  if (auto refusal = check_players(draft, queue_in(draft, queued.settings), alone)) return refusal;
  enqueue(draft, std::move(queued), alone, command.ttl);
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
