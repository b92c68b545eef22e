#include <numeric>
#include <random>

#include <fmt/format.h>

#include <partylog/engine/engine.hpp>

#include "engine/decide/queue_terms.hpp"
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

QueueRules ranked_queue() {
  return {.team_size = 5,
          .rating_gap = 100,
          .rating_step = 50,
          .rating_limit = 600,
          .max_ping = 60,
          .ping_step = 20,
          .ping_limit = 140};
}

/// Five against five on a log on disk, with ratings, three regions, avoid lists and pushes.
class RankedGame {
 public:
  explicit RankedGame(std::filesystem::path log) : log_(std::move(log)) { open(); }

  void open() {
    const Rules rules{
        .max_size = 5, .require_connection = false, .queues = {{"ranked", ranked_queue()}}};
    engine.reset();
    engine = Engine::open(
        log_, {.rules = std::filesystem::exists(log_) ? std::nullopt : std::optional{rules},
               .clock = [this] { return now; }});
    engine->on_push([](const Push& /*push*/) {});
  }

  struct Entrant {
    Request request;
    Facts facts;
    std::map<std::string, double> pings;

    int size() const { return static_cast<int>(facts.profiles.size()); }
    double rating() const { return facts.profiles.front().rating.value(); }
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
    Entrant entrant{{leader, QueueSolo{Settings{.queue = "ranked"}, {}, pings}},
                    {},
                    {pings.numeric_properties.begin(), pings.numeric_properties.end()}};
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
  std::mt19937_64 dice_{1};  // NOLINT(*-msc32-c,*-msc51-cpp,*random-generator-seed): repeatable.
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
  constexpr int rounds = 30;
  for (int round = 0; round < rounds; ++round) {
    const EntryId before = game.engine->state().last.entry;
    costs.matched +=
        game.queue(entrants(1000, [&](int /*index*/) { return game.gather(game.usual_rating()); }),
                   0ms) /
        rounds;
    const auto lonely = [&](int index) {
      const auto place = static_cast<std::uint64_t>(round * 300 + index) * 7919 % count;
      return game.gather(lonely_rating(place) + 1000);
    };
    costs.lonely += game.queue(entrants(300, lonely), 0ms) / rounds;
    for (EntryId entry = before + 1; entry <= game.engine->state().last.entry; entry = entry + 1) {
      if (game.engine->state().entries.find(entry) != nullptr)
        game.send({.command = FailQueue{entry}});
    }
  }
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

/// The means over an evening's matches. Entries are numbered from 0, and come `between` apart.
struct Quality {
  const std::vector<RankedGame::Entrant>& all;
  Duration between;
  double team_gaps = 0;
  double matches = 0;
  Duration waits{};
  std::int64_t entries = 0;

  Duration arrival(std::size_t entry) const { return between * static_cast<int>(entry + 1); }
  void add(const std::array<std::vector<std::size_t>, 2>& teams, Duration now) {
    double gap = 0;
    for (int sign = 1; const auto& team : teams) {
      for (const std::size_t entry : team) {
        gap += sign * all[entry].size() * all[entry].rating() / 5;
        waits += now - arrival(entry);
        ++entries;
      }
      sign = -sign;
    }
    team_gaps += std::abs(gap);
    ++matches;
  }
  double team_gap() const { return team_gaps / matches; }
  std::string text() const {
    return fmt::format("{:.1f} after {}", team_gap(), to_string(waits / entries));
  }
};

/// The yardstick: under the allowance of `waiting`'s first, each entry in turn takes the first team
/// that has room. It heeds no avoid list.
bool fill_by_arrival(std::span<const std::size_t> waiting, const std::string& region, Duration now,
                     Quality& quality, std::vector<std::size_t>& taken) {
  const Allowance allowance =
      allowance_after(now - quality.arrival(waiting.front()), ranked_queue());
  std::array<std::vector<std::size_t>, 2> teams;
  std::array players{0, 0};
  double low = quality.all[waiting.front()].rating();
  double high = low;
  taken.clear();
  for (const std::size_t entry : waiting) {
    const RankedGame::Entrant& next = quality.all[entry];
    const std::size_t team = players[0] + next.size() <= 5 ? 0 : 1;
    if (std::max(high, next.rating()) - std::min(low, next.rating()) > allowance.rating_gap ||
        players.at(team) + next.size() > 5 || next.pings.at(region) > allowance.ping) {
      if (taken.empty()) return false;
      continue;
    }
    low = std::min(low, next.rating());
    high = std::max(high, next.rating());
    players.at(team) += next.size();
    teams.at(team).push_back(taken.emplace_back(entry));
  }
  if (players[0] + players[1] == 10) quality.add(teams, now);
  return players[0] + players[1] == 10;
}

Quality quality_by_arrival(const std::vector<RankedGame::Entrant>& all, Duration between) {
  Quality quality{all, between};
  std::vector<std::size_t> waiting;
  std::vector<std::size_t> taken;
  Duration now{};
  for (std::size_t come = 0; come < all.size();) {
    now += std::max<Duration>(between, 100ms);
    while (come < all.size() && quality.arrival(come) <= now) waiting.push_back(come++);
    std::erase_if(waiting, [&](std::size_t entry) { return now - quality.arrival(entry) > 10min; });
    for (std::size_t first = 0; first < waiting.size();) {
      const auto fills = [&](const auto& ping) {
        return fill_by_arrival(std::span{waiting}.subspan(first), ping.first, now, quality, taken);
      };
      if (std::ranges::none_of(all[waiting[first]].pings, fills)) {
        ++first;
        continue;
      }
      std::erase_if(waiting,
                    [&](std::size_t entry) { return std::ranges::count(taken, entry) > 0; });
    }
  }
  return quality;
}

void time_an_evening(const std::filesystem::path& directory, Results& results) {
  struct Evening {
    std::string name;
    Duration between;
    /// Of ten entries, so many are solo players, and the rest of any size.
    int solos;
  };
  for (const Evening& evening :
       {Evening{"busy", 2ms, 0}, {"quiet", 500ms, 0}, {"mostly_solo", 500ms, 8}}) {
    const auto& [name, between, solos] = evening;
    RankedGame game{directory / name};
    const std::vector<RankedGame::Entrant> all = entrants(30'000, [&](int index) {
      return game.gather(game.usual_rating(), index % 10 < evening.solos ? 1 : 0);
    });
    Quality ours{all, between};
    game.engine->subscribe([&, start = game.now](const Commit& commit) {
      for_each_of<Match>(commit, [&](const Match& match) {
        std::array<std::vector<std::size_t>, 2> teams;
        for (std::size_t team = 0; team < teams.size(); ++team) {
          for (const EntryId id : match.teams.at(team))
            teams.at(team).push_back(static_cast<std::size_t>(number(id) - 1));
        }
        ours.add(teams, commit.at - start);
      });
    });
    const double entry = game.queue(all, between);
    const double command = game.ordinary_command();
    results.record(name + "_entry_vs_command", entry / command,
                   fmt::format("times: {:.0f} µs from queueing to its match against {:.1f} µs, "
                               "with one entry every {}",
                               entry * 1e6, command * 1e6, to_string(between)));

    const Quality by_arrival = quality_by_arrival(all, between);
    results.record(name + "_team_gap_vs_arrival", ours.team_gap() / by_arrival.team_gap(),
                   fmt::format("of the gap if teams fill in order of arrival: {} against {}",
                               ours.text(), by_arrival.text()));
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
