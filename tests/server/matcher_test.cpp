#include "server/matchmaking/matcher.hpp"

#include <deque>
#include <random>
#include <set>

#include "tests/support/catch.hpp"

namespace partylog::test {
namespace {

/// Entries with the ids 1, 2 and so on.
class Lobby {
 public:
  Lobby& add(std::size_t size, Settings settings) {
    entries_.push_back({.id = EntryId{std::ssize(entries_) + 1},
                        .tickets = std::vector<TicketHolder>(size),
                        .settings = std::make_shared<Settings>(std::move(settings))});
    return *this;
  }

  using Ids = std::vector<std::int64_t>;

  std::vector<Ids> matches() const {
    std::vector<const Entry*> queue(entries_.size());
    std::ranges::transform(entries_, queue.begin(), [](const Entry& entry) { return &entry; });
    std::vector<Ids> found;
    for (const Match& match : server::find_matches(queue))
      std::ranges::transform(match.entries, std::back_inserter(found.emplace_back()),
                             number<EntryId>);
    return found;
  }

  bool may_play(const Ids& ids) const {
    int total = 0;
    for (const std::int64_t id : ids) total += static_cast<int>(at(id).tickets.size());
    return std::ranges::all_of(ids, [&](std::int64_t id) {
      const Settings& own = *at(id).settings;
      const auto suits = [&](std::int64_t other) {
        const Settings& theirs = *at(other).settings;
        return own.game_mode == theirs.game_mode &&
               (own.allow_cross_region || own.region == theirs.region);
      };
      return own.min_count <= total && total <= own.max_count && total % own.count_multiple == 0 &&
             std::ranges::all_of(ids, suits);
    });
  }

 private:
  const Entry& at(std::int64_t id) const { return entries_.at(static_cast<std::size_t>(id - 1)); }

  std::deque<Entry> entries_;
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
  CHECK(Lobby{}.add(3, {}).add(1, {.query = "a"}).matches() == Matches{{1}});
  CHECK(
      Lobby{}.add(1, pair).add(1, {.mode = Mode::game_session, .min_count = 2}).matches().empty());
  const Settings far{.region = "far", .min_count = 2};
  CHECK(Lobby{}.add(1, far).add(1, pair).add(1, far).matches() == Matches{{1, 3}});
}

TEST_CASE("every match suits all who are in it, and none is left among the rest") {
  const auto seed = GENERATE(range(0U, 200U));
  constexpr int entries = 8;
  std::mt19937 dice{seed};
  const Lobby lobby = random_lobby(dice, entries);
  std::set<std::int64_t> matched;
  for (const Lobby::Ids& match : lobby.matches()) {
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
