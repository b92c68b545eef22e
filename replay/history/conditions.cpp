#include "replay/history/conditions.hpp"

#include <fmt/format.h>

#include "engine/validation.hpp"
#include "log/text/text.hpp"

namespace partylog {
namespace {

bool names_events(const Filter& filter) { return !filter.event.empty() || !filter.cause.empty(); }

bool overlaps(Time first, Time last, const Filter& filter) {
  return last >= filter.since.value_or(last) && first <= filter.until.value_or(first);
}

bool has_topics(const Commit& commit, const Filter& filter) {
  bool has_event = !names_events(filter);
  bool has_reason = !filter.reason;
  if (has_event && has_reason) return true;
  for_each_occurrence(commit, [&](Topic topic, const auto&... /*rest*/) {
    if (asks_for(filter, topic)) (topic.is_refusal() ? has_reason : has_event) = true;
  });
  return has_event && has_reason;
}

}  // namespace

Filter validated(Filter filter) {
  if (filter.player) validate_player("the player", *filter.player);
  if (!filter.event.empty()) {
    const auto& types = alternative_names<Change>;
    filter.event = types.at(choose(filter.event, types, "event"));
  }
  if (filter.cause.empty()) return filter;
  std::vector<std::string_view> causes;
  for (const Topic topic : Topic::of_events()) {
    if (!topic.cause().empty() && (filter.event.empty() || filter.event == topic.name()) &&
        std::ranges::count(causes, topic.cause()) == 0)
      causes.push_back(topic.cause());
  }
  if (causes.empty()) throw InputError(fmt::format("the event {} has no cause", filter.event));
  filter.cause = causes.at(choose(filter.cause, causes, "cause"));
  return filter;
}

bool meets_conditions(const Commit& commit, const Filter& filter) {
  const RefusalsCounted* counted = filter.counted ? counts_in(commit) : nullptr;
  const bool is_timely =
      is_in_window(commit.at, filter) || (counted != nullptr && is_in_window(*counted, filter));
  return is_timely && (!filter.refused || commit.refusal || counted != nullptr) &&
         (filter.origin.empty() || filter.origin == commit.request.origin) &&
         (filter.event == "RefusalsCounted" ? counts_in(commit) != nullptr
                                            : has_topics(commit, filter));
}

bool asks_for_content(const Filter& filter) {
  return names_events(filter) || filter.reason || !filter.origin.empty() || !filter.match.empty();
}

bool asks_for(const Filter& filter, Topic topic) {
  if (!names_events(filter) && !filter.reason) return true;
  if (topic.is_refusal()) return filter.reason && topic.name() == name_of(*filter.reason);
  return names_events(filter) && (filter.event.empty() || filter.event == topic.name()) &&
         (filter.cause.empty() || filter.cause == topic.cause());
}

bool is_in_window(const RefusalsCounted& counted, const Filter& filter) {
  const auto [first, last] = times_of(counted);
  return overlaps(first, last, filter);
}

bool is_in_window(Time at, const Filter& filter) { return overlaps(at, at, filter); }

const RefusalsCounted* counts_in(const Commit& commit) {
  return commit.events.empty() ? nullptr : commit.events.front().as<RefusalsCounted>();
}

Duration distance_from_middle(Time at, const Filter& filter) {
  if (!filter.since || !filter.until) return {};
  return std::chrono::abs((at - *filter.since) - (*filter.until - at)) / 2;
}

}  // namespace partylog
