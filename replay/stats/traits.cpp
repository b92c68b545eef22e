// Who a spike hit, and what they had in common.

#include <set>

#include "replay/history/mentions.hpp"
#include "replay/past/past_states.hpp"
#include "replay/stats/trouble.hpp"

namespace partylog {
namespace {

using Traits = std::set<std::pair<std::string, std::string>>;

/// `state` is that just before the commit.
Traits traits_of(const Commit& commit, const PlayerId& id, const State& state) {
  const Player& player = state.player(id);
  Traits traits{{"player", id.str()},
                {"player", commit.request.actor.str()},
                {"origin", commit.request.origin}};
  for (const std::string& session : player.sessions.all()) traits.emplace("session", session);
  if (player.absence) {
    const auto second = std::chrono::floor<std::chrono::seconds>(player.absence->since);
    traits.emplace("offline_since", to_string(Time{second}));
  }
  const Entry* entry = player.is_queued() ? state.entries.find(player.ticket->entry) : nullptr;
  const Settings* settings = player.party != nullptr ? player.party->settings.get() : nullptr;
  if (entry != nullptr) settings = entry->settings.get();
  if (settings != nullptr) {
    for_each_field(*settings, [&]<class Field>(std::string_view name, const Field& field) {
      if constexpr (std::is_same_v<Field, std::string>) {
        if (name != "query") traits.emplace(name, field);
      }
    });
  }
  std::erase_if(traits, [](const auto& trait) { return trait.second.empty(); });
  return traits;
}

std::optional<Commit> last_host_change(CommitCache& commits, Position end, Time since) {
  Mentions changes{commits, HostChange{}};
  const Commit* last = changes.last_of_kind(is_host_change, end, is_host_change, since);
  return last != nullptr ? std::optional{*last} : std::nullopt;
}

/// Adds up the commits that have one of a spike's surges.
struct Victims {
  std::int64_t commits = 0;
  Position last{};
  std::set<PlayerId> players;
  std::set<PartyId> parties;
  /// In how many commits each occurs.
  std::map<Traits::value_type, std::int64_t> traits;

  void add(const Commit& commit, const Spike& spike, PastStates& states) {
    Traits found;
    for_each_occurrence(commit, [&](Topic topic, int /*times*/, const auto& subject,
                                    std::optional<PartyId> party, Time at) {
      const auto is_same = [&](const Surge& surge) {
        return surge.name == topic.name() && surge.cause == topic.cause();
      };
      if (at < spike.since || at > spike.until || std::ranges::none_of(spike.surges, is_same))
        return;
      commits += std::exchange(last, commit.position) != commit.position ? 1 : 0;
      if (topic.is_refusal()) party = states.party_of_refusal(commit);
      for_each_of<PlayerId>(subject, [&](const PlayerId& player) {
        found.merge(
            hit(player, party, commit, *states.after(commit.position - 1, {.players = {player}})));
      });
    });
    for (const auto& trait : found) ++traits[trait];
  }

  Traits hit(const PlayerId& player, std::optional<PartyId> party, const Commit& commit,
             const State& state) {
    if (!player.empty()) players.insert(player);
    Traits found = traits_of(commit, player, state);
    if (const Party* own = state.player(player).party; !party && own != nullptr) party = own->id;
    if (party) {
      parties.insert(*party);
      found.emplace("party", std::to_string(number(*party)));
    }
    return found;
  }
};

}  // namespace

void examine_spike(Log& log, Filter filter, Spike& spike) {
  filter.since = spike.since;
  filter.until = spike.until;
  filter.counted = true;
  Victims victims;
  CommitCache commits{log};
  PastStates states{commits};
  for (History history{log, filter}; const Commit* commit = history.next();)
    victims.add(*commit, spike, states);
  spike.commits = victims.commits;
  spike.players = std::ssize(victims.players);
  spike.parties = std::ssize(victims.parties);
  if (spike.commits == 0) return;

  const Surge& worst = spike.surges.front();
  const std::int64_t excess = spike.commits * (worst.count - worst.normal) / worst.count;
  for (const auto& [trait, commits] : victims.traits) {
    if (2 * commits >= excess && (commits > 1 || spike.commits == 1))
      spike.traits.push_back({trait.first, trait.second, commits});
  }
  std::ranges::sort(spike.traits, {}, [](const Trait& trait) {
    return std::tuple{-trait.commits, std::string_view{trait.kind}, std::string_view{trait.value}};
  });
  spike.host_change =
      last_host_change(commits, victims.last + 1, spike.since - std::chrono::minutes{15});
}

}  // namespace partylog
