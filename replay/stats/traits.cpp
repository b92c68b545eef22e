// Who a spike hit, and what they had in common.

#include <set>

#include "replay/history/mentions.hpp"
#include "replay/past/past_states.hpp"
#include "replay/stats/spikes.hpp"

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

std::optional<Commit> last_host_change(Log& log, Position end, Time since) {
  Index index{log};
  Mentions changes{log, index, HostChange{}, base_of(log).head.position};
  const Commit* last = changes.last_of_kind(is_host_change, end, is_host_change, since);
  return last != nullptr ? std::optional{*last} : std::nullopt;
}

}  // namespace

void examine_spike(Log& log, Filter filter, Spike& spike) {
  filter.since = spike.since;
  filter.until = spike.until;
  std::set<PlayerId> players;
  std::set<PartyId> parties;
  std::map<Traits::value_type, std::int64_t> counts;
  Position last{};
  PastStates states{log};
  for (History history{log, filter}; const Commit* commit = history.next();) {
    Traits traits;
    for_each_occurrence(*commit, [&](Topic topic, int /*times*/, const auto& subject,
                                     std::optional<PartyId> party) {
      const auto is_same = [&](const Surge& surge) { return surge.topic.index() == topic.index(); };
      if (std::ranges::none_of(spike.surges, is_same)) return;
      spike.commits += std::exchange(last, commit->position) != commit->position ? 1 : 0;
      const State& state = states.before(commit->position);
      if (topic.is_refusal()) party = states.party_of_refusal(*commit);
      for_each_of<PlayerId>(subject, [&](const PlayerId& player) {
        if (player.empty()) return;
        players.insert(player);
        traits.merge(traits_of(*commit, player, state));
        if (const Party* own = state.player(player).party; !party && own != nullptr)
          party = own->id;
      });
      if (party) {
        parties.insert(*party);
        traits.emplace("party", std::to_string(number(*party)));
      }
    });
    for (const auto& trait : traits) ++counts[trait];
  }
  spike.players = std::ssize(players);
  spike.parties = std::ssize(parties);
  if (last == Position{}) return;

  const Surge& worst = spike.surges.front();
  const std::int64_t excess = spike.commits * (worst.count - worst.normal) / worst.count;
  for (const auto& [trait, commits] : counts) {
    if (2 * commits >= excess && (commits > 1 || spike.commits == 1))
      spike.traits.push_back({trait.first, trait.second, commits});
  }
  std::ranges::sort(spike.traits, {}, [](const Trait& trait) {
    return std::tuple{-trait.commits, std::string_view{trait.kind}, std::string_view{trait.value}};
  });
  spike.host_change = last_host_change(log, last + 1, spike.since - std::chrono::minutes{15});
}

}  // namespace partylog
