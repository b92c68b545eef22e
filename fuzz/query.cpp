#include "engine/matching/tickets/query.hpp"

#include <partylog/log/errors.hpp>
#include <partylog/log/limits.hpp>

#include "fuzz/targets.hpp"

namespace partylog::fuzz {

void query(std::string_view text) {
  std::optional<MatchQuery> parsed;
  try {
    parsed.emplace(text);
  } catch (const InputError&) {
    return;
  }
  const Settings settings{.region = "eu"};
  const Properties properties{{{"role", "tank"}, {"a", "b"}}, {{"skill", 7}, {"a", 1}}};
  for (const Queried& player : {Queried{settings, &properties}, Queried{settings}}) {
    const bool accepts = parsed->accepts(player);
    for (const auto& [key, wanted] : parsed->required_texts())
      promise(!accepts || (player.text(key) != nullptr && *player.text(key) == wanted),
              "an accepted player has each required text");
    for (const auto& [key, range] : parsed->required_ranges()) {
      const auto& numbers = properties.numeric_properties;
      promise(!accepts || (numbers.contains(key) && range.least <= numbers.at(key) &&
                           numbers.at(key) <= range.most),
              "an accepted player is within each required range");
    }
    const std::string negated = "NOT(" + std::string{text} + ")";
    if (!parsed->accepts_all() && negated.size() <= limits::query_bytes)
      promise(MatchQuery{negated}.accepts(player) != accepts, "NOT reverses any query");
  }
}

}  // namespace partylog::fuzz
