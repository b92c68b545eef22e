#include "replay/narration/wording.hpp"

#include <span>

#include <fmt/ranges.h>

#include "log/text/text.hpp"

namespace partylog {

using namespace std::chrono_literals;

std::string listed(const std::vector<std::string>& items, const char* conjunction) {
  constexpr std::size_t most = 8;
  if (items.size() < 2) return items.empty() ? "nobody" : items.front();
  const std::size_t shown = std::min(items.size(), most) - 1;
  const std::string rest =
      items.size() > most ? fmt::format("{} others", items.size() - shown) : items.back();
  return fmt::format("{} {} {}", fmt::join(std::span{items}.first(shown), ", "), conjunction, rest);
}

std::string listed_data(const TextMap& changes) {
  std::vector<std::string> items;
  for (const auto& [key, value] : changes)
    items.push_back(value.empty() ? key + " removed"
                                  : fmt::format("{}={}", key, quoted_input(value)));
  return items.empty() ? "nothing" : listed(items);
}

std::string counted(std::int64_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return fmt::format("{} {}", fmt::group_digits(count),
                     plural.empty() ? std::string{noun} + "s" : std::string{plural});
}

std::string roughly(Duration duration) {
  const auto in_units = [&](Duration large, Duration small) {
    const Duration rest = duration % large / small * small;
    return to_string(duration / large * large) + (rest > 0s ? " " + to_string(rest) : "");
  };
  if (duration < 1s || duration == never) return to_string(duration);
  if (duration < 1min) return in_units(1s, 1s);
  if (duration < 1h) return in_units(1min, 1s);
  return duration < 24h ? in_units(1h, 1min) : in_units(24h, 1h);
}

}  // namespace partylog
