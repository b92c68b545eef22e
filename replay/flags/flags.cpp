#include "replay/flags/flags.hpp"

#include <charconv>

#include <fmt/format.h>

#include "engine/config/rule_text.hpp"
#include "engine/validation.hpp"
#include "log/describe/describe.hpp"
#include "log/text/system_time.hpp"
#include "log/text/text.hpp"

namespace partylog {
namespace {

using namespace std::chrono_literals;

/// Reads `5..9`, `5..`, `..9` or `5`, and cuts it to the commits that the log has.
void narrow_to_positions(Filter& filter, std::string_view range, const Extent& extent) {
  const std::size_t dots = range.find("..");
  const auto read = [&](std::string_view part, std::int64_t if_blank) {
    const bool is_open = dots != std::string_view::npos && trimmed(part).empty();
    const std::optional<std::int64_t> position = is_open ? if_blank : whole_number(part);
    if (position >= 1) return Position{*position};
    throw InputError(
        fmt::format("--positions: expected a range such as 100..200, 100.. or ..200, not {}",
                    quoted_input(range)));
  };
  const Position first = read(range.substr(0, dots), 1);
  const Position last =
      dots == std::string_view::npos ? first : read(range.substr(dots + 2), INT64_MAX);
  if (last < first) throw InputError("--positions: the first is after the last");
  if (first > extent.last + 1) {
    throw InputError(fmt::format("--positions: there is no position {}: the log ends at {}",
                                 number(first), number(extent.last)));
  }
  filter.after = std::max(first, extent.first) - 1;
  filter.through = last;
}

}  // namespace

Flags::Flags(Values values, std::function<Reader()> open)
    : values_(std::move(values)), open_(std::move(open)) {
  if (has("--tz")) zone_ = naming("--tz", [&] { return TimeZone::named(text("--tz")); });
}

std::string Flags::text(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? "" : found->second.back();
}

std::vector<std::string> Flags::texts(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::int64_t> Flags::number(std::string_view name, std::int64_t least,
                                          std::int64_t most) const {
  if (!has(name)) return std::nullopt;
  const std::string typed = text(name);
  if (const auto value = whole_number(typed); value >= least && value <= most) return value;
  throw InputError(fmt::format("{}: expected a whole number from {}{}, not {}", name, least,
                               most == INT64_MAX ? " up" : fmt::format(" to {}", most),
                               quoted_input(typed)));
}

std::optional<Duration> Flags::duration(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  return naming(name, [&] { return parse_duration(text(name)); });
}

std::optional<Duration> Flags::period(std::string_view name) const {
  const std::optional<Duration> given = duration(name);
  if (given == Duration::zero() || given == never)
    throw InputError(fmt::format("{}: expected a duration above 0s, and not never", name));
  return given;
}

void Flags::forbid_together(std::string_view one, std::string_view other) const {
  if (has(one) && has(other)) throw InputError(fmt::format("give {} or {}, not both", one, other));
}

const Reader& Flags::reader() const {
  if (!reader_) {
    const Reader opened = open_();
    reader_ = opened.with({zone_, opened.options().progress, opened.options().is_cancelled});
  }
  return *reader_;
}

std::optional<PlayerId> Flags::player() const {
  if (!has("--player")) return std::nullopt;
  PlayerId player = text("--player");
  validate_player("--player", player);
  return player;
}

std::optional<PartyId> Flags::party() const {
  const auto id = number("--party", 1);
  return id ? std::optional{PartyId{*id}} : std::nullopt;
}

RuleChanges Flags::changes() const {
  RuleChanges changes;
  for (const std::string& assignment : texts("--set")) {
    naming("--set", [&] { add_assignment(changes, assignment); });
  }
  return changes;
}

std::optional<Time> Flags::time(std::string_view name, std::optional<Period> within) const {
  if (!has(name)) return std::nullopt;
  if (is_bare_date(text(name)) && name != "--since" && name != "--from" && name != "--before") {
    throw InputError(
        fmt::format("{}: {} could mean the start or the end of that day; add a time, such as 23:59",
                    name, quoted_input(text(name))));
  }
  const Period searched = within ? *within : period_of(reader());
  return naming(name, [&] { return parse_time(text(name), zone_, searched, system_time()); });
}

std::optional<Time> Flags::end_time(std::string_view name, std::optional<Period> within) const {
  const std::optional<Time> start = time(name, within);
  return start ? std::optional{*start + rest_of(text(name))} : std::nullopt;
}

Moment Flags::moment(std::string_view name) const {
  const Period searched = period_of(reader());
  Moment moment =
      naming(name, [&] { return parse_moment(text(name), zone_, searched, system_time()); });
  if (moment.at) *moment.at += rest_of(text(name));
  return moment;
}

Moment Flags::moment() const {
  forbid_together("--at", "--position");
  if (const auto position = number("--position", 0)) return {.position = Position{*position}};
  // A time copied from the output must reach its commit. A minute is taken as the instant it
  // begins.
  return {.at = rest_of(text("--at")) < 1s ? end_time("--at") : time("--at")};
}

Filter Flags::filter() const {
  forbid_together("--around", "--since");
  forbid_together("--around", "--until");
  Filter filter{player(), party(), time("--since"), std::nullopt, has("--refused")};
  if (has("--positions")) narrow_to_positions(filter, text("--positions"), reader().extent());
  if (const auto after = number("--after", 0))
    filter.after = std::max(Position{*after}, filter.after.value_or(Position{}));
  read_content(filter);
  if (!has("--until") && !has("--around")) return filter;
  // An `--around` window may reach past the log's end. A time of day then still refers to the log's
  // last day.
  Period reach = period_of(reader());
  reach.first = filter.since.value_or(reach.first);
  reach.last = std::max(reach.first, reach.last + (has("--around") ? around_margin : 0min));
  filter.until = end_time("--until", reach);
  if (const auto middle = time("--around", reach)) {
    filter.since = *middle - around_margin;
    filter.until = *middle + around_margin + rest_of(text("--around"));
  }
  if (filter.since && filter.until && *filter.since > *filter.until) {
    throw InputError(fmt::format("--since, {}, is after --until, {}", zone_.format(*filter.since),
                                 zone_.format(*filter.until)));
  }
  return filter;
}

void Flags::read_content(Filter& filter) const {
  for (const char* name : {"--event", "--cause", "--origin", "--match"}) {
    if (has(name) && trimmed(text(name)).empty())
      throw InputError(fmt::format("{} is empty", name));
  }
  filter.event = text("--event");
  filter.cause = text("--cause");
  // As stats prints it.
  if (const std::size_t colon = filter.event.find(':'); colon != std::string::npos) {
    if (has("--cause")) throw InputError("give the cause in --event or in --cause, not in both");
    filter.cause = filter.event.substr(colon + 1);
    filter.event.resize(colon);
  }
  if (has("--reason"))
    filter.reason = static_cast<Reason>(choose(text("--reason"), enum_names<Reason>, "reason"));
  filter.origin = text("--origin");
  filter.match = text("--match");
  filter.counted = true;
}

Recipient Flags::recipient() const {
  if (!has("--share")) return Recipient::staff;
  if (!has("--player")) throw InputError("--share needs the --player to whom it will be sent");
  return Recipient::player;
}

Paging Flags::paging() const {
  Paging paging{.cursor = text("--cursor")};
  if (const auto limit = number("--limit", 1)) paging.limit = static_cast<std::size_t>(*limit);
  return paging;
}

}  // namespace partylog
