#include "server/matchmaking/queue_feed.hpp"

#include <fmt/format.h>

#include <partylog/log/errors.hpp>

namespace partylog::server {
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

/// Does nothing if it has ended since.
void add_entry(Matcher& matcher, EntryId id, const State& state) {
  const Entry* entry = state.entries.find(id);
  if (entry == nullptr) return;
  std::vector<std::shared_ptr<const Properties>> players;
  players.reserve(entry->tickets.size());
  for (const TicketHolder& holder : entry->tickets)
    players.push_back(queued_properties(*entry, holder.player, state.player(holder.player).party));
  auto settings = entry->settings ? entry->settings : std::make_shared<const Settings>();
  try {
    check_supported(*settings);
    matcher.add({id, std::move(settings), std::move(players)});
  } catch (const InputError&) {
    return;  // The host has queued it, or an earlier run had an external matchmaker.
  }
}

void add_entry_of(Matcher& matcher, const PlayerId& id, const State& state) {
  if (const Player& player = state.player(id); player.is_queued())
    add_entry(matcher, player.ticket->entry, state);
}

}  // namespace

void check_matchable(const Request& request, const State& state) {
  const Party* party = state.player(request.actor).party;
  const Settings* settings = std::visit(
      [&]<class Kind>(const Kind& command) -> const Settings* {
        if constexpr (std::is_same_v<Kind, Queue> || std::is_same_v<Kind, QueueSolo>) {
          if (command.settings) return &*command.settings;
        }
        const bool queues_party = std::is_same_v<Kind, Queue> || std::is_same_v<Kind, Rematch>;
        return queues_party && party != nullptr ? party->settings.get() : nullptr;
      },
      request.command);
  if (settings == nullptr) return;
  check_supported(*settings);
  std::ignore = MatchQuery{settings->query};
}

void add_all_entries(Matcher& matcher, const State& state) {
  for (const Entry* entry : state.entries.sorted()) add_entry(matcher, entry->id, state);
}

void feed(Matcher& matcher, const Commit& commit, const State& state) {
  for (const Event& event : commit.events) {
    if (const auto* queued = event.as<Queued>()) add_entry(matcher, queued->entry, state);
    if (const auto* ended = event.as<QueueEnded>()) matcher.remove(ended->entry);
    if (const auto* matched = event.as<Matched>()) matcher.remove(matched->entry);
    // These can give a waiting entry a match that it could not have before.
    if (const auto* connected = event.as<Connected>())
      add_entry_of(matcher, connected->player, state);
    if (const auto* changed = event.as<ReadinessChanged>())
      add_entry_of(matcher, changed->player, state);
    if (event.as<RulesChanged>() != nullptr) add_all_entries(matcher, state);
  }
}

std::optional<Match> match_next(Matcher& matcher, const State& state) {
  return matcher.match_next([&](EntryId id) {
    const Entry* entry = state.entries.find(id);
    return entry != nullptr && state.can_match(*entry);
  });
}

}  // namespace partylog::server
