#include <set>

#include <fmt/format.h>

#include <partylog/replay/redecide.hpp>
#include <partylog/replay/why.hpp>

#include "engine/join_code.hpp"
#include "log/codec/keyed_hashes.hpp"
#include "log/json/json.hpp"
#include "projections/json.hpp"
#include "projections/state/text_map.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

using Parties = std::map<PartyId, Party>;

Parties copy_of_parties(const View& view) {
  Parties parties;
  for (const Party* party : view.parties()) parties[party->id] = *party;
  return parties;
}

std::vector<PlayerId> joiners_in(const Commit& commit) {
  std::vector<PlayerId> joiners;
  for (const Event& event : commit.events) {
    if (const auto* joined = event.as<Joined>()) joiners.push_back(joined->player);
  }
  return joiners;
}

TextMap many_keys(int count, const std::string& value = "v") {
  TextMap map;
  for (int key = 0; key < count; ++key) map[std::to_string(key)] = value;
  return map;
}

}  // namespace

TEST_CASE("property: nobody is seated past a ban, a lock or a veto") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules};
    std::set<std::pair<PlayerId, PlayerId>> blocks;
    world.veto = [&](const PlayerId& from, const PlayerId& to) {
      return blocks.contains({from, to});
    };
    RandomPlay play{world};
    for (const std::uint64_t seed : script.steps) {
      if (Dice dice{~seed}; dice.chance(20))
        blocks = {{dice.among(cast()), dice.among(cast())},
                  {dice.among(cast()), dice.among(cast())}};
      Step step = play.make(seed);
      step.facts.veto.reset();
      world.wait(step.at - world.now);
      const Parties before = copy_of_parties(world.view());
      if (const Result result = play.run(step); !result.position || result.repeated) continue;
      const std::vector<PlayerId> joiners = joiners_in(world.commits.back());
      for (const PlayerId& joiner : joiners) {
        const Party& party = *world.view().party_of(joiner);
        const Party& was = before.contains(party.id) ? before.at(party.id) : party;
        expect(was.access != PartyAccess::locked, world, "nobody joins a locked party");
        expect(std::ranges::count(was.banned, joiner) == 0, world, "no banned player joins");
        for (const Member& member : party.members) {
          const bool meet = std::ranges::count(joiners, member.id) == 0;
          const bool is_blocked =
              blocks.contains({joiner, member.id}) || blocks.contains({member.id, joiner});
          expect(!(world.state().rules.check_on_entry && meet && is_blocked), world,
                 "no blocked pair meets");
        }
      }
    }
  });
}

TEST_CASE("property: a merge moves everyone or no one, wherever a crash cuts the log") {
  int merges = 0;
  check_property([&] {
    const Script script = draw_script();
    World world{script.rules};
    RandomPlay play{world};
    for (const std::uint64_t seed : script.steps) {
      const Step step = play.make(seed);
      world.wait(step.at - world.now);
      const Parties before = copy_of_parties(world.view());
      const Result result = play.run(step);
      const auto left = std::ranges::find(result.events, "merged", cause_of);
      if (left == result.events.end()) continue;
      const Party& old = before.at(left->party.value());
      merges += old.members.size() > 1 ? 1 : 0;
      expect(std::ranges::equal(joiners_in(world.commits.back()), old.members, {}, {}, &Member::id),
             world, "all move, in join order");
      for (const bool was_stored : {false, true}) {
        const Engine reopened = Engine::open(
            log_of({world.commits.begin(), world.commits.end() - (was_stored ? 0 : 1)}),
            {.resume = false, .max_clock_leap = never});
        const PartyId expected = was_stored ? world.view().party_of(old.leader)->id : old.id;
        for (const Member& member : old.members)
          expect(reopened.party_of(member.id)->id == expected, world, "the movers are together");
        expect((reopened.party(old.id) == nullptr) == was_stored, world, "the old party closes");
      }
    }
  });
  CHECK(merges > 0);
}

