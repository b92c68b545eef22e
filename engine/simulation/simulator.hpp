#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <random>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <partylog/engine/engine.hpp>

#include "projections/state/state.hpp"

namespace partylog {

/// A source for `Options::random` that makes codes and tokens reproducible, and so not secret.
std::function<void(std::span<std::uint8_t>)> seeded_random(std::uint64_t seed);

struct Move {
  Time at{};
  Request request{};
  Facts facts{};
};

/// Seeded traffic that looks like play under any rules: players come and go, gather, queue, and now
/// and then try something that is refused. The same seed and state give the same moves on every
/// platform, except for the codes and tokens in them, which are the engine's.
class Simulator {
 public:
  /// `state` must outlive the simulator, and must be updated by each move that is run. The first
  /// `heavy_players` fill every limit with each of their commands.
  Simulator(const State& state, std::int64_t players, std::uint64_t seed,
            std::int64_t heavy_players = 0);

  Time next_time() const;
  Move next();

  /// Gives the simulated players the result of the last move. Only join codes depend on it.
  void saw(const Result& result);

  /// Runs the next move through `engine`, which must own the simulator's `state`.
  void play(Engine& engine, std::string_view origin = {});

  static PlayerId player_named(std::int64_t index);

 private:
  bool chance(int percent) { return below(100) < percent; }
  std::int64_t below(std::int64_t bound) {
    return static_cast<std::int64_t>(random_() >> 1U) % bound;
  }
  const auto& any_of(const auto& items) { return std::begin(items)[below(std::ssize(items))]; }

  /// Empty if the player does nothing this time.
  using Choice = std::optional<Command>;

  /// An invite or suggestion, for somebody that the player at `index` is likely to play with.
  template <class Approach>
  Choice approach(std::int64_t index);
  Choice matchmaker();
  Choice choose(const Player& self, std::int64_t index);
  Choice alone(const Player& self, std::int64_t index);
  Choice in_party(const Player& self, std::int64_t index);
  Choice as_leader(const PartyRecord& party, std::int64_t index);
  Choice while_idle(const PartyRecord& party, std::int64_t index);
  Command try_code(std::int64_t index);

  // lobby_moves.cpp. They are played under `check_on_entry`, as in the `lobby` preset.
  Choice lobby_move(const Player& self, std::int64_t index);
  Choice look_for_a_party(const Player& self, std::int64_t index);
  Choice run_lobby(const PartyRecord& party);

  // queue_moves.cpp. They are played once the rules have a queue.
  Choice match_move(const Player& self);
  Choice run_matches();
  /// Gives a command that queues its queue, its pings and its players' profiles.
  void add_queue_terms(Move& move);

  const State& state_;
  std::int64_t players_;
  std::int64_t heavy_players_;
  std::mt19937_64 random_;
  Time start_;
  std::int64_t moves_ = 0;
  EntryId last_matched_;
  /// The last code of each circle of acquaintances.
  boost::unordered_flat_map<std::int64_t, std::string> codes_;
  std::int64_t last_actor_ = 0;
  /// The matches that the host has heard of, each with when it ends them, in that order.
  std::deque<std::pair<Time, std::string>> games_;
  std::set<std::string> hosted_;
  std::deque<Command> hosts_next_;
};

}  // namespace partylog
