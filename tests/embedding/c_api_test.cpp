#include <thread>

#include <fmt/format.h>

#include <partylog/log/log.hpp>
#include <partylog/partylog.h>

#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"

namespace partylog::test {
namespace {

struct Called {
  int status;
  std::string text;
};

Called call(auto function, auto... arguments) {
  char* text = nullptr;
  const int status = function(arguments..., &text);
  const std::unique_ptr<char, decltype(&partylog_free)> owned{text, partylog_free};
  return {status, text == nullptr ? "" : text};
}

/// A host that uses nothing but the C API.
class CHost {
 public:
  explicit CHost(const char* options = nullptr, const std::string& directory = ":memory:") {
    REQUIRE(call(partylog_open, directory.c_str(), options, &engine).text.empty());
  }
  CHost(const CHost&) = delete;
  CHost& operator=(const CHost&) = delete;
  ~CHost() { partylog_close(&engine, nullptr); }

  json::value apply(const char* line) const {
    const Called called = call(partylog_apply, engine, line);
    REQUIRE(called.status == PARTYLOG_OK);
    return json::parse(called.text);
  }
  int submit(const char* line, std::int64_t tag = 0) const {
    return partylog_submit(engine, line, tag, nullptr);
  }
  json::value poll() const { return messages(call(partylog_poll, engine)); }
  json::value close() { return messages(call(partylog_close, &engine)); }

  void gather() const {
    apply(R"({"do":"connect","actor":"ann"})");
    apply(R"({"do":"connect","actor":"bob"})");
    apply(R"({"do":"invite","actor":"ann","target":"bob"})");
    apply(R"({"do":"accept","actor":"bob","from":"ann"})");
  }

  partylog_engine* engine = nullptr;

 private:
  static json::value messages(const Called& called) {
    REQUIRE(called.status == PARTYLOG_OK);
    return json::parse(called.text.empty() ? "[]" : called.text);
  }
};

}  // namespace

TEST_CASE("C: a party is kept through a restart, under the log's own rules") {
  const Shell shell;
  const std::string directory = shell / "parties";
  CHost{R"({"preset":"coop","rules":{"max_size":6}})", directory}.gather();
  for (const char* other : {R"({"preset":"coop"})", R"({"rules":{"max_size":6}})"}) {
    partylog_engine* refused = nullptr;
    const Called opened = call(partylog_open, directory.c_str(), other, &refused);
    CHECK(opened.status == PARTYLOG_INPUT_ERROR);
    CHECK_THAT(opened.text, mentions("other rules"));
  }
  const CHost host{R"({"rules":{}})", directory};
  CHECK(partylog_same_party(host.engine, "ann", "bob") == 1);
  CHECK(partylog_same_party(host.engine, "ann", "cy") == 0);
  CHECK(host.apply(R"({"ask":"party_of","player":"bob"})").at_pointer("/party/max_size") == 6);

  partylog_engine* second = host.engine;
  const Called locked = call(partylog_open, directory.c_str(), nullptr, &second);
  CHECK(locked.status == PARTYLOG_STORE_ERROR);
  CHECK_THAT(locked.text, mentions("another writer"));
  CHECK(second == nullptr);
}

TEST_CASE(
    "C: submitted commands, queries and bad lines are answered in order, each as of its turn") {
  CHost host{R"({"pushes":false})"};
  host.gather();
  const char* const ask = R"({"ask":"same_party","player":"ann","other":"bob"})";
  std::int64_t tag = INT64_MAX - 5;
  for (const char* line :
       {ask, "{", R"({"do":"leave","actor":"bob"})", ask, R"({"do":"leave","actor":"bob"})"})
    REQUIRE(host.submit(line, ++tag) == PARTYLOG_OK);
  const json::value told = host.close();
  REQUIRE(told.as_array().size() == 5);
  CHECK(told.at_pointer("/0/answer/same") == true);
  CHECK(told.at_pointer("/1/answer/reason") == "invalid");
  CHECK(told.at_pointer("/2/answer/events/0/type") == "Left");
  CHECK(told.at_pointer("/3/answer/same") == false);
  CHECK(told.at_pointer("/4/answer/reason") == "not_in_party");
  CHECK(told.at_pointer("/4/tag") == INT64_MAX);
}

TEST_CASE("C: an error is UTF-8, even if it names a path in Latin-1") {
  partylog_engine* refused = nullptr;
  const Called opened = call(partylog_open, "/dev/null/Am\xe9lie", nullptr, &refused);
  CHECK_THAT(opened.text, mentions(R"(Am\ufffdlie)"));
}

TEST_CASE("C: a query can be answered at once, and a poll can have a budget") {
  const CHost host{R"({"pushes":false})"};
  host.gather();
  REQUIRE(host.submit(R"({"do":"leave","actor":"bob"})", 1) == PARTYLOG_OK);
  REQUIRE(host.submit(R"({"do":"leave","actor":"ann"})", 2) == PARTYLOG_OK);
  CHECK(call(partylog_query, host.engine, R"({"ask":"party_of","player":"bob"})").text ==
        R"({"ok":true,"party":null})");
  CHECK_THAT(call(partylog_query, host.engine, R"({"do":"disconnect","actor":"ann"})").text,
             mentions("give a query"));

  std::string first;
  while (first.empty()) first = call(partylog_poll_for, host.engine, 0).text;
  CHECK(json::parse(first).as_array().size() == 1);
  CHECK(json::parse(first).at_pointer("/0/tag") == 1);
}

TEST_CASE("C: a polled push has the token that an answer and a commit hide") {
  const CHost host{R"({"commits":true})"};
  host.apply(R"({"do":"connect","actor":"ann"})");
  host.apply(R"({"do":"queue_solo","actor":"ann"})");
  host.poll();
  const json::value answer = host.apply(R"({"do":"match","entries":[1],"match":"m"})");
  const json::value told = host.poll();
  const std::string token{told.at_pointer("/1/push/token").as_string()};
  CHECK(told.at_pointer("/0/commit/position") == answer.at("position"));
  CHECK_THAT(json::serialize(answer) + json::serialize(told.at(0)), !mentions(token));
  CHECK(host.poll().as_array().empty());
}

TEST_CASE("C: a queue makes a match from the host's profiles") {
  const CHost host{R"({"clock":"2020-01-01T00:00:00Z",
      "rules":{"require_connection":false,"queues":{"duel":{"team_size":1,"rating_gap":50}}}})"};
  for (const auto& [player, rating] : {std::pair{"ann", 100}, {"far", 900}, {"bob", 150}}) {
    const std::string line =
        fmt::format(R"({{"do":"queue_solo","actor":"{0}","settings":{{"queue":"duel"}},)"
                    R"("facts":{{"profiles":{{"{0}":{{"rating":{1}}}}}}}}})",
                    player, rating);
    REQUIRE(host.apply(line.c_str()).at("ok") == true);
  }
  host.poll();
  host.apply(R"({"do":"tick","at":"2020-01-01T00:00:01Z"})");
  CHECK_THAT(json::serialize(host.poll()), mentions("match_sync") && !mentions("far"));
  const Called asked = call(partylog_query, host.engine, R"({"ask":"match","player":"bob"})");
  CHECK(json::parse(asked.text).at_pointer("/match/teams") == json::parse(R"([["ann"],["bob"]])"));
}

