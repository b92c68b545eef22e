#include <fmt/format.h>

#include <partylog/replay/reader.hpp>

#include "engine/validation.hpp"
#include "log/json/json.hpp"
#include "log/text/text.hpp"
#include "replay/cases/extract.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/history/names.hpp"
#include "replay/history/player_search.hpp"
#include "replay/history/tracer.hpp"
#include "replay/past/rebuilding.hpp"
#include "replay/reader/log_pool.hpp"
#include "replay/reader/paging.hpp"
#include "replay/report/timeline.hpp"
#include "replay/stats/trouble.hpp"
#include "replay/why/explain.hpp"

namespace partylog {
namespace {

void check_window(const auto& question) {
  if (question.since && question.until && *question.since > *question.until)
    throw InputError("`since` is after `until`");
}

Filter window_of(const PlayerQuestion& question) {
  const auto& [player, since, until, around] = question;
  validate_player("player", player);
  check_window(question);
  if (!around) return {.player = player, .since = since, .until = until};
  if (since || until) throw InputError("give `around`, or `since` and `until`, not both");
  return {.player = player, .since = *around - around_margin, .until = *around + around_margin};
}

Selection select(const View& state, const ShowQuestion& question) {
  const auto& player = question.player;
  if (!player && !question.party) return {state, state.parties(), state.invites()};
  Selection selection{.state = state, .invites = state.invites()};
  if (const Party* party = player ? state.party_of(*player) : state.party(*question.party))
    selection.parties.push_back(party);
  std::erase_if(selection.invites, [&](const PendingInvite& invite) {
    return player ? invite.from != *player && invite.to != *player : invite.party != question.party;
  });
  return selection;
}

/// The `history` that lists the spike's worst trouble.
std::string command_for(const Spike& spike, const Filter& filter,
                        const std::optional<Location>& location, const TimeZone& zone) {
  std::vector<std::string> words{"history", "LOG"};
  const auto add = [&](const char* option, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {option, value});
  };
  if (location) {
    words[1] = location->url().empty() ? location->directory().string() : location->url();
    add("--realm", location->realm());
  }
  if (filter.player) add("--player", filter.player->str());
  if (!filter.match.empty()) add("--match", filter.match);
  if (filter.party) add("--party", std::to_string(number(*filter.party)));
  add("--origin", filter.origin);
  if (zone.name() != TimeZone::local().name()) add("--tz", zone.name());
  add("--since", TimeZone::named("UTC").format(spike.since, "%FT%TZ"));
  add("--until", TimeZone::named("UTC").format(spike.until, "%FT%TZ"));
  add(spike.surges.front().is_refusal ? "--reason" : "--event", label_of(spike.surges.front()));
  return command_line(words);
}

}  // namespace

Reader::Reader(std::shared_ptr<LogPool> logs, ReadOptions options)
    : logs_(std::move(logs)), options_(std::move(options)) {}

Reader Reader::open(const Location& location, ReadOptions options) {
  return {std::make_shared<LogPool>(location), std::move(options)};
}

Reader Reader::open(std::shared_ptr<Log> log, ReadOptions options) {
  if (!log) throw UsageError("the log is null");
  return {std::make_shared<LogPool>(std::move(log)), std::move(options)};
}

Reader Reader::with(ReadOptions options) const { return {logs_, std::move(options)}; }

std::shared_ptr<Log> Reader::borrow() const { return logs_->borrow(options_.is_cancelled); }

/// Starts again if a prune or an erasure changes the log under the question.
auto Reader::ask(const auto& question) const {
  constexpr int most_attempts = 3;
  for (int attempt = 1;; ++attempt) {
    try {
      return question(*borrow());
    } catch (const Overtaken&) {
      if (attempt == most_attempts) throw;
    }
  }
}

Extent Reader::extent() const { return ask(extent_of); }

Extent Reader::extent(Time until) const {
  return ask([&](Log& log) {
    Extent extent = extent_of(log);
    extent.last = position_at(log, until);
    if (extent.last >= extent.first) extent.last_at = commit_at(log, extent.last).at;
    return extent;
  });
}

Past Reader::state_at(const Moment& moment) const {
  return ask([&](Log& log) { return partylog::state_at(log, moment); });
}

Selection Reader::show(const ShowQuestion& question) const {
  if (question.player && question.party) throw InputError("give a player or a party, not both");
  const auto [state, damage] = ask([&](Log& log) {
    if (question.player) return excerpt_at(log, question.moment, {.followed = {*question.player}});
    if (!question.party) return rebuild(log, question.moment, Start::nearest_snapshot, {});
    return excerpt_at(log, question.moment, {.rosters = {*question.party}});
  });
  Selection selection = whole(select(state, question), damage);
  if (const auto& player = question.player;
      player && !state.is_online(*player) && selection.parties.empty()) {
    if (auto unknown = ask([&](Log& log) { return explain_unknown_player(log, *player); }))
      selection.notes.push_back(*std::move(unknown));
  }
  return selection;
}

Rules Reader::rules(const Moment& moment) const {
  const auto [state, damage] = ask([&](Log& log) { return excerpt_at(log, moment, {}); });
  if (damage) throw DamageError{*damage};
  if (state.cursor().position == Position{}) throw InputError("the log had not begun by then");
  return state.rules();
}

Difference Reader::diff(const Moment& from, const Moment& to) const {
  const auto before = sound_part([&] { return state_at(from); });
  const auto after = sound_part([&] { return state_at(to); });
  return whole(difference(before.answer.state, after.answer.state),
               before.damage ? before.damage : after.damage);
}