TEST_CASE("property: an outsider learns nothing of a party beyond its listing") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules};
    RandomPlay play{world};
    for (const std::uint64_t seed : script.steps) {
      const Step step = play.make(seed);
      const Result result = play.run(step);
      const View view = world.view();
      const PlayerId& player = step.request.actor;
      expect(result.repeated || !result.party || result.party->has(player), world,
             "a result has only one's own party");
      for (const Party* party : view.parties()) {
        const std::optional<Party> seen = view.party_as_seen_by(player, party->id);
        if (party->has(player)) continue;
        const bool is_invited =
            std::ranges::count(view.invites_to(player), party->id, &PendingInvite::party) > 0;
        expect(seen.has_value() == is_invited, world, "only an invitee sees a party from outside");
        expect(
            !seen || (to_json(*seen).find("secret") == std::string::npos &&
                      to_json(*seen).find("host_data") == std::string::npos &&
                      seen->banned.empty() && seen->requests.empty() && !seen->ready_check_ends_at),
            world, "an invitee sees no data, bans, requests or ready check");
      }
      const json::value found =
          json_value([&](JsonWriter& out) { write_listings(out, view.find({.seats = 0})); });
      for (const json::value& listing : found.as_array()) {
        expect(listing.as_object().size() == 7 &&
                   json::serialize(listing).find("secret") == std::string::npos,
               world, "a listing has its seven fields");
      }
    }
  });
}

TEST_CASE("under check_on_entry, a veto hook that throws keeps the way in shut, and why says so") {
  World world{Rules::lobby()};
  world.gather({"ann", "bob"});
  world.run("cy", Connect{});
  world.run("ann", Invite{"cy"});
  world.veto = [](const PlayerId& from, const PlayerId& /*to*/) -> bool {
    if (from == "bob") throw std::runtime_error("the blocklist is down");
    return false;
  };
  CHECK(world.run("cy", Accept{.from = "ann"}).reason() == Reason::vetoed);
  CHECK_THAT(why(*world.log, "cy", utc()).setbacks.at(0).text,
             mentions("veto hook or policy service failed"));
  world.veto = {};
  CHECK(world.run("cy", Accept{.from = "ann"}));
}

TEST_CASE("a replay under other rules shows each of the lobby's") {
  const auto [rule, value, kind] = GENERATE(table<std::string, std::string, std::string>({
      {"invite_cooldown", "2s", "invite: cooldown -> ok"},
      {"reusable_codes", "false", "join: other events"},
      {"leader_timeout", "5s", "lead timer: only in the fork"},
      {"check_on_entry", "false", "accept: vetoed -> ok"},
  }));
  World world{Rules::lobby()};
  world.gather({"ann", "bob"});
  const std::string code = world.run("ann", CreateCode{}).code;
  world.run("cy", Connect{});
  for (int use = 0; use < 3; ++use) {
    REQUIRE(world.run("cy", Join{code}));
    world.run("cy", Leave{});
  }
  world.run("ann", Invite{"cy"});
  world.run({"cy", Accept{.from = "ann"}}, {.veto = true});
  world.run("cy", Decline{.from = "ann"});
  world.wait(5s);
  world.run("ann", Invite{"cy"});
  world.run("ann", Disconnect{});
  world.wait(20s);
  CHECK(redecide(*world.log, {.changes = {{rule, value}}}).kinds.at(0).name == kind);
}

TEST_CASE("data stays within its limits") {
  const World world{Rules::lobby()};
  world.run("ann", Connect{});
  CHECK(world.run("ann", Create{.tags = many_keys(33)}).reason() == Reason::too_much_data);
  REQUIRE(world.run("ann", Create{.data = many_keys(32, std::string(1024, 'v')),
                                  .tags = many_keys(32, std::string(128, 'v'))}));
  CHECK(world.run("ann", SetData{{{"new", "v"}}}).reason() == Reason::too_much_data);
  CHECK(world.run("ann", SetData{{{"0", ""}, {std::string(64, 'k'), "v"}}}));
  CHECK(world.run("ann", SetMemberData{many_keys(33)}).reason() == Reason::too_much_data);
  for (const auto& [command, cause] : std::vector<std::pair<Command, std::string>>{
           {SetData{{{"1", std::string(1025, 'v')}}}, "data: 1: its value is 1025 bytes long"},
           {SetData{.tags = {{"1", std::string(129, 'v')}}}, "the limit is 128"},
           {SetMemberData{{{std::string(65, 'k'), "v"}}}, "a key is 65 bytes long"},
           {SetMemberData{{{"", "v"}}}, "empty key"},
           {SetMemberData{{{"k", "\xff"}}}, "not UTF-8"},
           {SetMemberData{many_keys(65, "")}, "names 65 keys"},
           {Configure{}, "give 'access'"},
           {Enter{}, "give 'party' or 'player'"},
           {StartReadyCheck{never}, "cannot be never"}}) {
    const Result result = world.run("ann", command);
    CHECK(result.reason() == Reason::invalid);
    CHECK_THAT(result.message, mentions(cause));
  }
  CHECK_THROWS_WITH(world.view().find({.limit = 101}), mentions("limit must be from 1 to 100"));
}

