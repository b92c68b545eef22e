#include "log/json/json_writer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "log/json/json.hpp"
#include "log/text/time_text.hpp"

namespace partylog {
namespace {

/// Whether it is all printable ASCII, without a quote or a backslash.
bool needs_no_escapes(std::string_view text) {
  constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
  if (text.size() < sizeof each_byte) {
    return std::ranges::all_of(
        text, [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; });
  }
  const auto high_bits_at = [&](std::size_t at) {
    std::uint64_t word = 0;
    std::memcpy(&word, &text[at], sizeof word);
    return (word - ' ' * each_byte) | (word + each_byte) | word |
           ((word ^ '"' * each_byte) - each_byte) | ((word ^ '\\' * each_byte) - each_byte);
  };
  const std::size_t last = text.size() - sizeof each_byte;
  std::uint64_t high_bits = high_bits_at(last);
  for (std::size_t at = 0; at < last; at += sizeof each_byte) high_bits |= high_bits_at(at);
  return (high_bits & 0x80 * each_byte) == 0;
}

std::string_view digits_of(const fmt::format_int& number) { return {number.data(), number.size()}; }

}  // namespace

void JsonWriter::quote(std::string_view text) {
  char* const start = extend(text.size() + 3);
  start[0] = '"';
  text.copy(start + 1, text.size());
  start[text.size() + 1] = '"';
  start[text.size() + 2] = ',';
}

void JsonWriter::string(std::string_view text) {
  needs_no_escapes(text) ? quote(text) : raw(printable(json::serialize(json::string_view{text})));
}

void JsonWriter::scalar(std::int64_t whole) { raw(digits_of(fmt::format_int{whole})); }

void JsonWriter::scalar(std::uint64_t whole) { raw(digits_of(fmt::format_int{whole})); }

void JsonWriter::scalar(double real) {
  constexpr double largest_exact = 0x1p53;
  const bool is_whole = std::abs(real) <= largest_exact && std::trunc(real) == real;
  // `3` and not `3E0`. But an integer would lose the sign of -0.
  if (is_whole && (real != 0 || !std::signbit(real))) {
    scalar(static_cast<std::int64_t>(real));
  } else {
    std::isfinite(real) ? raw(json::serialize(json::value(real))) : null();
  }
}

void JsonWriter::scalar(Time time) { quote(TimeText{time}.view()); }

void JsonWriter::scalar(Duration duration) { quote(to_string(duration)); }

void JsonWriter::scalar(const RuleValue& rule) { raw(json_line(rule_value_json(rule))); }

void JsonWriter::embed(const JsonText& json) {
  raw(json_line(parse_json(json.str(), std::numeric_limits<std::uint8_t>::max())));
}

}  // namespace partylog
