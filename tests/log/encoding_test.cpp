#include "log/codec/encoding.hpp"

#include "log/codec/packing.hpp"
#include "log/json/json_reader.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

/// Gives every field a value at random, empty and extreme ones among them.
template <class T>
void scramble(Dice& dice, T& value) {
  using namespace std::string_literals;
  if constexpr (Nullable<T>) {
    if (dice.chance(70)) scramble(dice, fill(value));
  } else if constexpr (std::is_same_v<T, JsonText>) {
    value = dice.one_of({"", R"({"a":[1,"é",null]})"});
  } else if constexpr (std::is_same_v<T, PlayerId>) {
    value = dice.one_of(
        {"ann", "보라", "18446744073709551616", "0f8fad5b-d9cb-469f-a165-70867728950e"});
  } else if constexpr (std::is_same_v<T, std::string> || is_a<T, Text>) {
    value = dice.one_of({""s, "a"s, "nul\0 and \x1b[31m"s, std::string(300, 'x')});
  } else if constexpr (std::is_same_v<T, Time>) {
    value = Time{dice.one_of<Duration>({0ms, -1ms, start.time_since_epoch() + 1ms})};
  } else if constexpr (std::is_same_v<T, Duration>) {
    value = dice.one_of<Duration>({0ms, 1ms, 90s, never});
  } else if constexpr (std::is_same_v<T, double>) {
    value = dice.one_of({0.0, 0.1, -1e300, 1234567.8901234567});
  } else if constexpr (Named<T>) {
    value = static_cast<T>(dice.below(enum_names<T>.size()));
  } else if constexpr (Counter<T> || std::is_integral_v<T>) {
    value = static_cast<T>(dice.one_of<std::int64_t>({0, 1, 300, INT64_MAX}));
  } else if constexpr (is_bytes<T>) {
    for (auto& byte : value) byte = static_cast<std::uint8_t>(dice.bits());
  } else if constexpr (is_a<T, std::vector>) {
    while (dice.chance(60)) scramble(dice, value.emplace_back());
  } else if constexpr (is_a<T, std::map>) {
    while (dice.chance(60)) scramble(dice, value[dice.one_of({"a", "b"})]);
  } else if constexpr (is_a<T, std::variant>) {
    emplace_alternative(value, static_cast<std::size_t>(dice.below(std::variant_size_v<T>)),
                        [&](auto& held) { scramble(dice, held); });
  } else {
    for_each_field(value, [&](std::string_view /*name*/, auto& field) { scramble(dice, field); });
  }
}

std::string block_of(const auto&... values) {
  Packer packer;
  (packer.add(values), ...);
  std::string bytes;
  packer.finish(bytes);
  return bytes;
}

template <class T>
T first_in(std::string_view bytes) {
  T value{};
  Unpacker{bytes}.next(value);
  return value;
}

}  // namespace

TEST_CASE("every field of a commit survives its stored form and its JSON") {
  Dice dice{1};
  Commit before;
  Commit reused;
  for (int round = 0; round < 3000; ++round) {
    Commit commit;
    scramble(dice, commit);
    commit.format = 1 + round % format_version;
    // JSON has one `party`, and the engine never stores two.
    std::visit(
        [&](const auto& command) {
          if constexpr (requires { command.party; }) commit.request.party.reset();
        },
        commit.request.command);

    const std::string bytes = block_of(before, commit);
    std::string_view rest = bytes;
    Unpacker block{rest};
    for (const Commit* packed : {&before, &commit}) {
      block.next(reused);
      REQUIRE(exactly(reused) == exactly(*packed));
    }
    REQUIRE(block.size() + rest.size() == 0);
    before = commit;
    REQUIRE(exactly(JsonReader::read_commit(parse_json(exactly(commit), 32))) == exactly(commit));
  }
}

TEST_CASE("a block that is cut short, or has what this release does not know, is not read") {
  const std::string bytes = block_of(Commit{.request = {"ann", Invite{"bob"}}});
  for (std::size_t size = 0; size < bytes.size(); ++size)
    CHECK_THROWS_AS(first_in<Commit>(bytes.substr(0, size)), Undecodable);
  CHECK_THROWS_WITH(first_in<Kick>(block_of(Invite{"bob", true})), mentions("an unknown field"));
  CHECK_THROWS_WITH(first_in<Mode>(block_of(Reason::self)), mentions("an unknown value"));
  using LaterCommand = boost::mp11::mp_push_back<Command, Released>;
  CHECK_THROWS_WITH(first_in<Command>(block_of(LaterCommand{Released{}})),
                    mentions("an unknown command"));
  CHECK_THROWS_WITH(first_in<int>(block_of(std::int64_t{1} << 40)), mentions("out of range"));
  CHECK_THROWS_WITH(first_in<PlayerId>(block_of(Reason::forbidden)), mentions("a reference to no"));
}

