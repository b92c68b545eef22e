#include "log/json/json_writer.hpp"

#include <limits>

#include "log/json/json.hpp"
#include "tests/support/catch.hpp"

namespace partylog::test {
namespace {

std::string as_written(const auto& value) {
  return json_text([&](JsonWriter& out) { out.value(value); });
}

TEST_CASE("JSON escapes every byte as Boost.JSON does, wherever it is in a string") {
  for (const std::size_t size : {1U, 7U, 8U, 9U, 16U, 19U}) {
    for (std::size_t at = 0; at < size; ++at) {
      std::string ours;
      std::string boosts;
      for (int byte = 0; byte < 0x100; ++byte) {
        std::string text(size, 'a');
        text[at] = static_cast<char>(byte);
        ours += as_written(text);
        boosts += json_line(json::value(text));
      }
      CHECK(ours == boosts);
    }
  }
}

TEST_CASE("JSON has a comma only between values") {
  CHECK(as_written(std::vector<std::vector<int>>{{}, {1, -2}, {}}) == "[[],[1,-2],[]]");
  CHECK(as_written(TextMap{}) == "{}");
  CHECK(as_written(TextMap{{"\"", ","}, {",", ""}}) == R"({"\"":",",",":""})");
  const std::string long_text(5000, ',');
  CHECK(as_written(std::vector{long_text}) == "[\"" + long_text + "\"]");
}

TEST_CASE("JSON numbers are exact, and whole ones have no exponent") {
  CHECK(as_written(std::vector{3.0, 0.0, -0.0, 1.5, 1e19}) == "[3,0,-0E0,1.5E0,1E19]");
  CHECK(as_written(std::numeric_limits<std::uint64_t>::max()) == "18446744073709551615");
  CHECK(as_json(0.1 + 0.2).as_double() == 0.1 + 0.2);
  CHECK(as_json(std::numeric_limits<double>::infinity()).is_null());
}

TEST_CASE("a request's JSON has no field twice, and no flag that goes without saying") {
  const auto shown = [](Request request) {
    const std::string line = to_json(Commit{.request = std::move(request)});
    return json_line(parse_json(line, 8).at("command"));
  };
  CHECK(shown({"ann", Enter{.party = PartyId{1}}, PartyId{1}}) ==
        R"({"do":"enter","actor":"ann","party":1})");
  CHECK(shown({.actor = "ann", .command = SetReady{false}, .client = true}) ==
        R"({"do":"set_ready","actor":"ann","client":true,"ready":false})");
  CHECK(shown({"ann", Create{.data = {{"a", "b"}}, .tags = {{"c", "d"}}}}) ==
        R"({"do":"create","actor":"ann","data":{"a":"b"},"tags":{"c":"d"}})");
}

TEST_CASE("a year has at least four digits") {
  const auto new_year = [](int year) {
    return to_string(Time{std::chrono::sys_days{std::chrono::year{year} / 1 / 1}} + Duration{7});
  };
  CHECK(new_year(0) == "0000-01-01T00:00:00.007Z");
  CHECK(new_year(9999) == "9999-01-01T00:00:00.007Z");
  CHECK(new_year(10000) == "10000-01-01T00:00:00.007Z");
  CHECK(new_year(-1) == "-001-01-01T00:00:00.007Z");
}

}  // namespace
}  // namespace partylog::test