Page<KnownPlayer> Reader::players(std::string_view text, const Paging& paging) const {
  const PagePlace place{paging};
  auto [players, rest] =
      ask([&](Log& log) { return find_players(log, text, paging.limit, place.key); });
  Page<KnownPlayer> found{std::move(players)};
  if (rest) found.next = PagePlace::cursor(1, *rest);
  if (found.items.empty() && paging.cursor.empty()) {
    found.notes = {
        fmt::format("No player has {} as their id or in their name.", quoted_input(text))};
  }
  if (const std::optional<Location>& location = logs_->location()) {
    for (KnownPlayer& player : found.items)
      player.log = location->realm().empty() ? to_string(*location) : location->realm();
  }
  return found;
}

Page<HistoryLine> Reader::history(const HistoryQuestion& question, const Paging& paging) const {
  check_window(question.filter);
  HistoryQuestion rest = question;
  if (const Position seen{PagePlace{paging}.count}; seen > Position{})
    rest.filter.after = std::max(rest.filter.after.value_or(seen), seen);
  Page<HistoryLine> page;
  try {
    Feed lines = stream(rest);
    while (const HistoryLine* line = lines.next()) {
      if (page.items.size() == paging.limit) {
        page.next = PagePlace::cursor(number(page.items.back().position));
        break;
      }
      page.items.push_back(*line);
    }
    page.notes = lines.notes();
  } catch (const DamageError& damage) {
    throw CutShort{damage, std::move(page)};
  }
  return page;
}

Page<Explanation> Reader::why(const PlayerQuestion& question, Recipient recipient,
                              const Paging& paging) const {
  auto [all, damage] =
      ask([&](Log& log) { return explain(log, window_of(question), options_.zone, recipient); });
  const auto by_time = [](const Explanation& each) {
    return page_key(each.at.time_since_epoch().count());
  };
  return whole(page_of(std::move(all), paging, by_time), damage);
}

Page<Teammate> Reader::teammates(const PlayerQuestion& question, const Paging& paging) const {
  const Filter window = window_of(question);
  return ask([&](Log& log) {
    log.catch_up();
    CommitCache commits{log};
    Page<Teammate> all{partylog::teammates(commits, question.player, window.since, window.until)};
    all.notes = notes_on(log, window, options_.zone, false);
    if (all.items.empty()) {
      all.notes = {explain_unknown_player(log, question.player)
                       .value_or(printable(
                           fmt::format("{} shared a party with nobody{}.", question.player,
                                       window.since || window.until ? " in that window" : "")))};
    }
    Page<Teammate> page = page_of(std::move(all), paging, [](const Teammate& each) {
      return page_key(number(each.position));
    });
    Names names{commits};
    for (Teammate& each : page.items) each.name = names.of(each.player, each.position);
    return page;
  });
}

std::string to_json(const Teammate& teammate) {
  return json_line({{"player", teammate.player.str()},
                    {"name", text_or_null(teammate.name)},
                    {"party", number(teammate.party)},
                    {"from", to_string(teammate.from)},
                    {"to", as_json(teammate.to)}});
}

Timeline Reader::timeline(const TimelineQuestion& question) const {
  check_window(question);
  return ask([&](Log& log) {
    return partylog::timeline(log, question, options_.zone, options_.progress);
  });
}

Report Reader::report(const Filter& filter, Recipient recipient) const {
  check_window(filter);
  return ask([&](Log& log) {
    return partylog::report(log, filter, options_.zone, options_.progress, recipient);
  });
}

Statistics Reader::stats(const Filter& filter, std::optional<Duration> interval,
                         Accuracy accuracy) const {
  check_window(filter);
  return ask([&](Log& log) {
    Statistics found = statistics(log, filter, interval, options_.progress, accuracy);
    found.notes = notes_on(log, filter, options_.zone, found.commits == 0);
    return found;
  });
}

Groups Reader::groups(const Filter& filter, Grouping by, std::size_t top) const {
  check_window(filter);
  return ask([&](Log& log) {
    Groups found = count_groups(log, filter, by, top, options_.progress);
    const bool is_empty = found.groups.empty() && found.left_out == 0;
    found.notes = notes_on(log, filter, options_.zone, is_empty);
    if (is_empty && History{log, filter}.next() != nullptr) {
      found.notes = {fmt::format("None of those commits has {} {}.",
                                 by == Grouping::origin ? "an" : "a",
                                 grouping_names.at(static_cast<std::size_t>(by)))};
    }
    return found;
  });
}

Spikes Reader::spikes(const Filter& filter, std::optional<Duration> interval,
                      std::size_t top) const {
  check_window(filter);
  auto [found, damage] = sound_part([&] {
    return ask(
        [&](Log& log) { return find_spikes(log, filter, interval, top, options_.progress); });
  });
  for (Spike& spike : found.spikes)
    spike.command = command_for(spike, filter, logs_->location(), options_.zone);
  return whole(std::move(found), damage);
}

Past Reader::replay(const Moment& until) const {
  return ask([&](Log& log) { return partylog::replay(log, until, options_.progress); });
}

Comparison Reader::redecide(const RedecideQuestion& question) const {
  return ask([&](Log& log) {
    return partylog::redecide(log, question, options_.zone, options_.progress);
  });
}

ExtractedCase Reader::extract(const Filter& filter, Naming naming) const {
  check_window(filter);
  return ask([&](Log& log) {
    ExtractedCase found = extract_case(log, filter, naming, options_.progress);
    found.notes = notes_on(log, filter, options_.zone, found.lines.empty());
    if (found.lines.empty()) throw InputError(found.notes.front());
    if (!run_lines(found.lines, {})) {
      found.notes.emplace_back(
          "This release decides otherwise than the log has it, so the case fails. 'partylog test' "
          "shows where.");
    }
    return found;
  });
}

Verification Reader::verify() const {
  return ask([&](Log& log) { return partylog::verify(log, options_.progress); });
}

}  // namespace partylog