TEST_CASE("C: a test's clock moves only with the lines") {
  const CHost host{R"({"clock":"2020-01-01T00:00:00Z","preset":"coop"})"};
  host.gather();
  CHECK(host.apply(R"({"do":"disconnect","actor":"bob"})").at("at") == "2020-01-01T00:00:00.000Z");
  CHECK(partylog_tick(host.engine, -1, nullptr) == PARTYLOG_OK);
  CHECK(partylog_same_party(host.engine, "ann", "bob") == 1);
  REQUIRE(host.submit(R"({"do":"tick","at":"2020-01-01T00:02:00Z"})") == PARTYLOG_OK);
  CHECK(host.apply(R"({"ask":"same_party","player":"ann","other":"bob"})").at("same") == false);
}

TEST_CASE("C: a host that does not poll is told to, and loses nothing", "[threads]") {
  const CHost host{R"({"max_backlog":2})"};
  const char* const line = R"({"do":"connect","actor":"ann"})";
  CHECK(host.submit(line) == PARTYLOG_OK);
  CHECK(host.submit(line) == PARTYLOG_OK);
  CHECK(host.submit(line) == PARTYLOG_AGAIN);
  CHECK(host.submit(R"({"do":"disconnect","actor":"ann"})", 9) == PARTYLOG_OK);
  host.apply(R"({"do":"tick"})");
  CHECK(call(partylog_apply, host.engine, line).status == PARTYLOG_AGAIN);
  CHECK(host.poll().as_array().back().at("tag") == 9);
  CHECK(host.apply(line).at("position") == 5);
}

