#include <set>

#include <partylog/replay/past.hpp>
#include <partylog/replay/redecide.hpp>

#include "log/codec/encoding.hpp"
#include "log/json/json.hpp"
#include "projections/json.hpp"
#include "projections/state/invariants.hpp"
#include "projections/state/text_map.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/naive_model.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

/// Plays a random script, and calls `after` with each step and its result.
void play_script(const std::function<void(World&, const Step&, const Result&)>& after) {
  const Script script = draw_script();
  World world{script.rules};
  RandomPlay play{world};
  for (const std::uint64_t seed : script.steps) {
    const Step step = play.make(seed);
    after(world, step, play.run(step));
  }
}

void expect_sound_rosters(const World& world) {
  const View view = world.view();
  std::map<PlayerId, const Party*> seats;
  for (const Party* party : view.parties()) {
    expect(party->has(party->leader), world, "the leader is a member");
    for (const Member& member : party->members)
      expect(seats.emplace(member.id, party).second, world, "nobody is in two parties");
  }
  for (const PlayerId& player : cast())
    expect(view.party_of(player) == seats[player], world, "party_of agrees with the rosters");
  for (const PendingInvite& invite : view.invites()) {
    expect(!invite.party || !view.party(*invite.party)->has(invite.to), world,
           "no invite leads to its target's own party");
  }
}

void expect_whole_match(const World& world, const Match& match, const Result& result) {
  std::vector<EntryId> matched;
  for (const Event& event : result.events) {
    if (const auto* entry = event.as<Matched>()) matched.push_back(entry->entry);
  }
  expect(matched == (result ? match.entries : std::vector<EntryId>{}), world,
         "entries match all or not at all");
}

/// The commits without what depends on how a run was cut into writers.
std::vector<std::string> content_of(std::vector<Commit> commits) {
  for (Commit& commit : commits) commit.release.clear();
  return exactly(commits);
}

NaiveModel::Roster as_the_model_has_it(const Party* party) {
  NaiveModel::Roster roster{.id = party->id,
                            .leader = party->leader,
                            .version = party->version,
                            .max_size = party->max_size,
                            .access = party->access,
                            .listed = party->listed,
                            .data = or_empty(party->data),
                            .tags = or_empty(party->tags),
                            .ready_check_ends = party->ready_check_ends_at,
                            .banned = {party->banned.begin(), party->banned.end()}};
  for (const Member& member : party->members) {
    roster.members.push_back(member.id);
    if (member.data) roster.member_data[member.id] = *member.data;
    if (member.ready) roster.ready.insert(member.id);
  }
  for (const JoinRequest& request : party->requests)
    roster.requests[request.player] = {request.with_party, request.expires_at};
  return roster;
}

void compare_with_model(const Script& script) {
  World world{script.rules};
  NaiveModel model{script.rules};
  RandomPlay play{world, Repertoire::core};
  for (const std::uint64_t seed : script.steps) {
    const Step step = play.make(seed);
    const Result result = play.run(step);
    const std::optional<Reason> reason = model.run(step.request, step.facts, step.at);
    expect(result ? !reason : reason == result.reason(), world,
           reason ? name_of(*reason) : "it is accepted");
    const bool same_parties =
        std::ranges::equal(model.parties(), world.view().parties(), {}, {}, as_the_model_has_it);
    const bool same_invites = std::ranges::equal(
        model.invites(), world.view().invites(),
        [](const auto& naive, const PendingInvite& invite) {
          return naive.id == invite.id && naive.from == invite.from && naive.to == invite.to &&
                 naive.expires_at == invite.expires_at && naive.with_party == invite.with_party;
        });
    expect(same_parties, world, "the parties are the model's");
    expect(same_invites, world, "the invites are the model's");
  }
}

}  // namespace

TEST_CASE("property: live, replayed and reopened states have one digest") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules, memory_log(), eager_maintenance};
    play_all(world, script);
    const std::string live = world.view().digest();
    world.reopen();
    expect(replay(*world.log).state.digest() == live, world, "a replay gives the live state");
    expect(world.view().digest() == live, world, "a reopen gives the live state");
  });
}

TEST_CASE("property: rosters, invites and entries stay sound") {
  check_property([] {
    play_script([](World& world, const Step& step, const Result& result) {
      expect_sound_rosters(world);
      if (std::ranges::any_of(result.events,
                              [](const Event& event) { return event.as<Joined>() != nullptr; })) {
        const int limit = std::min(result.party->max_size, world.state().rules.max_size);
        expect(std::ssize(result.party->members) <= limit, world, "nobody joins past the limit");
      }
      if (const auto* match = std::get_if<Match>(&step.request.command))
        expect_whole_match(world, *match, result);
      check_invariants(world.state());
    });
  });
}

