#pragma once

// Random rules and commands for property tests. Few players, so that they collide.

#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/dice.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {

const std::vector<PlayerId>& cast();

Rules random_rules(Dice& dice);
QueueRules random_queue(Dice& dice);
/// A third have the queue `q`.
Rules mix_or_preset(Dice& dice);

enum class Repertoire : std::uint8_t {
  /// Presence, invites, the roster and the lobby: what the naive model covers.
  core,
  everything,
};

struct Step {
  Time at;
  Request request;
  Facts facts;
};

/// Makes up a step that mostly fits the state of `world`, moves its clock there, and runs it.
class RandomPlay {
 public:
  explicit RandomPlay(World& world, Repertoire repertoire = Repertoire::everything)
      : world_(world), repertoire_(repertoire) {}

  Step make(std::uint64_t seed);
  Result run(const Step& step);
  Result play(std::uint64_t seed) { return run(make(seed)); }

 private:
  Request player_request(Dice& dice, const Player& self, const PlayerId& actor) const;
  Request core_request(Dice& dice, const Player& self, const PlayerId& actor) const;
  Request lobby_request(Dice& dice, const Player& self, const PlayerId& actor) const;
  Request other_request(Dice& dice, const Player& self, const PlayerId& actor) const;
  Request queue_request(Dice& dice, const Player& self, const PlayerId& actor) const;
  Request host_request(Dice& dice) const;

  World& world_;
  Repertoire repertoire_;
  std::vector<std::string> codes_{"WRONG"};
};

using Seeds = std::vector<std::uint64_t>;

/// A property's input: rapidcheck shrinks it by dropping steps.
struct Script {
  Rules rules;
  Seeds steps;
};

/// Only inside `check_property`. Its rules are a random mix, or now and then a preset.
Script draw_script();

/// Plays all of `script`. Returns dice for the property's further choices.
Dice play_all(World& world, const Script& script);

/// Requires that `property` throws on none of its seeded cases, and shrinks one on which it does.
void check_property(const std::function<void()>& property);

/// `check_property` in a world with a script's rules and `eager_maintenance`. It plays the `steps`.
void check_play(const std::function<void(World&, RandomPlay&, const Seeds& steps)>& property);

/// Throws unless `holds`, with the end of the world's history.
void expect(bool holds, const World& world, std::string_view what);

}  // namespace partylog::test
