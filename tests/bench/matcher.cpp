#include <numeric>
#include <random>

#include <fmt/format.h>

#include <partylog/engine/engine.hpp>

#include "engine/matching/tickets/ticket_pool.hpp"
#include "log/describe/describe.hpp"
#include "tests/bench/measure.hpp"

namespace partylog::bench {
namespace {

using namespace std::chrono_literals;

/// Gives the settings and properties of entries of which no two can match.
using Loner = std::pair<Settings, Properties> (*)(int index);

/// What it costs to add an entry with a query, to search its match and to remove it, while
/// `waiting` others wait.
double seconds_a_ticket(Loner loner, int waiting) {
  constexpr int count = 1000;
  TicketPool pool;
  const auto queue = [&](int entry, int index) {
    auto [settings, properties] = loner(index);
    settings.min_count = 2;
    pool.add({EntryId{entry},
              std::make_shared<Settings>(std::move(settings)),
              {std::make_shared<Properties>(std::move(properties))}});
    if (pool.match_next()) throw std::runtime_error("two have matched");
  };
  for (int index = 0; index < waiting; ++index) queue(index, 2 * index);
  return seconds_for([&] {
           for (int index = 0; index < count; ++index) {
             queue(waiting + index, 2 * (index * 7919 % waiting) + 1);
             pool.remove(EntryId{waiting + index});
           }
         }) /
         count;
}

void time_tickets(const Scale& scale, Results& results) {
  results.note("A new entry with a query, among 100,000 that it cannot match and among 1,000");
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
      costs.push_back(seconds_a_ticket(loner, 100'000));
      ratios.push_back(costs.back() / seconds_a_ticket(loner, 1000));
    }
    results.record(name, median(ratios),
                   fmt::format("of the cost among 1,000: {:.1f} µs", median(costs) * 1e6));
  }
}

/// Five against five on a log on disk, with ratings, three regions, avoid lists and pushes.
class RankedGame {
 public:
  explicit RankedGame(std::filesystem::path log) : log_(std::move(log)) { open(); }

  void open() {
    const QueueRules ranked{.team_size = 5,
                            .rating_gap = 100,
                            .rating_step = 50,
                            .rating_limit = 600,
                            .max_ping = 60,
                            .ping_step = 20,
                            .ping_limit = 140};
    const Rules rules{.max_size = 5, .require_connection = false, .queues = {{"ranked", ranked}}};
    engine.reset();
    engine = Engine::open(
        log_, {.rules = std::filesystem::exists(log_) ? std::nullopt : std::optional{rules},
               .clock = [this] { return now; }});
    engine->on_push([](const Push& /*push*/) {});
  }

  struct Entrant {
    Request request;
    Facts facts;
  };

  /// Forms a party, and gives the command that queues it. A `size` of 0 is one by chance.
  Entrant gather(double rating, int size = 0) {
    if (size == 0) size = std::array{1, 1, 1, 1, 1, 2, 2, 3, 4, 5}.at(dice_() % 10);
    const PlayerId leader = fmt::format("player{}", players_);
    Properties pings;
    for (std::uint64_t home = dice_(), hops = 0; hops < 3; ++hops)
      pings
          .numeric_properties[std::array{"ping_eu", "ping_na", "ping_asia"}.at((home + hops) % 3)] =
          static_cast<double>(15 + dice_() % 40 + 60 * hops);
    Entrant entrant{{leader, QueueSolo{Settings{.queue = "ranked"}, {}, pings}}, {}};
    if (size > 1) entrant.request.command = Queue{Settings{.queue = "ranked"}};
    for (int place = 0; place < size; ++place) {
      const PlayerId player = fmt::format("player{}", players_++);
      Profile& profile = entrant.facts.profiles.emplace_back(Profile{player, rating});
      for (int avoided = 0; avoided < 3; ++avoided)
        profile.avoid.emplace_back(fmt::format("player{}", players_ + dice_() % 400));
      if (size == 1) continue;
      send({player,
            place == 0 ? Command{Create{.access = PartyAccess::open}} : Enter{.player = leader}});
      send({player, SetReady{true, pings}});
    }
    return entrant;
  }
  double usual_rating() { return std::normal_distribution{1500.0, 300.0}(dice_); }

  void send(Request request, const Facts& facts = {}) {
    const auto check = [](const Result& result) {
      if (!result) std::terminate();
    };
    if (!engine->submit(std::move(request), check, facts))
      throw std::runtime_error("the backlog is full");
    if (++sent_ % 1024 == 0) engine->flush();
  }

  /// The CPU time of all threads for each of them, until their matches are durable.
  double queue(std::vector<Entrant> entrants, Duration between) {
    return cpu_for([&] {
             for (Entrant& entrant : entrants) {
               now += between;
               send(std::move(entrant.request), entrant.facts);
             }
             now += 100ms;
             engine->tick();
           }) /
           static_cast<double>(entrants.size());
  }

  /// The same for each of as many invites and answers.
  double ordinary_command() {
    constexpr int pairs = 50'000;
    std::vector<Request> requests;
    for (int pair = 0; pair < pairs; ++pair) {
      const PlayerId from = fmt::format("guest{}", ++guests_);
      const PlayerId to = fmt::format("guest{}", ++guests_);
      requests.insert(requests.end(), {{from, Invite{to}}, {to, Accept{.from = from}}});
    }
    return cpu_for([&] {
             for (Request& request : requests) send(std::move(request));
           }) /
           (2 * pairs);
  }

  Time now = std::chrono::sys_days{std::chrono::March / 1 / 2026};
  std::optional<Engine> engine;

