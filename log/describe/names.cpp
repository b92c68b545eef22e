#include <algorithm>

#include <partylog/log/log.hpp>

#include "log/describe/describe.hpp"
#include "log/text/text.hpp"

namespace partylog {

std::string_view release() { return PARTYLOG_RELEASE; }

std::string_view name_of(Reason reason) { return enum_name(reason); }

std::string_view name_of(const Command& command) {
  static const auto names = [] {
    std::array<std::string, std::variant_size_v<Command>> words;
    std::ranges::transform(alternative_names<Command>, words.begin(), snake_case);
    return words;
  }();
  return names.at(command.index());
}

std::string_view name_of(const Event& event) {
  return alternative_names<Change>.at(event.change.index());
}

std::string_view cause_of(const Event& event) {
  return std::visit(
      [](const auto& change) -> std::string_view {
        if constexpr (requires { change.cause; }) return enum_name(change.cause);
        return {};
      },
      event.change);
}

}  // namespace partylog
