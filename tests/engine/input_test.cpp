#include "engine/config/rule_text.hpp"
#include "log/json/json.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {

TEST_CASE("an invalid line names its fault, fires no timer and writes nothing") {
  const std::string long_text(2000, 'x');
  const auto [line, fault] = GENERATE_COPY(table<std::string, std::string>({
      {R"({"do":"leave","actor":"ann")", "bad JSON"},
      {R"({"do":"leave","actor":"ann"} x)", "bad JSON"},
      {"{\"do\":\"leave\",\"actor\":\"\xe9\"}", "not UTF-8"},
      {R"(["leave"])", "expected an object"},
      {R"({"actor":"ann"})", "either 'do'"},
      {R"({"do":"leave","ask":"members"})", "either 'do'"},
      {R"({"do":"dance","actor":"ann"})", "create_code"},
      {R"({"do":"invite","actor":"ann","taget":"bob"})", "unknown field 'taget'"},
      {R"({"do":"invite","actor":"ann"})", "'target' is missing"},
      {R"({"do":"invite","actor":"ann","target":""})", "target is empty"},
      {R"({"do":"invite","actor":"ann","target":1.5})", "a player id"},
      {R"({"do":"invite","actor":"ann","target":"a\u001b"})", "control character"},
      {R"({"do":"invite","actor":"ann","target":")" + long_text + R"("})", "the limit is 128"},
      {R"({"do":"invite","actor":"ann","target":"bob","facts":{"seed":"x"}})",
       "unknown field 'seed'"},
      {R"({"do":"leave"})", "needs an actor"},
      {R"({"do":"leave","actor":"ann","actor":"bob"})", "twice"},
      {R"({"do":"leave","actor":"ann","party":-1})", "negative"},
      {R"({"do":"tick","actor":"ann"})", "takes no actor"},
      {R"({"do":"tick","at":"2206-03-01T21:00:00Z"})", "past the system clock"},
      {R"({"do":"tick","at":"yesterday"})", "not a time"},
      {R"({"do":"init"})", "unknown command"},
      {R"({"do":"members","player":"ann"})", "give it as 'ask'"},
      {R"({"do":"timeout","timer":"grace","player":"ann"})", "unknown command"},
      {R"({"do":"accept","actor":"bob"})", "'invite', 'from' or 'party'"},
      {R"({"do":"create","actor":"bob","max_size":1})", "from 2 to 256"},
      {R"({"do":"create_code","actor":"ann","max_uses":0})", "from 1 to 3"},
      {R"({"do":"queue","actor":"ann","ttl":"11m"})", "at most ticket_ttl, 10m"},
      {R"({"do":"queue","actor":"ann","settings":{"mode":"fleet_allocation"}})", "needs a fleet"},
      {R"({"do":"queue","actor":"ann","settings":{"min_count":4,"max_count":3}})", "max_count"},
      {R"({"do":"queue","actor":"ann","settings":{"min_count":3,"max_count":3,"count_multiple":2}})",
       "multiple"},
      {R"({"do":"set_ready","actor":"ann","ready":"yes"})", "true or false"},
      {R"({"do":"set_ready","actor":"ann","ready":true,"properties":{"string_properties":{"Role":"x"}}})",
       "a-z"},
      {R"({"do":"set_ready","actor":"ann","ready":true,"properties":{"attributes":")" + long_text +
           long_text + long_text + R"("}})",
       "the limit is 4096"},
      {R"({"do":"match","entries":[1,1],"match":"m"})", "listed twice"},
      {R"({"do":"match","entries":[],"match":"m"})", "1 to 1024"},
      {R"({"do":"force_remove","target":"ann"})", "'note'"},
      {R"({"do":"set_rules","rules":{"max_sise":2}})", "max_size, forms_on"},
      {R"({"do":"set_rules","rules":{"leader_leaves":"stay"}})", "inherit, close"},
      {R"({"do":"set_rules","rules":{"forms_on":"create"}})", "cannot change"},
      {R"({"do":"set_rules","rules":{"invites_hold_seats":true}})", "needs forms_on"},
      {R"({"ask":"members"})", "'player' is missing"},
      {R"({"ask":"gossip"})", "party_of"},
      {std::string(33, '[') + std::string(33, ']'), "deeper than 32"},
      {std::string(2 << 20, ' ') + "{}", "longer than 1048576"},
  }));
  Time now = start;
  Engine engine =
      Engine::open(memory_log(), {.rules = Rules::casual(), .clock = [&] { return now; }});
  engine.execute("ann", Connect{});
  engine.execute("bob", Connect{});
  engine.execute("ann", Invite{"bob"});
  now += 1h;

  const json::value answer = json::parse(engine.apply_line(line));
  CHECK(answer.at("reason") == "invalid");
  CHECK_THAT(answer.at("message").as_string().c_str(), mentions(fault));
  CHECK(engine.cursor().position == Position{4});
}

