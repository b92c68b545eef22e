#include <regex>

#include <fmt/format.h>

#include <partylog/log/commit.hpp>
#include <partylog/log/errors.hpp>

#include "log/codec/hash.hpp"
#include "log/text/text.hpp"

namespace partylog {

std::string to_string(const Cursor& cursor) {
  const std::string place = fmt::format("{}:{}", to_hex(cursor.log), number(cursor.position));
  return cursor.at ? fmt::format("{}:{}", place, cursor.at->time_since_epoch().count()) : place;
}

Cursor parse_cursor(std::string_view text) {
  const std::string given{trimmed(without_byte_order_mark(text))};
  static const std::regex shape{R"(([[:xdigit:]]{32}):(\d{1,18})(?::(-?\d{1,18}))?)"};
  constexpr std::size_t longest = 80;
  std::smatch parts;
  if (given.size() > longest || !std::regex_match(given, parts, shape)) {
    throw InputError(fmt::format(
        "{} is no cursor, which is 32 hexadecimal digits, a colon, a position and perhaps a time",
        quoted_input(given)));
  }
  Cursor cursor{.position = Position{std::stoll(parts[2])}};
  from_hex(parts.str(1), cursor.log);
  if (parts[3].matched) cursor.at = Time{Duration{std::stoll(parts[3])}};
  return cursor;
}

}  // namespace partylog
