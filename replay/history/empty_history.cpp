#include "replay/history/empty_history.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <partylog/replay/past.hpp>

#include "log/text/text.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "replay/history/search.hpp"

namespace partylog {
namespace {

/// How a filter's subject appears in the whole log.
struct Appearances {
  bool within = false;
  std::optional<Time> before;
  std::optional<Time> after;
};

Appearances appearances(Log& log, const Filter& filter) {
  Appearances seen;
  History history{log, {.player = filter.player, .party = filter.party}};
  while (const Commit* commit = seen.after || seen.within ? nullptr : history.next()) {
    if (filter.since && commit->at < *filter.since) {
      seen.before = commit->at;
    } else if (filter.until && commit->at > *filter.until) {
      seen.after = commit->at;
    } else {
      seen.within = true;
    }
  }
  return seen;
}

std::string unknown_player(Log& log, const PlayerId& player) {
  constexpr std::size_t most = 5;
  const std::string wanted = lower_case(trimmed(player));
  std::set<std::string> near;
  const auto compare = [&](const PlayerId& other) {
    if (near.size() < most && lower_case(trimmed(other)) == wanted)
      near.insert(quoted_input(other));
  };
  const Projection beginning = beginning_of(log);
  if (beginning.state->players.find(player) != nullptr) {
    return fmt::format("{} is in none of the commits that are left.", printable(player));
  }
  for (const Player* known : beginning.state->players.sorted()) compare(known->id);
  for (History history{log, {}}; const Commit* commit = history.next();)
    for_each_of<PlayerId>(*commit, compare);
  std::string text = fmt::format("The log never names a player {}.", quoted_input(player));
  if (near.empty()) return text;
  return fmt::format("{} Ids are exact, case included: did you mean {}?", text,
                     fmt::join(near, " or "));
}

std::string nothing_in_window(const Filter& filter, const Appearances& seen, const TimeZone& zone) {
  std::string subject = "The log";
  if (filter.party) subject = fmt::format("Party {}", number(*filter.party));
  if (filter.player) subject = printable(*filter.player);
  if (seen.within)
    return fmt::format("{} has no refusals{}.", subject,
                       filter.since || filter.until ? " in that window" : "");
  std::string text = fmt::format("{} has nothing in that window.", subject);
  if (seen.before) text += fmt::format(" Last seen before it: {}.", zone.format(*seen.before));
  if (seen.after) text += fmt::format(" First seen after it: {}.", zone.format(*seen.after));
  return text + fmt::format(" Times are in {}.", zone.name());
}

std::string reason_for_nothing(Log& log, const Filter& filter, const TimeZone& zone) {
  const Appearances seen = appearances(log, filter);
  if (seen.within || seen.before || seen.after) return nothing_in_window(filter, seen, zone);
  if (filter.player && History{log, {.player = filter.player}}.next() == nullptr) {
    return unknown_player(log, *filter.player);
  }
  if (!filter.party) return "The log is empty.";
  if (!filter.player) return fmt::format("The log never names a party {}.", number(*filter.party));
  return fmt::format("{} had nothing to do with party {}.", printable(*filter.player),
                     number(*filter.party));
}

}  // namespace

std::string explain_empty_history(Log& log, const Filter& filter, const TimeZone& zone) {
  std::string reason = reason_for_nothing(log, filter, zone);
  const Extent extent = extent_of(log);
  if (extent.first == Position{1}) return reason;
  return fmt::format("{} The log has been pruned, and begins at {}.", reason,
                     zone.format(extent.first_at));
}

}  // namespace partylog