TEST_CASE("an invalid request from C++ is a result, not an exception") {
  const World world;
  const Request request = GENERATE(
      Request{.command = Init{}}, Request{"\xff", Connect{}},
      Request{"ann", Connect{.name = "\xff"}}, Request{"ann", SetSettings{{.mode = Mode{9}}}},
      Request{"ann", QueueSolo{.ttl = -1s}},
      Request{"ann", Accept{.party = PartyId{2}}, PartyId{1}},
      Request{"ann", SetReady{true, Properties{.attributes = "{"}}},
      Request{"ann", SetReady{true, Properties{.numeric_properties = {{"a", HUGE_VAL}}}}});
  const Result result = world.run(request);
  CHECK(result.reason() == Reason::invalid);
  CHECK_FALSE(result.message.empty());
  CHECK(world.commits.size() == 1);
}

TEST_CASE("a line's ids, words and nulls are read as people write them") {
  Engine engine = Engine::open(memory_log());
  engine.apply_line(
      R"({"do":"CONNECT","actor":123456789012345678901234567890,"session":null,"ask":null})");
  engine.apply_line("\xef\xbb\xbf{\"do\":\"connect\",\"actor\":9007199254740993}\r\n");
  CHECK(engine.is_online("123456789012345678901234567890"));
  CHECK(engine.is_online("9007199254740993"));
}

TEST_CASE("a handoff token is in its owner's push and ticket, and in no answer to others") {
  Engine engine = Engine::open(memory_log(), {.rules = Rules::ranked()});
  std::string pushed;
  engine.on_push([&](const Push& push) { pushed = to_json(push); });
  engine.execute("ann", QueueSolo{});
  const std::string matched = engine.apply_line(R"({"do":"match","entries":[1],"match":"m"})");
  const std::string token = engine.ticket_of("ann")->token.str();
  CHECK_THAT(matched, !mentions(token));
  CHECK_THAT(pushed, mentions(token));
  CHECK_THAT(engine.apply_line(R"({"ask":"ticket","player":"ann"})"), mentions(token));
}

TEST_CASE("a matchmaker is shown the properties of each player, with whole numbers as such") {
  Engine engine = Engine::open(memory_log(), {.rules = Rules::ranked()});
  engine.execute("ann", Create{});
  engine.execute("ann", SetReady{true, Properties{.numeric_properties = {{"skill", 3}}}});
  engine.execute("ann", Queue{});
  engine.execute("sol",
                 QueueSolo{.properties = Properties{.string_properties = {{"role", "tank"}}}});
  CHECK_THAT(engine.apply_line(R"({"ask":"entries"})"),
             mentions(R"("player":"ann","properties":{"numeric_properties":{"skill":3}})") &&
                 mentions(R"("player":"sol","properties":{"string_properties":{"role":"tank"}})"));
}

TEST_CASE("any rules read back from their TOML") {
  const Scratch scratch;
  Dice dice{1};
  for (int round = 0; round < 50; ++round) {
    const Rules rules = random_rules(dice);
    write_file(scratch / "rules.toml", to_toml(rules));
    CHECK(read_rules(scratch / "rules.toml") == rules);
  }
}

TEST_CASE("a rules file changes the preset that it names, however it was saved") {
  const Scratch scratch;
  write_file(
      scratch / "rules.toml",
      "\xef\xbb\xbf# ours\r\npreset = 'Coop'\r\n\r\nMAX_SIZE = \"6\"\r\noffline_grace = \"5 m\"");
  Rules expected = Rules::coop();
  expected.max_size = 6;
  expected.offline_grace = 5min;
  CHECK(read_rules(scratch / "rules.toml") == expected);
}

TEST_CASE("a rules file has any number of dots in its comments, and few elsewhere") {
  std::string key = "a";
  while (key.size() < 60'000) key += ".a";
  CHECK(parse_rules_file("# " + key + "\nmax_size = 6 # ...").changes.at("max_size") == "6");
  for (const std::string& text : {key + " = 1", "[" + key + "]", "[[" + key + "]]",
                                  "a = {" + key + " = 1}", "\"#\"." + key + " = 1"})
    CHECK_THROWS_WITH(parse_rules_file("\n" + text), mentions("line 2: no rule has so many dots"));
  CHECK_THROWS_AS(parse_rules_file("a = " + std::string(60'000, '[')), InputError);
}

TEST_CASE("a wrong rules file is refused with its cause") {
  const auto [content, fault] = GENERATE(table<std::string, std::string>({
      {"max_size = 300", "from 2 to 256"},
      {"max_size = 4.5", "line 1"},
      {"\ninvite_ttl = 5m", "need quotes"},
      {"invite_ttl = 60", "with its unit"},
      {"invite_ttl = '0s'", "above 0s"},
      {"code_cooldown = 'never'", "cannot be never"},
      {"friends_only = 'maybe'", "false, true"},
      {"[rules]\nmax_size = 4", "the only sections are those of queues"},
      {"max_size = 4\nMax_Size = 5", "twice"},
      {"preset = 'hardcore'", "casual, strict, coop, ranked"},
      {std::string(100'000, '#'), "at most 65536 bytes"},
  }));
  const Scratch scratch;
  write_file(scratch / "rules.toml", content);
  CHECK_THROWS_WITH(read_rules(scratch / "rules.toml"), mentions(fault));
  CHECK_THROWS_WITH(read_rules(scratch / "absent.toml"), mentions("No such file"));
}

}  // namespace partylog::test
