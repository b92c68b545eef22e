#include "engine/decide/decide.hpp"

#include "engine/decide/commands.hpp"
#include "engine/decide/steps.hpp"
#include "engine/join_code.hpp"
#include "log/describe/commands.hpp"

namespace partylog {
namespace {

Verdict check_client(Draft& draft) {
  // A refused disconnect would leave a player who is gone holding a seat.
  if (!draft.request.client || std::holds_alternative<Disconnect>(draft.request.command))
    return accepted;
  const Duration wait = draft.ask(&RecordedFacts::throttled, &Oracle::throttled);
  if (wait > Duration::zero()) return Refusal{Reason::rate_limited, wait};
  return draft.ask(&RecordedFacts::forbidden, &Oracle::forbidden) ? refuse(Reason::forbidden)
                                                                  : accepted;
}

Verdict check_suspension(const Draft& draft) {
  // Whoever is suspended has no session, which saves most commands the look-up.
  if (!draft.self.sessions.empty() || std::holds_alternative<Disconnect>(draft.request.command))
    return accepted;
  return refusal_if_suspended(draft.state, draft.actor, draft.now);
}

Verdict check_player(const Draft& draft) {
  const Request& request = draft.request;
  if (request.actor.empty()) return accepted;
  if (auto refusal = check_suspension(draft)) return refusal;
  if (sender_of(request.command) == Sender::online_player && !draft.is_online(draft.self))
    return refuse(Reason::not_connected);
  if (request.party && request.party != id_of(draft.party)) return refuse(Reason::party_not_found);
  return accepted;
}

Verdict run_command(Draft& draft) {
  if (auto refusal = check_player(draft)) return refusal;
  const Verdict verdict = std::visit(
      [&]<class Kind>(const Kind& command) -> Verdict {
        // The engine itself writes the events of these commands, if they have any.
        if constexpr (std::is_same_v<Kind, Tick> || std::is_same_v<Kind, Init> ||
                      std::is_same_v<Kind, CountRefusals> || std::is_same_v<Kind, TakeOver> ||
                      std::is_same_v<Kind, Redact> || std::is_same_v<Kind, NoteWait>) {
          return accepted;
        } else {
          return decide(draft, command);
        }
      },
      draft.request.command);
  close_unjoined_parties(draft);
  settle_matches(draft);
  cancel_outdated_ready_checks(draft);
  return verdict;
}

/// Secrets are compared and stored only as hashes.
void hash_secrets(auto& command) {
  for_each_field_and_kind(command,
                          []<class Kind>(std::string_view /*name*/, auto& field, Kind /*kind*/) {
                            if constexpr (Kind::value.storage == TextStorage::hash_of_code)
                              field = hash_join_code(field);
                            if constexpr (Kind::value.storage == TextStorage::hash_of_source)
                              field = hash_source(field);
                          });
}

}  // namespace

void normalise(Request& request) {
  std::visit(
      [&](auto& command) {
        hash_secrets(command);
        // If the command has its own `party` field, the request's `party` is only a default for
        // that field.
        if constexpr (requires { command.party.has_value(); }) {
          if (!command.party) command.party = request.party;
        }
        if constexpr (requires { command.party; }) request.party.reset();
      },
      request.command);
  if (auto* match = std::get_if<Match>(&request.command);
      match != nullptr && match->entries.empty())
    match->entries = entries_in(match->teams);
}

std::vector<EntryId> entries_in(const std::vector<std::vector<EntryId>>& teams) {
  std::vector<EntryId> entries;
  for (const std::vector<EntryId>& team : teams)
    entries.insert(entries.end(), team.begin(), team.end());
  return entries;
}

std::optional<Refusal> refusal_if_suspended(const State& state, const PlayerId& player, Time now) {
  const auto& all = state.suspensions;
  const Suspension* running = all.size() == 0 ? nullptr : all.find(player);
  if (running == nullptr) return std::nullopt;
  return running->until ? Refusal{Reason::suspended, *running->until - now}
                        : Refusal{Reason::suspended};
}

Decision decide(const State& state, const Rules& rules, const Request& request, Time now,
                Oracle& oracle, std::vector<Event> spare) {
  spare.clear();
  Draft draft{state, rules, request, now, oracle, std::move(spare)};
  Verdict verdict = check_client(draft);
  if (!verdict) {
    switch (request.request_id.empty() ? RequestIdUse::first : oracle.request_id_use()) {
      case RequestIdUse::first: verdict = run_command(draft); break;
      case RequestIdUse::retry: return {.is_retry = true};
      case RequestIdUse::reuse: verdict = refuse(Reason::request_id_reused); break;
      case RequestIdUse::over_limit: verdict = refuse(Reason::too_many_request_ids); break;
    }
  }
  return std::move(draft).finish(verdict);
}

}  // namespace partylog