TEST_CASE("C: bad options name their cause and make no directory") {
  const auto [options, cause] = GENERATE(
      table<const char*, const char*>({{"{", "options: "},
                                       {"[]", "object"},
                                       {R"({"preest":"coop"})", "preest"},
                                       {R"({"preset":"cozy"})", "ranked"},
                                       {R"({"rules":{"max_size":1}})", "max_size"},
                                       {R"({"rules_file":"missing.toml"})", "missing.toml"},
                                       {R"({"preset":"coop","rules_file":"r.toml"})", "not both"},
                                       {R"({"clock":"2999-01-01T00:00:00Z"})", "2999"},
                                       {R"({"max_backlog":0})", "max_backlog"}}));
  const Scratch scratch;
  partylog_engine* engine = nullptr;
  const Called called = call(partylog_open, (scratch / "log").c_str(), options, &engine);
  CHECK(called.status == PARTYLOG_INPUT_ERROR);
  CHECK_THAT(called.text, mentions(cause));
  CHECK(std::filesystem::is_empty(scratch.path()));
}

TEST_CASE("C: a NULL argument or a closed engine is a usage error") {
  CHost host;
  partylog_engine* other = nullptr;
  CHECK(call(partylog_open, nullptr, "", &other).text == "directory is NULL");
  CHECK(call(partylog_open, "", "", &other).status == PARTYLOG_STORE_ERROR);
  CHECK(call(partylog_open, ":memory:", "", nullptr).status == PARTYLOG_USAGE_ERROR);
  CHECK(call(partylog_apply, host.engine, nullptr).text == "line is NULL");
  CHECK(host.submit(nullptr) == PARTYLOG_USAGE_ERROR);
  CHECK(partylog_same_party(host.engine, "ann", nullptr) == 0);
  host.close();
  CHECK_THAT(call(partylog_apply, host.engine, "{}").text, mentions("closed"));
  CHECK(call(partylog_poll, host.engine).status == PARTYLOG_USAGE_ERROR);
  CHECK(partylog_tick(host.engine, 0, nullptr) == PARTYLOG_USAGE_ERROR);
  CHECK(partylog_same_party(host.engine, "ann", "bob") == 0);
  CHECK(call(partylog_close, &host.engine).status == PARTYLOG_OK);
  CHECK(call(partylog_close, nullptr).status == PARTYLOG_USAGE_ERROR);
  CHECK(partylog_release() == release());
}

TEST_CASE("C: calls from several threads take turns", "[threads]") {
  CHost host{R"({"pushes":false})"};
  constexpr int each = 200;
  const auto connect = [&](char prefix) {
    for (int player = 0; player < each; ++player) {
      host.submit(fmt::format(R"({{"do":"connect","actor":"{}{}"}})", prefix, player).c_str());
      partylog_tick(host.engine, 0, nullptr);
    }
  };
  {
    const std::jthread one{connect, 'a'};
    const std::jthread other{connect, 'b'};
  }
  CHECK(host.close().as_array().back().at_pointer("/answer/position") == 1 + 2 * each);
}

TEST_CASE("C: a client's line runs as its sender, and its answer hides what is not theirs") {
  CHost host{R"({"preset":"lobby","rules":{"code_source_failures":1},"pushes":false})"};
  host.gather();
  const auto send = [&](const char* sender, const char* line) {
    REQUIRE(partylog_submit_client(host.engine, sender, line, 7, nullptr) == PARTYLOG_OK);
    json::value polled;
    while ((polled = host.poll()).as_array().empty()) std::this_thread::yield();
    CHECK(polled.at_pointer("/0/tag") == 7);
    return polled.at_pointer("/0/answer");
  };
  const char* eve = R"({"actor":"eve","source":"192.0.2.1"})";
  host.apply(R"({"do":"connect","actor":"eve"})");
  for (const char* line :
       {R"({"do":"leave","actor":"ann"})", R"({"do":"create","at":"2099-01-01T00:00Z"})",
        R"({"do":"invite","target":"ann","facts":{"veto":false}})",
        R"({"do":"set_rules","rules":{}})", R"({"do":"disconnect"})",
        R"({"ask":"party_of","player":"ann"})", "[", ""})
    CHECK(send(eve, line).at("reason") == "invalid");
  CHECK(send(eve, R"({"do":"enter","player":"ann"})").at("reason") == "party_not_found");
  CHECK(send(eve, R"({"ask":"members"})").at("members") == json::array{"eve"});
  CHECK(send(R"({"actor":"eve","facts":{"veto":true}})", R"({"do":"invite","target":"ann"})")
            .at("reason") == "vetoed");
  const char* guess = R"({"do":"join","code":"AAAAAAAA"})";
  CHECK(send(eve, guess).at("reason") == "invalid_code");
  CHECK(send(R"({"actor":"bob","source":"192.0.2.1"})", guess).at("reason") ==
        "code_redemption_cooldown");
  const json::value made = send(eve, R"({"do":"create"})");
  CHECK(made.at_pointer("/party/leader") == "eve");
  CHECK_FALSE(made.as_object().contains("events"));
  for (const char* sender : {"{}", R"({"actor":""})", R"({"actor":"eve","at":1})", "eve"})
    CHECK(partylog_submit_client(host.engine, sender, guess, 0, nullptr) == PARTYLOG_INPUT_ERROR);
}

