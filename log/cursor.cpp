#include <charconv>

#include <fmt/format.h>

#include <partylog/log/commit.hpp>
#include <partylog/log/errors.hpp>

#include "log/codec/hash.hpp"
#include "log/text/text.hpp"

namespace partylog {

std::string to_string(const Cursor& cursor) {
  return fmt::format("{}:{}", to_hex(cursor.log), number(cursor.position));
}

Cursor parse_cursor(std::string_view text) {
  text = trimmed(without_byte_order_mark(text));
  constexpr std::size_t colon = 2 * sizeof(LogId);
  if (text.find(':') == colon) {
    std::int64_t position = 0;
    const auto [end, error] = std::from_chars(text.begin() + colon + 1, text.end(), position);
    if (error == std::errc{} && end == text.end() && position >= 0) {
      Cursor cursor{.position = Position{position}};
      from_hex(text.substr(0, colon), cursor.log);
      return cursor;
    }
  }
  throw InputError(
      fmt::format("{} is no cursor, which is 32 hexadecimal digits, a colon and a position",
                  quoted_input(text)));
}

}  // namespace partylog
