#include <regex>

#include <partylog/engine/configuration.hpp>
#include <partylog/replay/reader.hpp>

#include "engine/decide/decide.hpp"
#include "projections/state/evolve.hpp"
#include "replay/past/past_states.hpp"
#include "replay/rerun/recorded_oracle.hpp"
#include "replay/rerun/sandbox.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gated_log.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

/// Plays a script, with names, restarts, prunes and erasures among its steps.
Dice play_with_upkeep(World& world, const Script& script) {
  RandomPlay play{world};
  for (const std::uint64_t seed : script.steps) {
    play.play(seed);
    Dice dice{seed + 1};
    if (dice.chance(10)) world.run(dice.among(cast()), Connect{.name = dice.one_of({"Al", "Bo"})});
    if (dice.chance(1)) world.engine->prune(dice.among(world.commits).at);
    if (dice.chance(1)) world.erase({dice.among(cast())});
  }
  world.engine->close();
  return Dice{script.steps.size()};
}

/// The records of `state` that `is_wanted` holds for.
std::string text_of(const State& state, const std::function<bool(const Record&)>& is_wanted) {
  std::string text = json_line(as_json(state.rules)) + to_string(state.time);
  for_each_record(state, [&](const Record& record) {
    if (is_wanted(record)) text += json_line(as_json(record));
  });
  return text;
}

bool belongs_to(const Record& record, const PlayerId& player) {
  const auto* cooldown = std::get_if<Cooldown>(&record.content);
  if (cooldown != nullptr) return cooldown->player == player;
  if (const auto* profile = std::get_if<Profile>(&record.content)) return profile->player == player;
  // A party that only remembers them, as in a ban, is none of theirs.
  if (const auto* stored = std::get_if<StoredParty>(&record.content)) {
    const Party& party = stored->party;
    return party.has(player) || names(party.requests, player) ||
           std::ranges::count(party.suggested, player, &Suggestion::player) > 0;
  }
  return names(record, player) && !std::holds_alternative<JoinCode>(record.content) &&
         !std::holds_alternative<Receipt>(record.content) &&
         !std::holds_alternative<PendingErasure>(record.content);
}

bool belongs_to(const Record& record, PartyId party) {
  return names(record, party) && !std::holds_alternative<Cooldown>(record.content) &&
         !std::holds_alternative<Receipt>(record.content) &&
         !std::holds_alternative<Globals>(record.content);
}

/// Without the ids that it makes, which an excerpt cannot know.
std::string decision_on(const State& state, const Commit& commit) {
  RecordedOracle oracle{commit};
  Decision decision = decide(state, state.rules, commit.request, commit.at, oracle);
  for_each_of<PartyId, InviteId, CodeId, EntryId, TicketId>(decision.events,
                                                            [](auto& id) { id = {}; });
  for_each_of<Handoff>(decision.events, [](Handoff& handoff) { handoff.token = {}; });
  return to_json(Commit{.events = decision.events, .refusal = decision.refusal});
}

/// Its derived data cannot be read, so every past state is folded whole.
class WithoutDerivedData final : public DerivedData {
 public:
  std::vector<std::string> names() const override { throw StoreError("unreadable"); }
  std::string get_part(const std::string& /*name*/, ByteRange /*range*/) const override {
    return {};
  }
  void put(const std::string& /*name*/, std::string_view /*bytes*/) override {}
  void remove(const std::string& /*name*/) override {}
  std::vector<StoreNumber> stores() const override { return {}; }
  std::unique_ptr<SortedStore> read_store(StoreNumber /*number*/) override { return nullptr; }
  std::unique_ptr<SortedStore> write_store(StoreNumber /*number*/) override { return nullptr; }
  void remove_store(StoreNumber /*number*/) override {}
};

std::string answers_about(const Reader& reader, const PlayerId& player, Time moment) {
  std::string text = to_json(reader.show({.moment = {.at = moment}, .player = player})) +
                     to_json(reader.timeline({.player = player})) +
                     to_json(reader.timeline({.party = PartyId{2}, .since = moment}));
  for (const Explanation& each : reader.why({player}).items) text += to_json(each) + '\n';
  for (const Explanation& each : reader.why({player, {}, moment}).items) text += to_json(each);
  for (const Teammate& each : reader.teammates({player}).items) text += to_json(each) + '\n';
  for (const HistoryLine& line :
       reader.history({.filter = {.party = PartyId{1}}, .states = true}).items)
    text += to_json(line) + '\n';
  if (reader.history({.filter = {.player = player}}).items.empty()) return text;
  try {
    for (const std::string& line : reader.extract({.player = player}, Naming::real).lines)
      text += line + '\n';
  } catch (const InputError& error) {
    text += error.what();
  }
  return text;
}

}  // namespace