 private:
  double cpu_for(const auto& work) {
    engine->settle();
    const double before = cpu_seconds_used();
    work();
    engine->settle();
    return cpu_seconds_used() - before;
  }

  std::filesystem::path log_;
  std::mt19937_64 dice_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run has the same game.
  std::uint64_t players_ = 0;
  std::int64_t guests_ = 0;
  std::int64_t sent_ = 0;
};

std::vector<RankedGame::Entrant> entrants(int count, const auto& make) {
  std::vector<RankedGame::Entrant> all;
  all.reserve(static_cast<std::size_t>(count));
  for (int index = 0; index < count; ++index) all.push_back(make(index));
  return all;
}

/// Ratings that are too far apart for any match.
double lonely_rating(std::uint64_t index) { return 10'000 + 2000.0 * static_cast<double>(index); }

struct Crowded {
  double matched;
  double lonely;
  double take_up;
  double longest_tick;
};

/// Per entry, while `waiting` others wait.
Crowded costs_among(int waiting, const std::filesystem::path& log) {
  RankedGame game{log};
  const auto count = static_cast<std::uint64_t>(waiting);
  game.queue(entrants(waiting,
                      [&](int index) {
                        return game.gather(lonely_rating(static_cast<std::uint64_t>(index)));
                      }),
             0ms);
  Crowded costs{};
  costs.matched = game.queue(
      entrants(5000, [&](int /*index*/) { return game.gather(game.usual_rating()); }), 1ms);
  costs.lonely = game.queue(
      entrants(1000,
               [&](int index) {
                 return game.gather(
                     lonely_rating(static_cast<std::uint64_t>(index) * 7919 % count) + 1000);
               }),
      1ms);
  for (const bool is_restart : {false, true}) {
    is_restart ? game.open()
               : game.send({.command = SetRules{{{"queues.ranked.rating_limit", 700}}}});
    game.now += 100ms;
    for (bool is_done = false; !is_done;) {
      const double seconds = seconds_for([&] { is_done = game.engine->tick(1ms); });
      costs.take_up += seconds / 2 / static_cast<double>(game.engine->stats().entries);
      costs.longest_tick = std::max(costs.longest_tick, seconds);
    }
  }
  return costs;
}

/// Between the teams' mean ratings, if each entry goes to the first team in which the rest still
/// fit.
double gap_by_arrival(const std::vector<std::pair<int, double>>& entries) {
  // The lowest mask that works gives the earliest entries to the first team.
  for (unsigned mask = 0;; ++mask) {
    int players = 0;
    double gap = 0;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const bool is_first = (mask >> (entries.size() - 1 - index) & 1U) == 0;
      players += is_first ? entries[index].first : 0;
      gap += (is_first ? 1 : -1) * entries[index].first * entries[index].second / 5;
    }
    if (players == 5) return std::abs(gap);
  }
}

void time_an_evening(const std::filesystem::path& directory, Results& results) {
  for (const auto& [name, between] :
       std::map<std::string, Duration>{{"busy", 2ms}, {"quiet", 500ms}}) {
    RankedGame game{directory / name};
    const std::vector<RankedGame::Entrant> all =
        entrants(30'000, [&](int /*index*/) { return game.gather(game.usual_rating()); });
    std::vector<Match> matches;
    game.engine->subscribe([&](const Commit& commit) {
      for_each_of<Match>(commit, [&](const Match& match) { matches.push_back(match); });
    });
    const double entry = game.queue(all, between);
    const double command = game.ordinary_command();
    results.record(name + "_entry_vs_command", entry / command,
                   fmt::format("times: {:.0f} µs from queueing to its match against {:.1f} µs, "
                               "with one entry every {}",
                               entry * 1e6, command * 1e6, to_string(between)));

    double gaps = 0;
    double gaps_by_arrival = 0;
    for (const Match& match : matches) {
      std::vector<std::pair<int, double>> entries;
      double gap = 0;
      for (const EntryId id : match.entries) {
        const std::vector<Profile>& profiles =
            all.at(static_cast<std::size_t>(number(id) - 1)).facts.profiles;
        const auto& [size, rating] =
            entries.emplace_back(std::ssize(profiles), profiles.front().rating.value());
        gap += (std::ranges::count(match.teams.front(), id) > 0 ? 1 : -1) * size * rating / 5;
      }
      gaps += std::abs(gap);
      gaps_by_arrival += gap_by_arrival(entries);
    }
    results.record(
        name + "_team_gap_vs_arrival", gaps / gaps_by_arrival,
        fmt::format(
            "of the gap if the same matches filled their teams by arrival: {:.1f} in {} matches",
            gaps / static_cast<double>(matches.size()), matches.size()));
  }
}

}  // namespace

void time_the_matcher(const Scale& scale, const std::filesystem::path& directory,
                      Results& results) {
  results.note("Five against five, in CPU time");
  time_an_evening(directory, results);
  const Crowded few = costs_among(1000, directory / "few");
  const Crowded many = costs_among(100'000, directory / "many");
  const auto compare = [&](const char* name, double Crowded::* cost) {
    results.record(
        name, many.*cost / few.*cost,
        fmt::format("among 100,000 entries against 1,000: {:.1f} µs an entry", many.*cost * 1e6));
  };
  compare("matched_entry_in_a_crowd", &Crowded::matched);
  compare("lonely_entry_in_a_crowd", &Crowded::lonely);
  compare("take_up_in_a_crowd", &Crowded::take_up);
  results.record("take_up_tick_vs_budget", many.longest_tick / 1e-3,
                 "times a budget of 1 ms, for the longest tick");
  time_tickets(scale, results);
}

}  // namespace partylog::bench
