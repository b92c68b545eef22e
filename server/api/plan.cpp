#include "server/api/plan.hpp"

#include <charconv>

namespace partylog::server {
namespace {

std::optional<std::int64_t> exact_integer(std::string_view text) {
  std::int64_t value = 0;
  std::from_chars(text.begin(), text.end(), value);
  return std::to_string(value) == text ? std::optional{value} : std::nullopt;
}

}  // namespace

std::int64_t id_from(std::string_view text) {
  return std::max<std::int64_t>(exact_integer(text).value_or(0), 0);
}

json::value number_or_text(std::string_view text) {
  const auto value = exact_integer(text);
  return value ? json::value(*value) : json::value(text);
}

}  // namespace partylog::server
