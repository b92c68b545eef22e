#include <fmt/format.h>

#include <partylog/replay/report.hpp>

#include "engine/simulation/simulator.hpp"
#include "replay/history/names.hpp"
#include "replay/history/search.hpp"
#include "replay/history/shown.hpp"
#include "replay/why/explain.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gated_log.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

std::string why_text(const World& world, const Filter& filter,
                     Recipient recipient = Recipient::staff) {
  std::string text;
  for (const Explanation& setback : explain(*world.log, filter, utc(), recipient).answer)
    text += to_json(setback) + "\n";
  return text;
}

std::string all_shared_with(const World& world, const PlayerId& player) {
  std::string text = why_text(world, {.player = player}, Recipient::player) +
                     report(*world.log, {.player = player}, utc(), {}, Recipient::player).html;
  for (Search search{*world.log, {.player = player}}; const Commit* commit = search.next();) {
    if (const auto shown = shown_to(player, search.party_before(), *commit))
      text += to_sentence(*shown, {utc(), commit->at, {}, Recipient::player}) +
              json_line(shown_json(*shown));
  }
  return text;
}

bool cites(const std::string& text, Position position) {
  return text.find(fmt::format("(#{})", position)) != std::string::npos ||
         text.find(fmt::format("(#{},", position)) != std::string::npos;
}

/// Two players of a story, among others who play at random.
class Plot {
 public:
  explicit Plot(std::uint64_t seed)
      : dice(seed),
        world(Rules::coop(), memory_log(), {.index = {8, 8}, .snapshot_commits = 100}),
        others_(world.state(), 8, seed) {}

  Result run(Request request) {
    wait(dice.one_of<Duration>({0s, 1ms, 700ms}));
    return world.run(std::move(request));
  }
  Position commit(Request request) { return run(std::move(request)).position.value_or(Position{}); }
  Position set(RuleChanges rules) { return commit({.command = SetRules{std::move(rules)}}); }

  void wait(Duration duration) {
    const Time end = world.now + duration;
    while (others_.next_time() < end) others_.play(*world.engine);
    world.now = end;
    world.run({.command = Tick{}});
  }

  Position restart_after(Duration downtime) {
    world.now += downtime;
    return world.run({.command = Resume{}}).position.value_or(Position{});
  }

  Dice dice;
  World world;

 private:
  Simulator others_;
};

struct Cause {
  const char* name;
  /// Begins with lead and victim in a party, and returns the position to blame.
  Position (*plant)(Plot&);
};

constexpr std::array causes{
    Cause{"downtime in the queue",
          [](Plot& plot) {
            plot.run({"lead", Queue{}});
            return plot.restart_after(11min);
          }},
    Cause{"a restart with no reconnect", [](Plot& plot) { return plot.restart_after(5s); }},
    Cause{"downtime with an invite pending",
          [](Plot& plot) {
            plot.run({"victim", Leave{}});
            plot.run({"lead", Invite{"victim"}});
            const Position restart = plot.restart_after(10min);
            plot.run({"victim", Connect{}});
            return restart;
          }},
    Cause{"a shorter grace",
          [](Plot& plot) {
            const Position change = plot.set({{"offline_grace", plot.dice.one_of({"0s", "5s"})}});
            plot.run({"victim", Disconnect{}});
            return change;
          }},
    Cause{"a shorter grace before a restart",
          [](Plot& plot) {
            plot.run({"victim", Disconnect{}});
            const Position change = plot.set({{"offline_grace", "5s"}});
            plot.restart_after(1s);
            return change;
          }},
    Cause{"a shorter heartbeat",
          [](Plot& plot) { return plot.set({{"heartbeat_timeout", "40s"}}); }},
    Cause{"a shorter ticket",
          [](Plot& plot) {
            const Position change = plot.set({{"ticket_ttl", "20s"}});
            // Nobody matches a party with a member offline.
            plot.world.run("lead", Queue{});
            plot.world.run("lead", Disconnect{});
            return change;
          }},
    Cause{"a smaller party",
          [](Plot& plot) {
            const Position change = plot.set({{"max_size", 2}});
            plot.run({"victim", Invite{"third"}});
            plot.run({"lead", Invite{"third"}});
            plot.run({"victim", Leave{}});
            plot.run({"lead", Invite{"third"}});
            plot.run({"third", Accept{.from = "lead"}});
            plot.run({"lead", Invite{"victim"}});
            return change;
          }},
    Cause{"a party that now closes",
          [](Plot& plot) {
            const Position change = plot.set({{"leader_leaves", "close"}});
            plot.run({"lead", Leave{}});
            return change;
          }},
    Cause{"a closed queue",
          [](Plot& plot) {
            const Position change = plot.set({{"queue_enabled", false}});
            plot.run({"lead", Queue{}});
            return change;
          }},
    Cause{"an operator's dequeue",
          [](Plot& plot) {
            const EntryId entry = plot.run({"lead", Queue{}}).entry.value_or(EntryId{});
            return plot.commit({.command = FailQueue{entry}, .origin = "op:sam"});
          }},
    Cause{"an operator's promotion",
          [](Plot& plot) {
            plot.run({"lead", Promote{"victim"}});
            return plot.commit({.command = ForcePromote{"lead", "ticket 5"}, .origin = "op:sam"});
          }},
    Cause{"a backend's kick",
          [](Plot& plot) {
            return plot.commit({.actor = "lead", .command = Kick{"victim"}, .origin = "op:sam"});
          }},
    Cause{"an invite that was never sent",
          [](Plot& plot) {
            const Position drop = plot.commit({"victim", Disconnect{}});
            plot.run({"third", Invite{"victim"}});
            plot.run({"victim", Connect{}});
            return drop;
          }},
};

}  // namespace

