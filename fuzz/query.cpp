#include "server/matchmaking/query.hpp"

#include <partylog/log/errors.hpp>
#include <partylog/log/limits.hpp>

#include "fuzz/targets.hpp"

namespace partylog::fuzz {

void query(std::string_view text) {
  std::optional<server::MatchQuery> parsed;
  try {
    parsed.emplace(text);
  } catch (const InputError&) {
    return;
  }
  const Settings settings{.region = "eu"};
  const Properties properties{{{"role", "tank"}, {"a", "b"}}, {{"skill", 7}, {"a", 1}}};
  for (const server::Profile& profile :
       {server::Profile{settings, &properties}, server::Profile{settings}}) {
    const bool accepts = parsed->accepts(profile);
    for (const auto& [key, wanted] : parsed->required_texts())
      promise(!accepts || (profile.text(key) != nullptr && *profile.text(key) == wanted),
              "an accepted player has each required text");
    const std::string negated = "NOT(" + std::string{text} + ")";
    if (!parsed->accepts_all() && negated.size() <= limits::query_bytes)
      promise(server::MatchQuery{negated}.accepts(profile) != accepts, "NOT reverses any query");
  }
}

}  // namespace partylog::fuzz