TEST_CASE("a party holds 32 requests, and a player makes 8") {
  const World world{{.require_connection = false}};
  for (int party = 1; party <= 9; ++party) {
    world.run(fmt::format("leader {}", party), Create{.access = PartyAccess::request});
    CHECK(world.run("eager", AskToJoin{PartyId{party}}).refusal ==
          (party <= 8 ? std::nullopt : std::optional{Refusal{Reason::too_many_requests}}));
  }
  for (int asker = 1; asker <= 33; ++asker)
    CHECK(world.run(fmt::format("asker {}", asker), AskToJoin{PartyId{9}}).refusal ==
          (asker <= 32 ? std::nullopt : std::optional{Refusal{Reason::too_many_requests}}));
  CHECK_THAT(why(*world.log, "asker 33", utc()).setbacks.at(0).text,
             mentions("Party 9 already had 32 requests waiting"));
}

TEST_CASE("live codes never collide, however short") {
  const Rules rules{.require_connection = false, .code_length = 6};
  const World first{rules};
  for (const char* leader : {"ann", "bob"}) first.run(leader, Create{});
  first.run("bob", SetReady{});
  std::vector<Commit> forged = first.commits;
  forged.back().events = {{CodeCreated{CodeId{1}, "some hash", 1}, PartyId{2}, Version{2}}};
  // The same randomness at the same position gives the same code, unless that one is live.
  const auto repeat = [&](const std::vector<Commit>& commits) {
    Engine engine =
        Engine::open(log_of(commits), {.resume = false,
                                       .random = [](std::span<std::uint8_t> /*bytes*/) {},
                                       .max_clock_leap = never});
    return engine.execute("ann", CreateCode{}).code;
  };
  const std::string usual = repeat(forged);
  std::get<CodeCreated>(forged.back().events[0].change).hash =
      GENERATE(false, true) ? keyed(first.state().hash_key, hash_join_code(usual))
                            : hash_join_code(usual);
  const std::string other = repeat(forged);
  CHECK((other.size() == 6 && other != usual));
}

TEST_CASE("why names the offline member whom a ready check still waits for") {
  const World world;
  world.gather({"ann", "bob", "cy"});
  world.run("ann", StartReadyCheck{});
  world.run("bob", SetReady{true});
  world.run("bob", Disconnect{});
  world.run("cy", SetReady{true});
  CHECK_THAT(why(*world.log, "ann", utc()).setbacks.at(0).text, mentions("waiting for bob"));
}

TEST_CASE("a commit that is older than a check decides the same again") {
  const World world;
  world.gather({"ann", "bob"});
  world.run("ann", SetReady{true});
  world.run("bob", SetReady{true});
  REQUIRE(world.run("ann", Queue{Settings{.game_mode = "raid"}}));
  // As if `require_ready` had let that through.
  std::vector<Commit> commits = world.commits;
  std::get<RulesChanged>(commits.front().events.back().change).rules.require_ready = true;
  CHECK(redecide(*log_of(commits)).divergences() == 1);
  for (Commit& commit : commits) commit.format = 2;
  CHECK(redecide(*log_of(commits)).divergences() == 0);
}

TEST_CASE("a disconnect is never rate-limited or forbidden") {
  const World world{{.client_rate = 1}};
  for (const char* session : {"a", "b", "c"}) world.run("ann", Connect{session});
  for (const char* session : {"a", "b", "c"})
    CHECK(world.run({.actor = "ann", .command = Disconnect{session}, .client = true},
                    {.forbidden = true}));
  CHECK_FALSE(world.view().is_online("ann"));
}

TEST_CASE("a refusal's sentence fits its command") {
  const World world;
  world.gather({"ann", "bob"});
  world.run("cy", Connect{});
  CHECK(world.run("bob", Kick{"ann"}).message == "Only the leader can do that.");
  CHECK(world.run("ann", Kick{"ann"}).message ==
        "You cannot kick yourself. Leave the party instead.");
  CHECK(world.run("cy", CreateCode{}).message == "You are not in a party.");
  CHECK(world.run("ann", Ban{"ann"}).message == "You cannot ban or unban yourself.");
  CHECK(world.run("bob", Create{}).message == "You are already in a party.");
  REQUIRE(world.run("cy", QueueSolo{}));
  CHECK(world.run("cy", Create{}).message == "You are already queueing alone.");
}

}  // namespace partylog::test
