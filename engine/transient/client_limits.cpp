#include "engine/transient/client_limits.hpp"

#include "engine/tuning.hpp"
#include "log/describe/commands.hpp"

namespace partylog {
namespace {

/// Stands for the other members of a leader's party, whom a ready check alerts together.
const PlayerId& own_party() {
  static const PlayerId nobody;
  return nobody;
}

/// Whom `event` asks for an answer; null if nobody. `state` is from before it.
const PlayerId* alerted_by(const Event& event, const State& state) {
  if (const auto* invited = event.as<Invited>()) return &invited->to;
  if (event.as<JoinRequested>() != nullptr || event.as<Suggested>() != nullptr)
    return &state.parties.find(event.party.value())->leader;
  return event.as<ReadyCheckStarted>() != nullptr ? &own_party() : nullptr;
}

}  // namespace

void ClientLimits::prefetch(const Request& request) const {
  commands_.prefetch(Key{request.actor, request.command.index()});
  written_.prefetch(Key{request.actor});
}

Duration ClientLimits::take_command(const Request& request, Time now) {
  return commands_.take(Key{request.actor, request.command.index()}, cost_of(1), now);
}

Duration ClientLimits::take_message(const PlayerId& player, Time now) {
  return messages_.take(Key{player}, cost_of(1), now);
}

Duration ClientLimits::take_alert(const PlayerId& actor, std::span<const Event> events, Time now) {
  for (const Event& event : events) {
    if (const PlayerId* alerted = alerted_by(event, state_))
      return alerts_.take(actor, *alerted, now);
  }
  return Duration::zero();
}

Duration ClientLimits::wait_to_write(const Request& request, Time now) const {
  // A heartbeat writes nothing, and refusing it could cost a seat.
  return std::holds_alternative<Heartbeat>(request.command)
             ? Duration::zero()
             : written_.wait(Key{request.actor}, now);
}

void ClientLimits::observe(const Commit& commit, std::size_t bytes) {
  // Refusals have a cap of their own.
  if (commit.request.client && !commit.refusal) {
    written_.spend(Key{commit.request.actor}, cost_of(bytes, limits::logged_bytes_per_second),
                   commit.at);
  }
  if (alerts_.is_empty()) return;
  for (const Event& event : commit.events) forgive_alerts(event, commit.request.command);
}

void ClientLimits::forgive_alerts(const Event& event, const Command& command) {
  if (const auto* joined = event.as<Joined>()) {
    // Coming is a yes, by whatever way. Being let in is one only if somebody chose to.
    const bool was_wanted = is_command<Accept, Approve>(command);
    for (const Member& member : state_.parties.find(event.party.value())->members) {
      alerts_.forgive(member.id, joined->player);
      if (was_wanted) alerts_.forgive(joined->player, member.id);
    }
  } else if (event.as<Queued>() != nullptr && event.party) {
    alerts_.forgive(state_.parties.find(*event.party)->leader, own_party());
  } else if (const auto* invite = event.as<InviteEnded>()) {
    if (invite->cause == InviteEnd::accepted) alerts_.forgive(invite->from, invite->to);
  } else if (const auto* suggestion = event.as<SuggestionEnded>()) {
    if (suggestion->cause == SuggestionEnd::approved)
      alerts_.forgive(suggestion->by, state_.parties.find(event.party.value())->leader);
  } else if (const auto* check = event.as<ReadyCheckEnded>()) {
    if (check->cause == ReadyCheckEnd::passed)
      alerts_.forgive(state_.parties.find(event.party.value())->leader, own_party());
  }
}

Duration ClientLimits::wait_for_answer(const PlayerId& player, Time now) const {
  return answers_.wait(Key{player}, now);
}

void ClientLimits::count_answer(const PlayerId& player, std::size_t queries, std::size_t bytes,
                                Time now) {
  answers_.spend(Key{player}, cost_of_answer(queries, bytes, state_.rules.client_rate), now);
}

RateLimiter::Cost cost_of_answer(std::size_t queries, std::size_t bytes, int client_rate) {
  // Other members decide how large a party is, and must not be able to silence a player with it.
  constexpr RateLimiter::Cost most = std::chrono::seconds{1};
  const auto rate = static_cast<std::size_t>(client_rate);
  return std::min(RateLimiter::cost_of(queries, rate * limits::queries_per_second) +
                      RateLimiter::cost_of(bytes, rate * limits::answer_bytes_per_second),
                  most);
}

RateLimiter::Cost ClientLimits::cost_of(std::size_t amount, std::size_t per_second) const {
  return RateLimiter::cost_of(amount,
                              per_second * static_cast<std::size_t>(state_.rules.client_rate));
}

}  // namespace partylog
