// The hashes of join codes and their sources.

#include <sstream>

#include <partylog/replay/copies.hpp>

#include "engine/join_code.hpp"
#include "log/codec/keyed_hashes.hpp"
#include "log/store/opening.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/stored_text.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

constexpr const char* address = "203.0.113.7";

Rules with_short_codes() {
  Rules rules = Rules::lobby();
  rules.code_length = 6;
  return rules;
}

/// Ann has a live code, which is returned. Bob has joined by it, and Cy has guessed wrong.
std::string play_with_a_code(const World& world) {
  for (const char* player : {"ann", "bob", "cy", "dee"}) world.run(player, Connect{});
  world.run("ann", Create{.max_size = 8});
  const std::string code = world.run("ann", CreateCode{}).code;
  REQUIRE(world.run({.actor = "bob", .command = Join{code, address}, .request_id = "r"}));
  REQUIRE_FALSE(world.run("cy", Join{"WRONG1", address}));
  return code;
}

/// The commits as format 2 had them.
std::vector<Commit> without_key(const World& world, const std::string& code) {
  std::vector<Commit> commits = world.commits;
  for (Commit& commit : commits) {
    commit.format = 2;
    commit.hash_key = {};
    for_each_hash(commit, [&](std::string& hash) {
      for (const std::string& plain :
           {hash_join_code(code), hash_join_code("WRONG1"), hash_source(address)}) {
        if (hash == keyed(world.state().hash_key, plain)) hash = plain;
      }
    });
  }
  return commits;
}

/// All that the command line shows of `log`, with the base of its export unpacked.
std::string all_shown(const Shell& shell) {
  const Ran ran = shell(R"(set -e; partylog export log
    for json in '' --json; do
      for reader in history show 'show --player ann' 'why --player cy' 'timeline --player cy' rules 'replay --check' \
          'replay --set max_size=2 --fork' 'stats --by player'; do
        set -- $reader; partylog $1 log "${@:2}" $json || test $? = 1
      done
      partylog diff log $(partylog history log --json | jq -s '.[0].position, .[-1].position') $json
    done
    partylog report log --player ann; partylog export log --player cy; partylog extract log --player cy)");
  INFO(ran.err);
  REQUIRE(ran.status == 0);
  const json::object first = json::parse(ran.out.substr(0, ran.out.find('\n'))).as_object();
  if (!first.contains("base")) return ran.out;
  std::vector<std::uint8_t> base(first.at("base").as_string().size() / 2);
  from_hex(first.at("base").as_string(), base);
  std::string text = expanded(std::string{as_text(base)});
  // Packing puts a byte or two between the parts of a text.
  std::erase_if(text, [](unsigned char byte) { return byte < '0' || byte > 'z'; });
  return ran.out + text;
}

}  // namespace

TEST_CASE("no reader is shown a hash that can be tried, nor the key") {
  const bool is_old = GENERATE(false, true);
  const bool is_pruned = GENERATE(false, true);
  CAPTURE(is_old, is_pruned);
  const Shell shell;
  const World played{with_short_codes()};
  const std::string code = play_with_a_code(played);
  World world{with_short_codes(), log_of(is_old ? without_key(played, code) : played.commits,
                                         open_log(shell / "log", Access::create))};
  world.now += 1s;
  REQUIRE(world.run("dee", Join{code, address}));
  REQUIRE_FALSE(world.run("cy", Join{"WRONG1", address}));
  if (is_pruned) world.engine->prune(world.now);
  const std::string key = world.state().hash_key.str();
  REQUIRE(key.size() == 32);
  world.engine->close();

  const std::string shown = all_shown(shell);
  for (const std::string& secret :
       {key, hash_join_code(code), hash_join_code("WRONG1"), hash_source(address)})
    CHECK(shown.find(secret.substr(8, 16)) == std::string::npos);
  const Ran imported = shell("partylog export log | partylog import copy --json");
  REQUIRE(imported.status == 0);
  CHECK((imported.answer().at("digest").as_string() == world.view().digest()) == !is_old);
}

TEST_CASE("an old log's live codes, retries and counts of wrong codes go on") {
  const World played{with_short_codes()};
  const std::string code = play_with_a_code(played);
  const World world{with_short_codes(), log_of(without_key(played, code))};
  CHECK(world.run("dee", Join{code}));
  world.run("cy", Join{"WRONG2", address});
  CHECK(world.state().source_misses.find(hash_source(address), world.now)->count == 2);
  const std::string next = world.run("ann", CreateCode{}).code;
  CHECK_FALSE(is_unkeyed(world.state().player("ann").party->code->hash));
  CHECK(world.run({.actor = "bob", .command = Join{code, address}, .request_id = "r"}).repeated);
  CHECK(world.run("cy", Join{next}));
}

TEST_CASE("a live code outlasts a restart, a prune, an erasure and every copy but an export") {
  World world{with_short_codes(), memory_log(), eager_maintenance};
  const std::string code = play_with_a_code(world);
  const auto admits = [&](const std::filesystem::path& copy) {
    return !Engine::open(copy, {.resume = false, .clock = [&] { return world.now; }})
                .execute("dee", Join{code})
                .refusal;
  };
  const Scratch scratch;
  for (const std::string step : {"restart", "erasure", "prune", "erasure of a base"}) {
    INFO(step);
    world.now += 1s;
    world.run("eve", Connect{});
    if (step == "prune") world.engine->prune(world.now);
    if (step.starts_with("erasure")) world.erase({"eve"});
    world.reopen();
    backup(*world.log, scratch / (step + " backup"));
    CHECK(std::holds_alternative<Copy>(
        salvage(*world.log, scratch / (step + " salvage"), Keep::latest)));
    CHECK(admits(scratch / (step + " backup")));
    CHECK(admits(scratch / (step + " salvage")));
  }
  std::ostringstream lines;
  export_log(*world.log, lines);
  write_file(scratch / "export", lines.str());
  import_log(scratch / "export", scratch / "import");
  CHECK_FALSE(admits(scratch / "import"));
  CHECK(world.run("dee", Join{code}));
}

}  // namespace partylog::test
