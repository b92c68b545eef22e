#include <random>

#include <fmt/format.h>

#include <partylog/engine/engine.hpp>

#include "tests/bench/measure.hpp"
#include "tests/bench/workload.hpp"

namespace partylog::bench {
namespace {

/// Gamer tags of about twelve bytes. One in a hundred has `Dragon`, and one in ten is not ASCII.
std::string gamer_tag(std::mt19937_64& random) {
  const auto pick = [&](std::initializer_list<const char*> words) {
    return std::string{*std::next(words.begin(), static_cast<int>(random() % words.size()))};
  };
  const auto syllable = [&] {
    return pick({"b", "d", "f", "g", "h", "k", "l", "m", "n", "p", "r", "s", "t", "v", "z", "sh"}) +
           pick({"a", "e", "i", "o", "u", "ar", "en", "ix"});
  };
  const std::uint64_t kind = random() % 100;
  std::string tag = syllable();
  for (std::uint64_t more = 1 + random() % 3; more > 0; --more) tag += syllable();
  if (kind == 0) {
    const std::string before = random() % 4 == 0 ? "" : "xX" + syllable();
    return before + "Dragon" + tag;
  }
  if (kind <= 5) return pick({"Zoë", "Søren", "Łukasz", "André", "Дима", "Çağla"}) + tag;
  if (kind <= 10) return pick({"王", "李", "龍", "さくら", "민준", "ユウ"}) + tag;
  return kind % 2 == 0 ? tag + std::to_string(random() % 10'000) : tag + "_" + syllable();
}

/// Each player connects with a name, starts a party and disconnects.
void write_named_players(const std::filesystem::path& log, std::int64_t players) {
  Engine engine = Engine::open(log, {.rules = Rules{.offline_grace = Duration{}}});
  std::mt19937_64 random{1};  // NOLINT(*-msc32-c,*-msc51-cpp,*random-generator-seed): repeatable.
  for (std::int64_t index = 0; index < players; ++index) {
    const PlayerId player = player_id(index);
    for (const Command& command :
         {Command{Connect{.name = gamer_tag(random)}}, Command{Create{}}, Command{Disconnect{}}}) {
      while (!engine.submit(player, command)) engine.flush();
    }
    engine.poll();
  }
  engine.settle();
}

}  // namespace

void search_the_names(const Scale& scale, const std::filesystem::path& directory,
                      Results& results) {
  const std::string log = (directory / "named").string();
  write_named_players(log, scale.many_players);
  results.note(
      fmt::format("Finding a player among {} names, in CPU time as a process", scale.many_players));
  const std::string history =
      fmt::format("history '{}' --player {}", log, player_id(scale.many_players / 2));
  for (const auto& [kind, text] : {std::pair{"common", "dragon"},
                                   {"inner", "ragon"},
                                   {"accented", "zoe"},
                                   {"letter", "a"},
                                   {"cjk", "龍"},
                                   {"absent", "aqua"}}) {
    std::vector<double> searches;
    std::vector<double> histories;
    for (int round = 0; round < 3 * scale.rounds; ++round) {
      searches.push_back(cpu_seconds_to_run(fmt::format("players '{}' {}", log, text)));
      histories.push_back(cpu_seconds_to_run(history));
    }
    results.record(fmt::format("find_{}_vs_history", kind), median(searches) / median(histories),
                   fmt::format("times `history --player`, for '{}': {:.0f} ms against {:.0f} ms",
                               text, 1000 * median(searches), 1000 * median(histories)));
  }
}

}  // namespace partylog::bench