TEST_CASE("a rule that a block is too old for has its first value") {
  const auto read = first_in<Rules>(block_of(std::vector{7}));
  CHECK(read.max_size == 7);
  CHECK((read.match_offline && read.code_length == format_1_rules().code_length));
}

TEST_CASE("an id that is nearly hexadecimal is stored as it is") {
  for (const std::string id :
       {"0f8fad5b-d9cb-469f-a165-70867728950e", "0F8FAD5B-D9CB-469F-A165-70867728950E",
        "0123456789abcdeffedcba9876543210", "0123456789ABCDEFFEDCBA9876543210"}) {
    CHECK(block_of(id).size() == 20);
    int wrong = 0;
    for (std::size_t at = 0; at < id.size(); ++at) {
      for (int byte = 0; byte < 256; ++byte) {
        std::string changed = id;
        changed[at] = static_cast<char>(byte);
        wrong += first_in<std::string>(block_of(changed)) == changed ? 0 : 1;
      }
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a fingerprint covers every field of a request but client and source") {
  CHECK(fingerprint({"ann", Join{"code", "home"}}) == fingerprint({"ann", Join{"code", "train"}}));
  CHECK(fingerprint({"ann", Join{"code"}}) != fingerprint({"ann", Join{"cove"}}));
  const Request request{"ann", Invite{"bob"}};
  CHECK(fingerprint(request) ==
        fingerprint({.actor = "ann", .command = Invite{"bob"}, .client = true}));
  for (const Request& other :
       std::vector<Request>{{"ann", Kick{"bob"}},
                            {"ann", Invite{"bo"}},
                            {"ann", Invite{"bob"}, PartyId{0}},
                            {.actor = "ann", .command = Invite{"bob"}, .origin = "x"}}) {
    CHECK(fingerprint(other) != fingerprint(request));
  }
}

TEST_CASE("no field of a command or an event hides another in JSON") {
  const auto names_in = [](const auto& value) {
    std::set<std::string_view> names;
    for_each_field(value,
                   [&](std::string_view name, const auto& /*field*/) { names.insert(name); });
    return names;
  };
  const auto check_apart = [&]<class Variant>(const std::set<std::string_view>& around,
                                              const Variant& /*any*/) {
    boost::mp11::mp_for_each<Variant>([&](const auto& alternative) {
      for (const std::string_view name : names_in(alternative)) CHECK_FALSE(around.contains(name));
    });
  };
  std::set<std::string_view> of_lines = names_in(Request{});
  of_lines.erase("party");  // `normalise` makes one of the two.
  of_lines.insert({"do", "ask", "at", "facts"});
  check_apart(of_lines, Command{});
  std::set<std::string_view> of_events = names_in(Event{});
  of_events.insert("type");
  check_apart(of_events, Change{});
}

TEST_CASE("a wait and a rule's value have one form in all JSON") {
  const Commit commit{
      .request = {.command = SetRules{{{"a", "8"}, {"b", "true"}, {"c", "08"}, {"d", "5m"}}}},
      .refusal = Refusal{Reason::rate_limited, Duration{1200}}};
  CHECK_THAT(to_json(commit), mentions(R"({"a":8,"b":true,"c":"08","d":"5m"})") &&
                                  mentions(R"("retry_after":2,"retry_after_ms":1200)"));
}

TEST_CASE("a commit spells out each of its first players once") {
  Commit commit{.request = {"player a", Kick{"player b"}}};
  for (int round = 0; round < 2; ++round) {
    for (const char player : std::string_view{"abcdefghijkl"})
      commit.events.push_back({Gone{std::string{"player "} + player}});
  }
  const std::string bytes = block_of(commit);
  CHECK(exactly(first_in<Commit>(bytes)) == exactly(commit));
  CHECK(bytes.find("player a") == bytes.rfind("player a"));
  CHECK(bytes.find("player h") == bytes.rfind("player h"));
}

TEST_CASE("a player id is a value, although its copies share their text") {
  const PlayerId original{"a long id, which a string keeps on the heap"};
  PlayerId copy = original;
  CHECK(copy == PlayerId{original.str()});
  CHECK(std::hash<PlayerId>{}(copy) == std::hash<std::string>{}(original.str()));
  copy = std::string_view{copy}.substr(2);
  CHECK((copy.str().starts_with("long") && original.str().starts_with("a long")));
  CHECK((PlayerId{} == PlayerId{""} && PlayerId{} < original && original < copy));
}

TEST_CASE("secrets are left out of a commit's JSON") {
  const Commit commit{.request = {"ann", AcceptMatch{"hush"}},
                      .facts = {.seed = "hush"},
                      .events = {{Matched{.handoffs = {{TicketId{1}, "ann", "hush"}}}}}};
  CHECK_THAT(to_json(commit), !mentions("hush"));
  CHECK_THAT(exactly(commit), mentions("hush"));
}

}  // namespace partylog::test