TEST_CASE("C: a log is read as the subcommands read it, while it is written") {
  const Shell shell;
  const std::string directory = shell / "parties";
  const CHost host{R"({"preset":"coop"})", directory};
  host.gather();
  host.apply(R"({"do":"kick","actor":"bob","target":"ann"})");
  const auto read = [&](const std::string& request) {
    return call(partylog_read, directory.c_str(), request.c_str());
  };
  for (const auto& [request, words] : std::map<std::string, std::string>{
           {R"("show")", "show parties"},
           {R"("rules")", "rules parties"},
           {R"("verify")", "verify parties"},
           {R"("history","party":1,"refused":false)", "history parties --party 1"},
           {R"("why","player":"bob","share":true)", "why parties --player bob --share"},
           {R"("players","text":"ANN")", "players $PWD/parties ANN"},
           {R"("teammates","player":"bob")", "teammates parties --player bob"},
           {R"("timeline","party":1)", "timeline parties --party 1"},
           {R"("diff","from":1,"to":5)", "diff parties 1 5"},
           {R"("stats")", "stats parties"},
           {R"("replay","set":["max_size=2","invite_ttl=1s"])",
            "replay parties --set max_size=2 --set invite_ttl=1s"},
           {R"("extract","party":1,"real_names":true)",
            "extract parties --party 1 --real-names"}}) {
    INFO(request);
    const Called answer = read(R"({"tz":"UTC","read":)" + request + "}");
    const std::vector<json::value> printed = shell("partylog " + words + " --json").lines();
    REQUIRE_FALSE(printed.empty());
    CHECK(json::parse(answer.text).at("lines") == json::array(printed.begin(), printed.end()));
  }
  CHECK_THAT(json::serialize(json::parse(read(R"({"read":"report","party":1})").text)),
             mentions("<html"));
  const json::value page = json::parse(read(R"({"read":"history","after":1,"limit":2})").text);
  CHECK((page.at("more") == true && page.at("lines").as_array().size() == 2));
  const std::string rest = R"({"read":"history","cursor":)" + json::serialize(page.at("cursor"));
  CHECK(json::parse(read(rest + "}").text).at_pointer("/lines/0/position") == 4);
  CHECK_THAT(read(R"({"read":"why","player":"nobody"})").text,
             mentions(R"("lines":[],"notes":[")"));
  for (const char* request : {R"({"read":"prune"})", R"({"read":"report","party":1,"output":"x"})",
                              R"({"read":"history","follow":true})", R"({"read":"why"})", "why"})
    CHECK(read(request).status == PARTYLOG_INPUT_ERROR);
  CHECK(call(partylog_read, (directory + "x").c_str(), R"({"read":"show"})").status ==
        PARTYLOG_STORE_ERROR);
}

TEST_CASE("C: statistics, erasure and retention") {
  const Shell shell;
  const std::string directory = shell / "parties";
  const CHost host{R"({"pushes":false})", directory};
  host.gather();
  const json::value stats = json::parse(call(partylog_stats, host.engine).text);
  CHECK((stats.at("parties") == 1 && stats.at("players") == 2 && stats.at("durable") == 5));

  CHECK(partylog_erase(host.engine, R"({"players":[""]})", 1, nullptr) == PARTYLOG_INPUT_ERROR);
  REQUIRE(partylog_erase(host.engine, R"({"players":["bob"],"origin":"t"})", 9, nullptr) ==
          PARTYLOG_OK);
  json::value polled;
  while ((polled = host.poll()).as_array().empty()) std::this_thread::yield();
  CHECK((polled.at_pointer("/0/tag") == 9 && polled.at_pointer("/0/answer/position") == 6));
  CHECK_THAT(shell("partylog export parties").out, mentions("\"ann\"") && !mentions("\"bob\""));

  partylog_engine* refused = nullptr;
  CHECK_THAT(call(partylog_open, ":memory:", R"({"retention":"0s"})", &refused).text,
             mentions("retention"));
  const std::string old = shell / "old";
  const CHost keeper{R"({"retention":"1d","clock":"2026-01-01T00:00Z"})", old};
  keeper.gather();
  for (const std::string at : {"01T20", "02T16", "03T12"})
    keeper.apply((R"({"do":"connect","actor":"cy","at":"2026-01-)" + at + R"(:00Z"})").c_str());
  while (call(partylog_read, old.c_str(), R"({"read":"history"})").text.find("Invited") !=
         std::string::npos) {
    partylog_tick(keeper.engine, -1, nullptr);
    keeper.poll();
  }
  CHECK(partylog_same_party(keeper.engine, "ann", "bob") == 1);
}

}  // namespace partylog::test
