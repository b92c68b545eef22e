#include "engine/matching/tickets/ticket_pool.hpp"

#include <deque>
#include <random>
#include <set>

#include "tests/support/catch.hpp"

namespace partylog::test {
namespace {

/// Entries with the ids 1, 2 and so on.
class Lobby {
 public:
  Lobby& add(std::size_t size, Settings settings, const Properties& properties = {}) {
    return add(std::move(settings), std::vector(size, properties));
  }

  Lobby& add(Settings settings, const std::vector<Properties>& players) {
    Candidate& added = entries_.emplace_back(Candidate{
        EntryId{std::ssize(entries_) + 1}, std::make_shared<Settings>(std::move(settings)), {}});
    for (const Properties& properties : players)
      added.players.push_back(std::make_shared<Properties>(properties));
    return *this;
  }

  using Ids = std::vector<std::int64_t>;

  /// The entries come `at_once` at a time.
  std::vector<Ids> matches(std::size_t at_once = SIZE_MAX) const {
    TicketPool matcher;
    std::vector<Ids> found;
    for (std::size_t added = 0; const Candidate& entry : entries_) {
      matcher.add(entry);
      ++added;
      if (added % at_once != 0 && added < entries_.size()) continue;
      while (matcher.has_new_entries()) {
        const std::optional<Match> match = matcher.match_next();
        if (!match) continue;
        std::ranges::transform(match->entries, std::back_inserter(found.emplace_back()),
                               number<EntryId>);
      }
    }
    return found;
  }

  bool may_play(const Ids& ids) const {
    int total = 0;
    for (const std::int64_t id : ids) total += at(id).size();
    return std::ranges::all_of(ids, [&](std::int64_t id) {
      const Settings& own = *at(id).settings;
      const auto suits = [&](std::int64_t other) {
        const Settings& theirs = *at(other).settings;
        return own.game_mode == theirs.game_mode && (id == other || at(id).accepts(at(other))) &&
               (own.allow_cross_region || own.region == theirs.region);
      };
      return own.min_count <= total && total <= own.max_count && total % own.count_multiple == 0 &&
             std::ranges::all_of(ids, suits);
    });
  }

 private:
  const Candidate& at(std::int64_t id) const {
    return entries_.at(static_cast<std::size_t>(id - 1));
  }

