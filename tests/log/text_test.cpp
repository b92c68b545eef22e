#include "log/text/text.hpp"

#include "log/json/json.hpp"
#include "log/text/line_reader.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

std::vector<std::string> lines_of(std::string_view content, std::size_t limit = 100) {
  const Scratch scratch;
  write_file(scratch / "in", content);
  LineReader reader{scratch / "in", limit};
  std::vector<std::string> lines;
  while (const auto line = reader.next())
    lines.push_back(std::to_string(line->number) + ":" + std::string{line->text});
  return lines;
}

}  // namespace

TEST_CASE("times are read in each of their spellings") {
  const TimeZone oslo = TimeZone::named("Europe/Oslo");
  const char* text = GENERATE(
      "2026-03-01T21:00:00Z", "2026-03-01t21:00:00.000z", "2026-03-01 21:00Z", " 2026-03-01 22:00 ",
      "2026-03-01T22:00:00", "2026-03-01T16:00:00-05:00", "2026-03-02 02:30 +0530",
      "2026-03-01T21:00:00.000999Z", "2026-03-01 21:00:00+00", "2026-03-01 21:00:00 UTC");
  CHECK(to_string(oslo.parse(text)) == "2026-03-01T21:00:00.000Z");
}

TEST_CASE("a fraction of a second is cut to milliseconds") {
  const TimeZone utc = TimeZone::named("UTC");
  const Time whole = utc.parse("2026-03-01 21:00:07");
  CHECK(utc.parse("2026-03-01 21:00:07.5") - whole == 500ms);
  CHECK(utc.parse("2026-03-01 21:00:07.05") - whole == 50ms);
  CHECK(utc.parse("2026-03-01 21:00:07.123999999Z") - whole == 123ms);
}

TEST_CASE("a time that is wrong or ambiguous is refused with the reason") {
  const TimeZone oslo = TimeZone::named("Europe/Oslo");
  for (const char* text :
       {"", "2026-02-30 10:00", "2026-03-01 24:00", "2026-03-01 21:00Zx", "01/03/2026 21:00",
        "26-03-01 21:00", "2026-03-01 21:00-5-", "2026-03-01 21:00-", "2026-03-01 21:75",
        "2026-03-01 21:00+24:00", "2026-03-01 21:00+01:60", "2026-03-01 21:00:999999999999",
        "2026-03-01 21:00:", "2026-03-01 21:00:x", "2026-03-01 21:00:00.", "2026-03-01 21:00:61",
        "2026-03-01 21:", "2026-03-01 :00", "2026-03- 21:00"}) {
    CHECK_THROWS_WITH(oslo.parse(text), mentions("is not a time"));
  }
  CHECK_THROWS_WITH(oslo.parse("2026-03-29 02:30"), mentions("does not occur"));
  CHECK_THROWS_WITH(oslo.parse("2026-10-25 02:30"), mentions("occurs twice"));
  // Past the changes that any zone file lists one by one.
  CHECK_THROWS_WITH(oslo.parse("2040-10-28 02:30"), mentions("occurs twice"));
  CHECK(oslo.format(oslo.parse("2040-07-01T12:00Z"), "%T %Z") == "14:00:00 CEST");
  CHECK_THROWS_WITH(TimeZone::named("/dev/stdin"), mentions("unknown time zone"));
  CHECK_THROWS_WITH(TimeZone::named("Mars/Olympus"), mentions("unknown time zone"));
}

TEST_CASE("durations read back as they are written") {
  for (const char* text : {"250ms", "90s", "5m", "2h", "30d", "0s", "never"})
    CHECK(to_string(parse_duration(text)) == text);
  CHECK(parse_duration(" 60 S") == 1min);
  for (const char* text : {"", "60", "-1s", "1.5h", "5x", "99999999999999999999d", "4000d"}) {
    CHECK_THROWS_AS(parse_duration(text), InputError);
  }
}

TEST_CASE("printable text holds no control or direction character") {
  CHECK(printable("보라 é") == "보라 é");
  CHECK(printable("a\x1b[2J\n\x7f") == R"(a\u001b[2J\u000a\u007f)");
  CHECK(printable("\xc2\x9b") == R"(\u009b)");
  CHECK(printable(std::string{'\xe2', '\x80', '\xae'}) == R"(\u202e)");
  CHECK(is_utf8(printable("\xff\xc3")));
}

TEST_CASE("a byte that is not UTF-8 takes no neighbour with it") {
  const std::string stray(1, static_cast<char>(GENERATE(range(0x80, 0x100))));
  for (const std::string next : {"", "l", "\"", "\\", "é", "王"}) {
    const std::string rest = stray + next;
    CHECK(printable("m" + rest) == R"(m\ufffd)" + next);
    CHECK(search_form("M" + rest) == "m\ufffd" + (next == "é" ? "e" : next));
    CHECK(json::parse(json_line(json::value("m" + rest))) == json::value("m\ufffd" + next));
  }
  CHECK(has_control_characters(stray + "\x1b"));
}

TEST_CASE("text is cut between characters") {
  CHECK(cut_short("a王😀", 8) == "a王😀");
  CHECK(cut_short("a王😀", 7) == "a王");
  CHECK(cut_short("a王😀", 3) == "a");
  CHECK(cut_short("王", 2).empty());
  CHECK(quoted_input(std::string(59, 'a') + "é") == "'" + std::string(59, 'a') + "...'");
}

TEST_CASE("a bad byte is found wherever it is in a text") {
  for (std::size_t at = 0; at < 19; ++at) {
    for (int byte = 0; byte < 256; ++byte) {
      std::string text(19, at % 2 == 0 ? ' ' : '~');
      text[at] = static_cast<char>(byte);
      if (is_utf8(text) != (byte < 0x80) ||
          has_control_characters(text) != (byte < ' ' || byte == 0x7f))
        FAIL("byte " << byte << " at " << at);
    }
  }
  SUCCEED();
}

TEST_CASE("a time in the log's own form must be a real one") {
  const TimeZone zone = TimeZone::named("Europe/Oslo");
  CHECK(to_string(zone.parse("2028-02-29T23:59:59.999Z")) == "2028-02-29T23:59:59.999Z");
  for (const char* text :
       {"2026-02-29T21:40:00.000Z", "2026-13-01T21:40:00.000Z", "2026-00-00T21:40:00.000Z",
        "2026-03-01T24:00:00.000Z", "2026-03-01T21:40:00.-10Z", "twenty-four letters long"})
    CHECK_THROWS_WITH(zone.parse(text), mentions("is not a time"));
}

TEST_CASE("lines are the same however the file was saved") {
  const std::vector<std::string> clean{"1:a", "3:b"};
  CHECK(lines_of("a\n\nb\n") == clean);
  CHECK(lines_of("\xef\xbb\xbf"
                 "a\r\n \t\r\nb") == clean);
}

TEST_CASE("a line past the limit is cut, and the next is whole") {
  const auto lines = lines_of(std::string(1'000'000, 'x') + "\nb\n", 10);
  REQUIRE(lines.size() == 2);
  CHECK(lines[0].size() > 12);
  CHECK(lines[0].size() < 100'000);
  CHECK(lines[1] == "2:b");
}

}  // namespace partylog::test
