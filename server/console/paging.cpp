#include "server/console/paging.hpp"

#include <array>
#include <charconv>

#include <fmt/format.h>

#include "log/json/json.hpp"
#include "log/text/text.hpp"
#include "server/limits.hpp"

namespace partylog::server::console {
namespace {

/// The others print one object, or a test case that is of no use in part.
constexpr std::array<std::string_view, 4> lists{"history", "players", "teammates", "why"};

void remove_flag(Query& query, std::string_view name) {
  std::erase_if(query.flags, [&](const auto& flag) { return flag.first == name; });
}

std::optional<std::int64_t> take_number(Query& query, std::string_view name, std::int64_t least,
                                        std::int64_t most) {
  const auto flag = std::ranges::find(
      query.flags, name, [](const auto& each) -> std::string_view { return each.first; });
  if (flag == query.flags.end()) return std::nullopt;
  const std::string_view text = flag->second;
  std::int64_t value = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
  if (failure != std::errc{} || end != text.end() || value < least || value > most) {
    throw InputError(fmt::format("{}: expected a whole number from {} to {}, not {}", name, least,
                                 most, quoted_input(text)));
  }
  remove_flag(query, name);
  return value;
}

}  // namespace

Page::Page(Query& query) : asked_(query) {
  if (std::ranges::count(lists, query.subcommand) == 0) return;
  offset_ = take_number(query, "offset", 0, INT32_MAX).value_or(0);
  limit_ = take_number(query, "limit", 1, limits::console_page_lines)
               .value_or(limits::console_usual_page_lines);
}

void Page::add(std::string_view line) {
  if (++seen_ <= offset_) return;
  if (seen_ - offset_ > limit_) throw Full{};
  last_line_ = line;
  body_.append(line).push_back('\n');
}

std::string Page::next() const {
  Query query = asked_;
  remove_flag(query, "offset");
  // A history can go on from its last commit, without reading the pages before.
  const json::value last = json::parse(last_line_);
  if (const json::value* position = last.as_object().if_contains("position")) {
    remove_flag(query, "after");
    query.flags.emplace_back("after", json_line(*position));
  } else {
    query.flags.emplace_back("offset", std::to_string(offset_ + limit_));
  }
  return query_string(query);
}

}  // namespace partylog::server::console