  std::deque<Candidate> entries_;
};

using Matches = std::vector<Lobby::Ids>;

Lobby random_lobby(std::mt19937& dice, int entries) {
  const auto up_to = [&](unsigned most) { return static_cast<int>(dice() % most) + 1; };
  Lobby lobby;
  for (int entry = 0; entry < entries; ++entry) {
    const int least = up_to(6);
    lobby.add(static_cast<std::size_t>(up_to(3)), {.region = std::to_string(up_to(2)),
                                                   .game_mode = up_to(5) == 1 ? "rare" : "",
                                                   .min_count = least,
                                                   .max_count = least + up_to(3) - 1,
                                                   .count_multiple = up_to(2),
                                                   .allow_cross_region = up_to(2) == 1});
  }
  return lobby;
}

}  // namespace

TEST_CASE("the matcher takes the oldest first, and the largest match that they allow") {
  const Settings pair{.min_count = 2, .max_count = 2};
  const Settings four{.min_count = 4, .max_count = 4};
  const Settings even{.min_count = 2, .max_count = 8, .count_multiple = 2};
  CHECK(Lobby{}.add(1, pair).add(1, pair).add(1, pair).matches() == Matches{{1, 2}});
  CHECK(Lobby{}.add(1, four).add(2, four).add(3, four).matches() == Matches{{1, 3}});
  CHECK(Lobby{}.add(1, even).add(1, even).add(2, even).add(1, even).matches() ==
        Matches{{1, 2, 3}});
  CHECK(Lobby{}.add(3, {}).matches() == Matches{{1}});
  CHECK(
      Lobby{}.add(1, pair).add(1, {.mode = Mode::game_session, .min_count = 2}).matches().empty());
  const Settings far{.region = "far", .min_count = 2};
  CHECK(Lobby{}.add(1, far).add(1, pair).add(1, far).matches() == Matches{{1, 3}});
}

TEST_CASE("a query is read in either system's grammar") {
  const Settings settings{.region = "eu"};
  const Properties properties{{{"role", "tank"},
                               {"map", "old town"},
                               {"level", "10"},
                               {"region", "us"},
                               {"game_mode", "duo"}},
                              {{"skill", 7}}};
  const auto accepts = [&](const char* text) {
    return MatchQuery{text}.accepts({settings, &properties});
  };
  for (const char* text : {"", " * ", "role:tank", "role == \"tank\"", "map:\"old town\"",
                           "level:10", "role != \"healer\"", "skill=7", "skill>=7 and skill<7.5",
                           "skill > -1e3", "region:eu AND game_mode:duo", "NOT rank>1",
                           "not(not(role : tank))", "role:tank OR role:healer AND skill<1"}) {
    CAPTURE(text);
    CHECK(accepts(text));
  }
  for (const char* text : {"role:Tank", "skill:7", "level=10", "rank!=1", "clan != \"a\"",
                           "region:us", "NOT *", "skill>7", "skill!=7", "skill<=6",
                           "(role:tank OR role:healer) AND skill<1", "NOT role:tank OR skill<1"}) {
    CAPTURE(text);
    CHECK_FALSE(accepts(text));
  }
  for (const auto& [text, message] :
       std::map<std::string, std::string>{{"role", "a colon or a comparison at its end"},
                                          {"role:tank skill>1", "the end at 'skill>1'"},
                                          {"(skill>1", "closing parenthesis"},
                                          {"role > \"a\"", "a number"},
                                          {"skill>nan", "a number at 'nan'"},
                                          {"map:\"old", "closing quote"},
                                          {"skill>1 AND", "name of a property"},
                                          {std::string(600, '('), "longer than 512"}})
    CHECK_THROWS_WITH(MatchQuery{text}, mentions(message));
}

TEST_CASE("every query of a match accepts every player of its other entries") {
  const auto asking = [](int count, const char* query) {
    return Settings{.min_count = count, .query = query};
  };
  const auto skill = [](double value) {
    return Properties{.numeric_properties = {{"skill", value}}};
  };
  const auto room = [](const char* name) { return Properties{{{"room", name}}}; };
  const std::size_t at_once = GENERATE(1U, 9U);
  CHECK(Lobby{}
            .add(1, asking(2, "skill>5"), skill(1))
            .add(1, asking(2, "skill>5"), skill(9))
            .add(1, asking(2, "*"), skill(9))
            .matches(at_once) == Matches{{1, 3}});
  CHECK(Lobby{}
            .add(1, asking(3, "skill>5"))
            .add(asking(3, ""), {skill(9), skill(1)})
            .add(2, asking(3, ""), skill(9))
            .matches(at_once) == Matches{{1, 3}});
  CHECK(Lobby{}
            .add(1, asking(2, "room:a"), room("a"))
            .add(1, asking(2, "room:b"), room("b"))
            .add(1, asking(2, "room:b"), room("b"))
            .matches(at_once) == Matches{{2, 3}});
  // The oldest agrees with all but the third, and must not keep the others apart.
  CHECK(Lobby{}
            .add(1, asking(4, "skill!=3"), skill(1))
            .add(1, asking(4, ""), skill(2))
            .add(1, asking(4, ""), skill(3))
            .add(1, asking(4, "skill!=1"), skill(4))
            .add(1, asking(4, ""), skill(5))
            .matches(at_once) == Matches{{2, 3, 4, 5}});
}

TEST_CASE("a range finds its oldest partner, among few or many that it leaves out") {
  const int others = GENERATE(0, 10, 300);
  const auto asking = [](const std::string& query) {
    return Settings{.min_count = 2, .query = query};
  };
  const auto skill = [](double value) {
    return Properties{.numeric_properties = {{"skill", value}}};
  };
  Lobby lobby;
  for (int other = 0; other < others; ++other) lobby.add(1, asking("rank=1"), skill(other + 100));
  lobby.add(1, asking("skill=50"), skill(9))
      .add(1, asking("skill=50"), skill(5))
      .add(1, asking("skill=50"), skill(4));
  lobby.add(1, asking("skill>=5 AND skill<=9"), skill(50))
      .add(1, asking("skill>4 AND skill<9"), skill(50));
  CHECK(lobby.matches(1) == Matches{{others + 1, others + 4}, {others + 2, others + 5}});
}

TEST_CASE("whatever the queries, every match suits all who are in it") {
  std::mt19937 dice{GENERATE(range(0U, 50U))};
  constexpr std::array queries{"", "role:a", "role:b AND skill>0", "NOT role:a",
                               "skill<2 OR region:x"};
  Lobby lobby;
  for (int entry = 0; entry < 60; ++entry) {
    lobby.add(1 + dice() % 2,
              {.region = dice() % 2 == 0 ? "x" : "y",
               .min_count = 3,
               .max_count = 4,
               .allow_cross_region = dice() % 2 == 0,
               .query = queries.at(dice() % queries.size())},
              {{{"role", dice() % 2 == 0 ? "a" : "b"}}, {{"skill", dice() % 3}}});
  }
  const Matches matches = lobby.matches(1 + dice() % 10);
  CHECK(matches.size() > 3);
  for (const Lobby::Ids& match : matches) CHECK(lobby.may_play(match));
}

TEST_CASE("every match suits all who are in it, and none is left among the rest") {
  const auto seed = GENERATE(range(0U, 200U));
  constexpr int entries = 8;
  std::mt19937 dice{seed};
  const Lobby lobby = random_lobby(dice, entries);
  std::set<std::int64_t> matched;
  for (const Lobby::Ids& match : lobby.matches(1 + seed % entries)) {
    CHECK(lobby.may_play(match));
    for (const std::int64_t id : match) CHECK(matched.insert(id).second);
  }
  Matches missed;
  for (unsigned subset = 1; subset < 1U << unsigned{entries}; ++subset) {
    Lobby::Ids ids;
    for (unsigned index = 0; index < entries; ++index) {
      if ((subset >> index & 1U) != 0 && !matched.contains(index + 1)) ids.push_back(index + 1);
    }
    if (!ids.empty() && lobby.may_play(ids)) missed.push_back(ids);
  }
  CHECK(missed.empty());
}

}  // namespace partylog::test