TEST_CASE("property: a refusal changes nothing but the count of wrong codes") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules};
    RandomPlay play{world};
    for (const std::uint64_t seed : script.steps) {
      const Step step = play.make(seed);
      world.wait(step.at - world.now);
      // A commit at this time, so that what lapses silently has lapsed in both digests.
      world.run("nobody", Disconnect{});
      const std::string before = world.view().digest();
      const Result result = play.run(step);
      if (result) continue;
      const bool missed = result.reason() == Reason::invalid_code &&
                          std::holds_alternative<Join>(step.request.command);
      const bool only_counted =
          result.events.size() == 1 && result.events.front().as<CodeMissed>() != nullptr;
      expect(missed ? only_counted : world.view().digest() == before, world,
             "a refusal changes nothing");
    }
  });
}

TEST_CASE("property: a retry changes nothing and gets the first result") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules};
    RandomPlay play{world};
    for (const std::uint64_t seed : script.steps) {
      Step step = play.make(seed);
      step.request.request_id = std::to_string(seed);
      step.request.client = false;
      const Result first = play.run(step);
      if (!first || !first.position) continue;
      if (seed % 16 == 0) world.reopen();
      world.wait(0s);
      const Position end = world.state().position;
      const Result again = play.run(step);
      expect(again.repeated && again.position == first.position && again.invite == first.invite &&
                 again.entry == first.entry && again.code.empty() &&
                 party_json(again.party.get()) == party_json(first.party.get()),
             world, "a retry gets the first result");
      expect(world.state().position == end, world, "a retry writes nothing");
    }
  });
}

TEST_CASE("property: versions rise by one at most, and with every visible change") {
  check_property([] {
    std::map<PartyId, Version> versions;
    std::map<PartyId, Party> shown;
    std::size_t seen = 0;
    play_script([&](World& world, const Step& /*step*/, const Result& /*result*/) {
      for (; seen < world.commits.size(); ++seen) {
        for (const std::map before = versions; const Event& event : world.commits[seen].events) {
          if (!event.party) continue;
          const Version earlier =
              before.contains(*event.party) ? before.at(*event.party) : Version{};
          expect(event.version == earlier || event.version == earlier + 1, world,
                 "a version never falls or jumps");
          versions[*event.party] = event.version.value_or(Version{});
        }
      }
      for (const Party* party : world.view().parties()) {
        const Party was = std::exchange(shown[party->id], *party);
        const bool looks_the_same =
            was.leader == party->leader && was.state == party->state &&
            std::ranges::equal(was.members, party->members,
                               [](const Member& one, const Member& other) {
                                 return one.id == other.id && one.ready == other.ready;
                               });
        expect(was.members.empty() || looks_the_same || party->version > was.version, world,
               "a change moves the version");
      }
    });
  });
}

TEST_CASE("property: ticking and batching never change the commits") {
  check_property([] {
    const Script script = draw_script();
    World plain{script.rules};
    World busy{script.rules};
    RandomPlay play{plain};
    for (const std::uint64_t seed : script.steps) {
      const Step step = play.make(seed);
      play.run(step);
      // A host that is down does not tick.
      for (Dice dice{~seed};
           !std::holds_alternative<Resume>(step.request.command) && dice.chance(60);) {
        busy.now += (step.at - busy.now) * dice.below(5) / 4;
        busy.engine->tick(dice.one_of({0us, 1000000us}));
        if (dice.chance(20)) busy.engine->poll();
      }
      if (std::holds_alternative<Resume>(step.request.command)) busy.engine->flush();
      busy.now = step.at;
      expect(busy.engine->submit(Request{step.request}, {}, step.facts), plain, "there is room");
    }
    for (World* world : {&plain, &busy}) world->wait(0s);
    expect(content_of(plain.commits) == content_of(busy.commits), plain, "both logs are the same");
  });
}

TEST_CASE("property: once everyone has left and time has passed, nothing is kept") {
  check_property([] {
    Script script = draw_script();
    script.rules.handoff_ttl = script.rules.ticket_ttl = script.rules.offline_grace =
        script.rules.reconnect_grace = 60s;
    script.rules.require_connection = true;
    World world{script.rules};
    RandomPlay play{world};
    for (const std::uint64_t seed : script.steps) {
      const Step step = play.make(seed);
      if (!std::holds_alternative<SetRules>(step.request.command)) play.run(step);
    }
    for (const PlayerId& player : cast()) {
      for (const char* session : {"", "phone"}) world.run(player, Disconnect{session});
      world.run({.command = Unsuspend{player, "it has no end"}});
    }
    world.wait(1h);
    world.run("nobody", Disconnect{});
    const State& state = world.state();
    expect(state.size() == 0 && !state.timers.earliest() && state.codes_by_hash.empty() &&
               state.asked.empty() && state.finder.size() == 0,
           world, "every map is empty");
  });
}

TEST_CASE("property: the engine agrees with a naive model") {
  check_property([] {
    // Some of what it compares, such as an heir among offline members, takes a long game to come
    // up.
    for (int game = 0; game < 4; ++game) compare_with_model(draw_script());
  });
}

TEST_CASE("property: deciding a log again gives the same outcomes") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules};
    play_all(world, script);
    const Comparison comparison = redecide(*world.log);
    expect(comparison.divergences() == 0 && comparison.undecidable == 0, world, "nothing diverges");
  });
}

}  // namespace partylog::test