TEST_CASE("property: a slice is its part of the whole state, also after a prune and an erasure") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules, memory_log(), eager_maintenance};
    Dice dice = play_with_upkeep(world, script);
    Log& log = *world.log;
    if (dice.chance(30)) remove_snapshots_through(log, known_end(log));
    CommitCache commits{log, dice.chance(80) ? Index{log} : Index{}};
    Slices slices{commits, INT64_MAX / 2};

    const Projection first = beginning_of(log);
    State& whole = *first.state;
    const auto check = [&](const auto& subject, const Subjects& subjects) {
      const auto is_own = [&](const Record& record) { return belongs_to(record, subject); };
      const std::string part = text_of(*excerpt(slices, whole.position, subjects), is_own);
      expect(part == text_of(whole, is_own), world,
             fmt::format("at {}, {} is {}", number(whole.position), part, text_of(whole, is_own)));
    };
    for (const Commit& commit : read_all(log)) {
      if (whole.position > Position{} && !is_bookkeeping(commit.request.command)) {
        const auto part = excerpt(slices, whole.position, {.commit = &commit});
        expect(is_host_change(commit) || decision_on(*part, commit) == decision_on(whole, commit),
               world, fmt::format("an excerpt decides {} the same", number(commit.position)));
      }
      evolve(whole, commit);
      const PlayerId& player = dice.among(cast());
      if (dice.chance(30)) check(player, {.followed = {player}});
      const PartyId party = whole.last.party - dice.below(3);
      if (dice.chance(30)) check(party, {.parties = {party}});
    }
  });
}

TEST_CASE("property: a question has the same answer from slices as from whole states") {
  check_property([] {
    const Script script = draw_script();
    const auto log = std::make_shared<GatedLog>();
    World world{script.rules, log, eager_maintenance};
    Dice dice = play_with_upkeep(world, script);
    const Reader reader = Reader::open(log, {.zone = utc()});
    const Time moment = std::max(dice.among(world.commits).at, reader.extent().first_at);
    const PlayerId& player = dice.among(cast());
    const std::string sliced = answers_about(reader, player, moment);
    log->replace_derived(std::make_unique<WithoutDerivedData>());
    const std::string whole = answers_about(reader, player, moment);
    const auto from = static_cast<std::size_t>(std::max<std::ptrdiff_t>(
        std::ranges::mismatch(sliced, whole).in1 - sliced.begin() - 200, 0));
    expect(sliced == whole, world,
           fmt::format("{}\nis\n{}", sliced.substr(from, 500), whole.substr(from, 500)));
  });
}

TEST_CASE("property: a fork of what can reach a player gives what a fork of everything does") {
  check_property([] {
    const Script script = draw_script();
    const auto log = std::make_shared<GatedLog>();
    World world{script.rules, log, eager_maintenance};
    Dice dice = play_with_upkeep(world, script);
    const auto changes = dice.one_of<RuleChanges>({{{"offline_grace", "7s"}},
                                                   {{"invite_ttl", "1h"}, {"code_ttl", "1h"}},
                                                   {{"max_size", "2"}}});
    // In a long window, everybody reaches everybody.
    const auto last = static_cast<std::size_t>(dice.below(world.commits.size()));
    const RedecideQuestion question{
        .changes = changes,
        .from = world.commits[last - std::min<std::size_t>(last, 12)].at,
        .player = dice.among(cast()),
        .until = world.commits[last].at};
    const auto fork = [&]() -> std::string {
      try {
        Comparison comparison = redecide(*log, question, utc());
        comparison.reach.reset();
        // What only a fork makes is numbered in order, among all that it runs.
        return std::regex_replace(
            to_json(comparison),
            std::regex{R"((party|invite|code|code_id|entry|ticket|"id)(":| )\d+)"}, "$1");
      } catch (const InputError& error) {
        return error.what();
      }
    };
    const std::string narrow = fork();
    log->replace_derived(std::make_unique<WithoutDerivedData>());
    expect(narrow == fork(), world, fmt::format("{}\nis\n{}", narrow, fork()));
  });
}

TEST_CASE("a fork runs those who can reach its subject, also by a code that had expired") {
  World world{with_changes(Rules::casual(), {{"code_ttl", "10s"}})};
  world.gather({"ann", "bob"});
  world.gather({"cat", "dan"});
  world.run("eve", Connect{});
  const std::string code = world.run("ann", CreateCode{}).code;
  world.wait(1min);
  REQUIRE(world.run("eve", Join{code}).refusal);
  const Comparison fork = redecide(*world.log, {.changes = {{"code_ttl", "1h"}}, .player = "bob"});
  CHECK(fork.reach == 3);
  CHECK(fork.endings->anew.party->has("eve"));
}

TEST_CASE("a question about a player reads no more in a game with ten times the others") {
  const auto frames_read = [](int others) {
    const auto log = std::make_shared<GatedLog>();
    World world{Rules::lobby(), log, {.index = {4, 4, 16}, .snapshot_commits = 64}};
    world.gather({"ann", "bob"});
    world.run("ann", Configure{.access = PartyAccess::locked});
    const PartyId party = world.view().party_of("ann")->id;
    world.run("cat", Connect{});
    for (int round = 0; round < 4; ++round) {
      for (int other = 0; other < others; ++other) {
        const PlayerId stranger = fmt::format("{}-{}", round, other);
        world.run(stranger, Connect{});
        world.run(stranger, Enter{party});
      }
      world.run("cat", Enter{party});
    }
    for (int filler = 0; filler < 32; ++filler) world.run("dan", Connect{});
    world.engine->close();

    const Reader reader = Reader::open(log, {.zone = utc()});
    log->take_frames_read();
    CHECK_THAT(reader.why({"cat"}).items.at(0).text, mentions("locked, as ann had set it"));
    CHECK(reader.show({.player = "bob"}).parties.size() == 1);
    CHECK(reader.teammates({"bob"}).items.size() == 1);
    return log->take_frames_read();
  };
  CHECK(frames_read(4000) < frames_read(400) * 3 / 2);
}

}  // namespace partylog::test