TEST_CASE(
    "property: why cites the cause that was planted under random traffic, and no other change") {
  for (std::uint64_t seed = 0; seed < 3 * causes.size(); ++seed) {
    const Cause& cause = causes.at(seed % causes.size());
    INFO(cause.name << ", seed " << seed);
    Plot plot{seed};
    plot.wait(plot.dice.below(60) * 1s);
    const Position earlier_restart = plot.restart_after(1s);
    plot.wait(1s);
    plot.world.gather({"lead", "victim"});
    plot.run({"third", Connect{}});
    const Position harmless = plot.set({{"max_invites", 31}, {"code_ttl", "20s"}});
    plot.wait(plot.dice.below(20) * 1s);
    const Position planted = cause.plant(plot);
    plot.wait(3min);
    plot.world.engine->close();

    const std::string text = why_text(plot.world, {.player = "victim"});
    INFO(text);
    CHECK(cites(text, planted));
    CHECK_FALSE(cites(text, harmless));
    CHECK_FALSE(cites(text, earlier_restart));
    const Commit& commit = plot.world.commits.at(static_cast<std::size_t>(number(planted) - 1));
    CHECK_THAT(text, mentions(commit.request.origin));
    const std::vector<Commit> history = read_all(*plot.world.log, {.player = "victim"});
    CHECK(std::ranges::count(history, planted, &Commit::position) == 1);
  }
}

TEST_CASE("a change of rules is not blamed for a deadline that was set before it") {
  World world{Rules::coop()};
  world.gather({"ann", "bob"});
  world.run("bob", Disconnect{});
  world.wait(1s);
  world.run({.command = SetRules{{{"offline_grace", "10s"}}}});
  world.wait(3min);
  CHECK_THAT(why_text(world, {.player = "bob"}), mentions("2m of grace") && !mentions("rules"));
}

TEST_CASE("whatever a player loses or waits for has an answer") {
  World world{Rules::lobby()};
  world.gather({"ann", "bob"});
  world.run("cy", Connect{});
  const auto last_answer = [&](const char* player) {
    return why_text(world, {.player = player, .since = world.now});
  };
  const auto has = [](const char* kind, const char* cause) {
    return mentions(fmt::format(R"("kind":"{}","cause":"{}")", kind, cause));
  };
  world.run("ann", Invite{"cy"});
  world.wait(1s);
  CHECK_THAT(last_answer("cy"), has("waiting", "invite") && mentions("ann invited cy"));
  world.wait(world.state().rules.invite_ttl - 1s);
  CHECK_THAT(last_answer("cy"), has("invite", "expired"));
  CHECK_THAT(last_answer("ann"), has("invite", "expired"));

  world.run("ann", StartReadyCheck{5s});
  CHECK_THAT(last_answer("ann"), has("waiting", "ready_check") && mentions("where the log ends"));
  world.run("ann", SetSettings{});
  CHECK_THAT(last_answer("bob"), has("ready_check", "cancelled") && mentions("got new settings"));
  world.run("ann", StartReadyCheck{5s});
  world.wait(5s);
  CHECK_THAT(last_answer("ann"), has("ready_check", "expired") && mentions("waiting for bob"));

  world.run("ann", Configure{PartyAccess::request});
  world.run("cy", AskToJoin{.player = "ann"});
  const EntryId entry = world.run("ann", Queue{}).entry.value_or(EntryId{});
  world.run("bob", Disconnect{});
  world.wait(10s);
  world.run("di", Connect{});
  CHECK_THAT(last_answer("cy"), has("waiting", "request"));
  CHECK_THAT(last_answer("ann"), has("waiting", "queue") && mentions("bob was offline for 10s"));
  world.run("bob", Connect{});
  world.run({.command = Match{{entry}, "m"}});
  CHECK_THAT(last_answer("bob"), has("waiting", "match"));
  world.wait(world.state().rules.handoff_ttl);
  CHECK_THAT(last_answer("bob"), has("match", "expired") && mentions("got match m"));

  world.run({.command = SetRules{{{"who_invites", "leader"}}}});
  REQUIRE(world.run("bob", Suggest{"cy"}));
  CHECK_THAT(last_answer("cy"), mentions("ann had not acted on the suggestion of cy"));
}

