#include <fmt/format.h>

#include <partylog/engine/engine.hpp>

#include "tests/bench/measure.hpp"

namespace partylog::bench {
namespace {

constexpr int page = 20;
constexpr int clans = 50;

/// A thousand of the parties, spread evenly, have one of 50 clans as a rare tag.
Engine with_listed_parties(int parties) {
  Engine engine = Engine::open(memory_log(), {.rules = Rules{.require_connection = false}});
  const int spacing = parties / (page * clans);
  for (int index = 0; index < parties; ++index) {
    Create create{.max_size = 2 + index % 3,
                  .access = PartyAccess::open,
                  .listed = true,
                  .tags = {{"mode", "raid"},
                           {"title", fmt::format("lobby {}", index)},
                           {"level", std::to_string(index % 40)},
                           {"rating", std::to_string(index * 7919 % parties)}}};
    if (index % spacing == 0) create.tags["clan"] = std::to_string(index / spacing % clans);
    if (!engine.submit(fmt::format("leader {}", index), std::move(create)))
      throw std::runtime_error("the backlog is full");
    if (index % 1024 == 0) engine.flush();
  }
  // Queries still work, and nothing runs in the background.
  engine.close();
  return engine;
}

double seconds_a_search(const Engine& engine, const std::vector<PartySearch>& searches) {
  constexpr std::size_t count = 10'000;
  return seconds_for([&] {
           for (std::size_t index = 0; index < count; ++index) {
             if (engine.find(searches[index % searches.size()]).size() != page)
               throw std::runtime_error("a page is not full");
           }
         }) /
         count;
}

}  // namespace

void time_the_finder(const Scale& scale, const std::filesystem::path& /*directory*/,
                     Results& results) {
  results.note("A find of 20, among 100,000 listed parties and among 1,000");
  const Engine few = with_listed_parties(1000);
  const Engine many = with_listed_parties(100'000);
  std::map<std::string, std::vector<PartySearch>> kinds;
  for (int clan = 0; clan < clans; ++clan) {
    kinds["find_by_rare_tag"].push_back(
        {.tags = {{"mode", "raid"}, {"clan", std::to_string(clan)}}});
    kinds["find_by_no_tag"].push_back(
        {.seats = 1 + clan % 3, .after = PartyId{std::int64_t{10} * clan}});
    kinds["find_fullest"].push_back({.tags = {{"mode", "raid"}}, .order = PartyOrder::fullest});
    kinds["find_by_levels"].push_back({.ranges = {{"level", {clan % 30, clan % 30 + 4}}}});
    kinds["find_by_narrow_range"].push_back({.ranges = {{"rating", {10 * clan, 10 * clan + 30}}}});
    kinds["find_by_wide_range"].push_back({.ranges = {{"rating", {10 * clan, 10 * clan + 1500}}}});
  }
  for (const auto& [name, searches] : kinds) {
    std::vector<double> costs;
    std::vector<double> ratios;
    for (int round = 0; round < scale.rounds; ++round) {
      costs.push_back(seconds_a_search(many, searches));
      ratios.push_back(costs.back() / seconds_a_search(few, searches));
    }
    results.record(name, median(ratios),
                   fmt::format("times the cost; {:.1f} us among 100,000", median(costs) * 1e6));
  }
}

}  // namespace partylog::bench
