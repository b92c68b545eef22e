#include <array>

#include <boost/endian/conversion.hpp>

#include "engine/simulation/simulator.hpp"
#include "log/describe/describe.hpp"

namespace partylog {
namespace {

/// The same for a player each time, on every platform.
std::uint64_t trait_of(const PlayerId& player, std::uint64_t which) {
  return boost::endian::load_little_u64(sha256({player, std::to_string(which)}).data());
}

Properties pings_for(const PlayerId& player) {
  constexpr std::array regions{"ping_eu", "ping_na", "ping_asia"};
  const std::uint64_t home = trait_of(player, 0);
  Properties properties;
  for (std::uint64_t hops = 0; hops < regions.size(); ++hops)
    properties.numeric_properties[regions.at((home + hops) % regions.size())] =
        static_cast<double>(15 + home / 3 % 40 + 60 * hops);
  return properties;
}

}  // namespace

Simulator::Choice Simulator::match_move(const Player& self) {
  using namespace std::chrono_literals;
  const LiveMatch& match = *state_.match_of(self);
  if (!self.is_playing()) return chance(98) ? Command{ConfirmMatch{}} : DeclineMatch{};
  if (hosted_.insert(match.id).second) {
    games_.emplace_back(state_.time + 3min, match.id);
    hosts_next_.emplace_back(
        SetMatch{match.id, {{"address", "game" + std::to_string(below(100))}}});
    return AcceptMatch{self.ticket->token};
  }
  if (chance(99)) return chance(5) ? Choice{AcceptMatch{self.ticket->token}} : std::nullopt;
  hosts_next_.emplace_back(Backfill{match.id});
  return LeaveMatch{};
}

Simulator::Choice Simulator::run_matches() {
  for (; !games_.empty() && games_.front().first <= state_.time; games_.pop_front()) {
    hosted_.erase(games_.front().second);
    hosts_next_.emplace_back(
        EndMatch{games_.front().second, {{"winner", std::to_string(below(2))}}});
  }
  if (hosts_next_.empty()) return std::nullopt;
  Command next = std::move(hosts_next_.front());
  hosts_next_.pop_front();
  return next;
}

void Simulator::add_queue_terms(Move& move) {
  Request& request = move.request;
  const auto& queues = state_.rules.queues;
  const auto& [name, queue] = *std::next(queues.begin(), below(std::ssize(queues)));
  for_each_of<Settings>(request,
                        [](Settings& settings) { settings = {.game_mode = settings.game_mode}; });
  if (auto* ready = std::get_if<SetReady>(&request.command))
    ready->properties = pings_for(request.actor);
  if (auto* solo = std::get_if<QueueSolo>(&request.command)) {
    *solo = {.settings = Settings{.queue = name}, .properties = pings_for(request.actor)};
  } else if (auto* together = std::get_if<Queue>(&request.command)) {
    const auto& agreed = state_.player(request.actor).party->settings;
    if (!state_.rules.require_ready) {
      together->settings = {.queue = name};
    } else if (!agreed || agreed->queue.empty()) {
      request.command = SetSettings{{.queue = name}};
    }
  } else {
    return;
  }
  const Party* party = state_.player(request.actor).party;
  for (const Member& member :
       party != nullptr ? party->members : std::vector<Member>{{request.actor}}) {
    Profile& profile = move.facts.profiles.emplace_back(Profile{member.id});
    // The sum of two throws gathers around the middle, as ratings do.
    profile.rating =
        static_cast<double>(900 + trait_of(member.id, 1) % 600 + trait_of(member.id, 2) % 600);
    for (const std::string& key : queue.same) profile.attributes[key] = chance(98) ? "new" : "old";
    if (chance(20)) profile.avoid.emplace_back(player_named(below(players_)));
  }
}

}  // namespace partylog