TEST_CASE("an entry that expires names the absence that held it longest, though that has ended") {
  World world{Rules::lobby()};
  world.gather({"ann", "bob"});
  const EntryId entry = world.run("ann", Queue{.ttl = 2min}).entry.value_or(EntryId{});
  world.run("bob", Disconnect{});
  world.run({.command = Match{{entry}, "m"}});
  world.wait(100s);
  world.run("bob", Connect{});
  world.wait(19s);
  world.run("ann", Disconnect{});
  world.wait(1s);
  CHECK_THAT(why_text(world, {.player = "ann"}),
             mentions("for 1m 41s of that") && mentions("bob was offline for 1m 40s"));
  CHECK(read_all(*world.log, {.party = PartyId{1}, .reason = Reason::not_ready}).size() == 1);
}

TEST_CASE("a restart is not blamed for a deadline that a change of rules has set since") {
  World world{Rules::coop()};
  world.gather({"ann", "bob"});
  for (const Command& command : {Command{SetRules{{{"offline_grace", "never"}}}}, Command{Resume{}},
                                 Command{SetRules{{{"offline_grace", "10s"}}}}}) {
    world.run({.command = command});
    world.wait(10s);
  }
  CHECK_THAT(why_text(world, {.player = "bob"}),
             mentions("from never to 10s") && !mentions("to reconnect"));
}

TEST_CASE("a restart is not blamed for what began after it, within the same millisecond") {
  World world{Rules::lobby()};
  world.run("early", Connect{});
  world.run({.command = Resume{}});
  world.gather({"ann", "bob"});
  world.run("cy", Connect{});
  world.run("ann", Invite{"cy"});
  world.run("bob", Disconnect{});
  CHECK_THAT(why_text(world, {.player = "cy"}),
             mentions("still had the invite") && !mentions("restarted"));
  world.wait(1h);
  CHECK_THAT(why_text(world, {.player = "cy"}), mentions("expired") && !mentions("restarted"));
  CHECK_THAT(why_text(world, {.player = "bob"}), mentions("2m of grace") && !mentions("restarted"));
}

TEST_CASE("refusals that are told as one keep their origins") {
  const World world;
  for (const char* origin : {"op:kim", "", "web"})
    world.run({.actor = "ann", .command = Leave{}, .origin = origin});
  CHECK_THAT(why_text(world, {.player = "ann"}),
             mentions("3 times") && mentions("from op:kim and web"));
}

TEST_CASE(
    "refusals that were only counted are found at their times, by their sender and their target") {
  // In the second, each commit is a segment of the index.
  World world{{}, memory_log(), GENERATE(MaintenancePlan{}, MaintenancePlan{.index = {1, 1, 4}})};
  for (const char* player : {"pest", "bob"}) world.run(player, Connect{});
  for (int second = 0; second < 40; ++second, world.now += 1s)
    world.run({"pest", Invite{second < 30 ? "bob" : "other" + std::to_string(second)}},
              {.veto = true});
  // The counts are recorded after their time, or on closing before it.
  GENERATE(true, false) ? world.wait(1h) : world.reopen();
  world.engine->close();

  const Filter window{.since = start + 25s, .until = start + 26s, .refused = true, .counted = true};
  for (const char* player : {"pest", "bob"}) {
    Filter own = window;
    own.player = player;
    CHECK_THAT(why_text(world, own),
               mentions("from 21:00:20 to 21:00:39") && mentions("10 vetoed (10 at bob)"));
    CHECK(read_all(*world.log, own).size() == 1);
  }
  CHECK(why_text(world, {.player = "pest", .since = start + 45s}).empty());
  CHECK(read_all(*world.log, {.since = window.since, .until = window.until, .refused = true})
            .empty());
  CHECK_THAT(why_text(world, {.player = "pest"}, Recipient::player),
             mentions("10 not_allowed") && !mentions("veto"));
  CHECK(why_text(world, {.player = "bob"}, Recipient::player).empty());
}

