#include "replay/history/empty_history.hpp"

#include <fmt/format.h>

#include <partylog/replay/past.hpp>

#include "log/text/text.hpp"
#include "replay/history/conditions.hpp"
#include "replay/history/directory.hpp"
#include "replay/history/mentions.hpp"
#include "replay/history/search.hpp"
#include "replay/narration/wording.hpp"

namespace partylog {
namespace {

/// How a filter's subject appears in the whole log.
struct Appearances {
  bool within = false;
  std::optional<Time> before{};
  std::optional<Time> after{};
};

/// The time of the last commit before `end` that is from before the filter's window.
std::optional<Time> last_before_window(Log& log, const Filter& filter, Position end) {
  const Position base = extent_of(log).first - 1;
  if (!filter.since || end - 1 <= base) return std::nullopt;
  if (!filter.player && !filter.party) return time_near(log, end - 1);
  CommitCache commits{log};
  Mentions mentions{commits, filter.player ? Mention{*filter.player} : Mention{*filter.party}};
  const Commit* last = mentions.last_before(
      end, [&](const Commit& commit) { return !filter.party || names(commit, *filter.party); });
  return last != nullptr ? std::optional{last->at} : std::nullopt;
}

Appearances appearances(Log& log, const Filter& filter) {
  History history{log, {.player = filter.player, .party = filter.party, .since = filter.since}};
  const Commit* next = history.next();
  if (next != nullptr && next->at <= filter.until.value_or(Time::max())) return {.within = true};
  const Position end = next != nullptr ? next->position : extent_of(log).last + 1;
  return {.before = last_before_window(log, filter, end),
          .after = next != nullptr ? std::optional{next->at} : std::nullopt};
}

/// `known` are the players whom the log knows by the text of `player`.
std::string unknown_player(const PlayerId& player, const std::vector<KnownPlayer>& known) {
  std::vector<std::string> near;
  std::vector<std::string> bearers;
  for (const KnownPlayer& other : known) {
    if (other.id == player)
      return fmt::format("{} is in none of the commits that are left.", printable(player));
    (search_form(other.id) == search_form(player) ? near : bearers)
        .push_back(fmt::format("'{}'", printable(other.id)));
  }
  if (known.empty()) return fmt::format("The log never names a player {}.", quoted_input(player));
  std::string text = fmt::format("No player has the id {}.", quoted_input(player));
  if (!near.empty())
    text += fmt::format(" Ids are exact, case included: did you mean {}?", listed(near, "or"));
  if (!bearers.empty())
    text += fmt::format(" It is a name that {} {} used; ask again with the id.", listed(bearers),
                        bearers.size() == 1 ? "has" : "have");
  return text;
}

std::string nothing_in_window(const Filter& filter, const Appearances& seen, const TimeZone& zone) {
  std::string subject = "The log";
  if (filter.party) subject = fmt::format("Party {}", number(*filter.party));
  if (filter.player) subject = printable(*filter.player);
  if (seen.within)
    return fmt::format(
        "{} has {}{}.", subject,
        asks_for_content(filter) ? "no commit that meets those conditions" : "no refusals",
        filter.since || filter.until ? " in that window" : "");
  std::string text = fmt::format("{} has nothing in that window.", subject);
  if (seen.before) text += fmt::format(" Last seen before it: {}.", zone.format(*seen.before));
  if (seen.after) text += fmt::format(" First seen after it: {}.", zone.format(*seen.after));
  return text + fmt::format(" Times are in {}.", zone.name());
}

std::string reason_for_nothing(Log& log, const Filter& filter, const TimeZone& zone) {
  if (filter.player) {
    const std::vector<KnownPlayer> known = players_called(log, *filter.player);
    const auto own = std::ranges::find(known, *filter.player, &KnownPlayer::id);
    if (own == known.end() || (!own->seen.first && History{log, {filter.player}}.next() == nullptr))
      return unknown_player(*filter.player, known);
  }
  if (!filter.match.empty() && History{log, {.match = filter.match}}.next() == nullptr)
    return fmt::format("The log never names a match {}.", quoted_input(filter.match));
  if (filter.through) return "No commit at those positions meets the conditions.";
  if (filter.after && !asks_for_content(filter))
    return fmt::format("There is nothing after position {}.", number(*filter.after));
  const Appearances seen = appearances(log, filter);
  if (seen.within || seen.before || seen.after) return nothing_in_window(filter, seen, zone);
  if (!filter.party) return "The log is empty.";
  if (!filter.player) return fmt::format("The log never names a party {}.", number(*filter.party));
  return fmt::format("{} had nothing to do with party {}.", printable(*filter.player),
                     number(*filter.party));
}

}  // namespace

std::optional<std::string> explain_unknown_player(Log& log, const PlayerId& player) {
  const std::vector<KnownPlayer> known = players_called(log, player);
  if (std::ranges::count(known, player, &KnownPlayer::id) > 0) return std::nullopt;
  return unknown_player(player, known);
}

std::string explain_empty_history(Log& log, const Filter& filter, const TimeZone& zone) {
  std::string reason = reason_for_nothing(log, filter, zone);
  const Extent extent = extent_of(log);
  if (extent.first == Position{1}) return reason;
  return fmt::format("{} The log has been pruned, and begins at {}.", reason,
                     zone.format(extent.first_at));
}

std::vector<std::string> notes_on(Log& log, const Filter& filter, const TimeZone& zone,
                                  bool is_empty) {
  if (is_empty) return {explain_empty_history(log, filter, zone)};
  const Extent extent = extent_of(log);
  if (extent.first == Position{1} || filter.since >= extent.first_at ||
      filter.after >= extent.first)
    return {};
  return {fmt::format("The log has been pruned, and begins at {} (#{}).",
                      zone.format(extent.first_at), number(extent.first))};
}

}  // namespace partylog
