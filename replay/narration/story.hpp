#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "replay/narration/plain_words.hpp"

namespace partylog {

/// What the game showed a player at one moment.
struct Scene {
  ShownCommit commit{};
  /// The others in their party afterwards.
  std::vector<PlayerId> teammates{};
  /// Empty unless the leader disbanded the party.
  PlayerId disbanded_by{};
  /// If not, it is not told, and only bears on how later ones are.
  bool is_wanted = true;
};

/// How much a passage deserves its place in a story that cannot have them all.
enum class Weight : std::uint8_t { routine, company, setback, lost_party };

struct Passage {
  Time at{};
  Weight weight{};
  /// Whole sentences.
  std::string text{};
};

/// Tells `scenes` in plain words, in the order of time. It passes over what nobody asks about, such
/// as settings and readiness, and tells like refusals once. Escape the result.
std::vector<Passage> story_of(const std::vector<Scene>& scenes, const Acquaintances& people,
                              const TimeZone& zone);

}  // namespace partylog
