#include "log/json/json_writer.hpp"

#include <cmath>
#include <limits>

#include "log/json/json.hpp"
#include "log/text/text.hpp"
#include "log/text/time_text.hpp"

namespace partylog {
namespace {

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
  is_printable_ascii<'"', '\\'>(text) ? quote(text)
                                      : raw(printable(json::serialize(json::string_view{text})));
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
