#include "engine/matching/tickets/candidates.hpp"

#include <fmt/format.h>

#include <partylog/log/errors.hpp>

#include "engine/decide/draft.hpp"
#include "engine/validation.hpp"
#include "log/describe/commands.hpp"
#include "projections/state/target.hpp"

namespace partylog {
namespace {

void check_supported(const Settings& settings) {
  const auto refuse = [](std::string_view task) {
    throw InputError(
        fmt::format("the built-in matcher cannot {}; that takes an external matchmaker, and "
                    "'partylog serve --no-matcher'",
                    task));
  };
  if (settings.mode == Mode::fleet_allocation) refuse("allocate from a fleet");
  if (settings.mode == Mode::game_session) refuse("create a game session");
  if (settings.min_count > limits::match_players)
    refuse(fmt::format("match more than {} players", limits::match_players));
}

/// Throws unless `candidate` says how large a match it wants, and such a match can hold it.
void check_counts(const Candidate& candidate) {
  const Settings& settings = *candidate.settings;
  if (settings.min_count == 1 && !settings.max_count) {
    throw InputError(
        "say how many players the match needs: give settings with a min_count above 1, or with "
        "max_count 1 to play alone");
  }
  if (!candidate.takes(candidate.largest())) {
    throw InputError(fmt::format("no size from {} to {} is a multiple of count_multiple, {}",
                                 candidate.least(), candidate.most(), settings.count_multiple));
  }
}

std::shared_ptr<const Settings> or_default(const std::shared_ptr<const Settings>& settings) {
  return settings ? settings : std::make_shared<const Settings>();
}

}  // namespace

void check_matchable(const Request& request, const State& state) {
  if (!is_command<QueueSolo, Queue, Rematch>(request.command)) return;
  validate(request, state);
  if (!state.rules.queues.empty()) return;
  const PartyRecord* party = state.player(request.actor).party;
  // The engine has better words for an actor who cannot queue, and for a party that is too large.
  if (is_command<QueueSolo>(request.command) ? party != nullptr
                                             : party == nullptr || party->leader != request.actor)
    return;

  const auto settings = or_default(settings_meant(request.command, party));
  check_supported(*settings);
  Candidate candidate{{}, settings, {}};
  candidate.players.resize(party != nullptr ? party->members.size() : 1);
  if (candidate.size() <= candidate.most()) check_counts(candidate);
}

std::optional<Candidate> candidate_for(const Entry& entry, const State& state) try {
  Candidate candidate{entry.id, or_default(entry.settings), {}};
  for (const TicketHolder& holder : entry.tickets)
    candidate.players.push_back(
        queued_properties(entry, holder.player, state.player(holder.player).party));
  check_supported(*candidate.settings);
  check_counts(candidate);
  return candidate;
} catch (const InputError&) {
  return std::nullopt;  // The host has queued it, or an earlier run had an external matchmaker.
}

}  // namespace partylog
