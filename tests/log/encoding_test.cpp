#include "log/codec/encoding.hpp"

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
    value = dice.one_of({"ann", "보라", "18446744073709551616"});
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

}  // namespace

TEST_CASE("every field of a commit survives its stored form and its JSON") {
  Dice dice{1};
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

    std::string bytes;
    encode(commit, bytes);
    decode(bytes, reused);
    REQUIRE(exactly(reused) == exactly(commit));
    REQUIRE(exactly(JsonReader::read_commit(parse_json(exactly(commit), 32))) == exactly(commit));
  }
}

TEST_CASE("a commit that is cut short or has bytes after it is not read") {
  std::string bytes;
  encode({.request = {"ann", Invite{"bob"}}}, bytes);
  Commit commit;
  for (std::size_t size = 0; size < bytes.size(); ++size)
    CHECK_THROWS_AS(decode(bytes.substr(0, size), commit), Undecodable);
  CHECK_THROWS_AS(decode(bytes + '\0', commit), Undecodable);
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

TEST_CASE("from format 2 on, a commit spells out a player once") {
  Commit commit{.request = {"player 0", Kick{"player 1"}}};
  for (int round = 0; round < 2; ++round) {
    for (int player = 0; player < 12; ++player)
      commit.events.push_back({Gone{"player " + std::to_string(player)}});
  }
  std::array<std::string, 2> stored;
  for (const int format : {1, 2}) {
    commit.format = format;
    encode(commit, stored.at(format - 1));
    Commit read;
    decode(stored.at(format - 1), read);
    CHECK(exactly(read) == exactly(commit));
  }
  CHECK(stored[1].size() < stored[0].size());

  std::string bytes;
  CHECK_THROWS_AS(encode({.request = {"\1"}, .format = 2}, bytes), InputError);
  encode({.request = {"ann", Kick{"ann"}}, .format = 2}, bytes = "");
  // Packed, the reference is a tag for one byte, and that byte.
  bytes.replace(bytes.rfind("\1\1"), 2, "\1\2");
  CHECK_THROWS_WITH(decode(bytes, commit), mentions("a reference to no player"));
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
