#include "server/matchmaking/matcher.hpp"

#include <fmt/format.h>

#include "tests/bench/measure.hpp"

namespace partylog::bench {
namespace {

/// Gives the settings and properties of entries of which no two can match.
using Loner = std::pair<Settings, Properties> (*)(int index);

/// What it costs to add an entry, to search its match and to remove it, while `waiting` others
/// wait.
double seconds_an_entry(Loner loner, int waiting) {
  constexpr int count = 1000;
  server::Matcher matcher;
  const auto queue = [&](int index) {
    auto [settings, properties] = loner(index);
    settings.min_count = 2;
    matcher.add({EntryId{index},
                 std::make_shared<Settings>(std::move(settings)),
                 {std::make_shared<Properties>(std::move(properties))}});
  };
  for (int index = 0; index < waiting; ++index) queue(index);
  while (matcher.has_new_entries()) matcher.match_next([](EntryId) { return false; });
  return seconds_for([&] {
           for (int index = waiting; index < waiting + count; ++index) {
             queue(index);
             if (matcher.match_next([](EntryId) { return true; }))
               throw std::runtime_error("two have matched");
             matcher.remove(EntryId{index});
           }
         }) /
         count;
}

}  // namespace

void time_the_matcher(const Scale& scale, const std::filesystem::path& /*directory*/,
                      Results& results) {
  results.note("A new entry, among 50,000 that it cannot match and among 500");
  const std::map<std::string, Loner> kinds{
      {"match_among_modes",
       [](int index) {
         return std::pair{Settings{.game_mode = std::to_string(index)}, Properties{}};
       }},
      {"match_among_rooms",
       [](int index) {
         return std::pair{Settings{.query = fmt::format("room:{}", index)},
                          Properties{{{"room", std::to_string(index)}}}};
       }},
      {"match_among_ranges", [](int index) {
         return std::pair{
             Settings{.query = fmt::format("skill>{} AND skill<{}", index - 1, index + 1)},
             Properties{.numeric_properties = {{"skill", index}}}};
       }}};
  for (const auto& [name, loner] : kinds) {
    std::vector<double> costs;
    std::vector<double> ratios;
    for (int round = 0; round < scale.rounds; ++round) {
      costs.push_back(seconds_an_entry(loner, 50'000));
      ratios.push_back(costs.back() / seconds_an_entry(loner, 500));
    }
    results.record(name, median(ratios),
                   fmt::format("of the cost among 500: {:.1f} µs", median(costs) * 1e6));
  }
}

}  // namespace partylog::bench