TEST_CASE("the targets of counted refusals are bounded") {
  World world;
  for (int round = 0; round < 100; ++round) world.run("pest", Invite{std::to_string(round)});
  world.wait(1min);
  const RefusalCount& count = world.commits.back().events.at(0).as<RefusalsCounted>()->counts.at(0);
  CHECK(count.count == 80);
  CHECK(count.targets.size() == limits::counted_targets);
}

TEST_CASE("why reads no more for each refusal when there are more of them") {
  const auto frames_for = [](int refusals) {
    const auto log = std::make_shared<GatedLog>();
    World world{{}, log};
    for (int round = 0; round < refusals; ++round, world.now += 4s) {
      world.run("ann", Connect{});
      world.run("ann", Leave{});
    }
    world.engine->close();
    log->take_frames_read();
    REQUIRE(why(*log, "ann", utc()).setbacks.at(0).positions.size() ==
            static_cast<std::size_t>(refusals));
    return log->take_frames_read();
  };
  CHECK(frames_for(500) <= 11 * frames_for(50));
}

TEST_CASE("property: a sentence has the name of its time, with or without an index") {
  check_property([] {
    const Script script = draw_script();
    World world{{}, memory_log(), eager_maintenance};
    for (const std::uint64_t seed : script.steps) {
      Dice dice{seed};
      world.run(dice.among(cast()), Connect{.name = dice.one_of({"", "", "", "Ace", "Bo"})});
    }
    world.engine->close();
    CommitCache with_index{*world.log};
    Names indexed{with_index};
    const auto plain = log_of(world.commits);
    CommitCache without{*plain};
    Names scanned{without};
    std::map<PlayerId, std::string> latest;
    for (Dice dice{1}; const Commit& commit : world.commits) {
      const auto* connect = std::get_if<Connect>(&commit.request.command);
      if (connect != nullptr && !connect->name.empty())
        latest[commit.request.actor] = connect->name;
      const PlayerId& player = dice.among(cast());
      expect(indexed.of(player, commit.position) == latest[player] &&
                 scanned.of(player, commit.position) == latest[player],
             world, "it is the last name");
    }
  });
}

TEST_CASE("why shows names beside ids") {
  const World world;
  world.gather({"u1", "u2"});
  world.run("u1", Connect{.name = "Ann\x1b[2J"});
  world.run("u2", Connect{.name = "Bob"});
  world.run("u2", Kick{"u1"});
  CHECK(why(*world.log, "u2", utc()).setbacks.at(0).text ==
        "u2 (Bob) tried to kick u1 (Ann\\u001b[2J) at 21:00:00 (#8): not_leader. u1 "
        "(Ann\\u001b[2J) led party 1.");
}

TEST_CASE("property: what is shared has nothing of operators, blocks, or what others did unseen") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules};
    RandomPlay play{world};
    const PlayerId& player = cast().front();
    for (const std::uint64_t seed : script.steps) {
      Step step = play.make(seed);
      step.request.origin = "SECRET";
      step.facts.veto = seed % 5 == 0;
      std::visit(
          [&](auto& command) {
            if constexpr (requires { command.note; }) command.note = "SECRET";
            if constexpr (requires { command.session; })
              command.session += step.request.actor != player ? "SECRET" : "";
          },
          step.request.command);
      play.run(step);
    }
    world.engine->close();

    const std::string text = all_shared_with(world, player);
    std::vector<std::string> forbidden{"SECRET",     "veto",          "not_friends",
                                       "attitude",   "party_private", "check_on_entry",
                                       "by banning", ", an operator"};
    for (const PlayerId& other : std::span{cast()}.subspan(1)) {
      for (const char* deed : {" tried to", " declined", " lost their seat", " was kicked",
                               " was removed", " rejected"})
        forbidden.push_back(other.str() + deed);
    }
    for (const std::string& word : forbidden)
      expect(text.find(word) == std::string::npos, world,
             fmt::format("'{}' is not in\n{}", word, text));
  });
}

}  // namespace partylog::test
