#include "cli/arguments.hpp"

#include <charconv>

#include <fmt/format.h>

#include "engine/config/rule_text.hpp"
#include "engine/validation.hpp"
#include "log/store/opening.hpp"
#include "log/text/system_time.hpp"
#include "log/text/text.hpp"

namespace partylog::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto around = 10min;

}  // namespace

Arguments::Arguments(Values values) : values_(std::move(values)) {
  if (has("--tz")) zone_ = naming("--tz", [&] { return TimeZone::named(text("--tz")); });
  const bool names_realm =
      is_meant_for_a_database(text("LOG")) || is_meant_for_a_database(text("DEST"));
  if (has("--realm") && !names_realm)
    throw InputError("--realm is for a postgresql:// URL; a directory is one log, on one machine");
  if (has("--dest-realm") && !is_meant_for_a_database(text("DEST")))
    throw InputError("--dest-realm is for a DEST that is a postgresql:// URL");
}

std::string Arguments::text(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? "" : found->second.back();
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::int64_t> Arguments::number(std::string_view name, std::int64_t least,
                                              std::int64_t most) const {
  if (!has(name)) return std::nullopt;
  const std::string typed = text(name);
  std::string_view digits = trimmed(typed);
  if (digits.starts_with('#')) digits.remove_prefix(1);  // As history prints a position.
  std::int64_t value = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value);
  if (failure == std::errc{} && end == digits.end() && least <= value && value <= most)
    return value;
  throw InputError(fmt::format("{}: expected a whole number from {}{}, not {}", name, least,
                               most == INT64_MAX ? " up" : fmt::format(" to {}", most),
                               quoted_input(typed)));
}

std::optional<Duration> Arguments::duration(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  return naming(name, [&] { return parse_duration(text(name)); });
}

std::optional<Duration> Arguments::period(std::string_view name) const {
  const std::optional<Duration> given = duration(name);
  if (given == Duration::zero() || given == never)
    throw InputError(fmt::format("{}: expected a duration above 0s, and not never", name));
  return given;
}

void Arguments::forbid_together(std::string_view one, std::string_view other) const {
  if (has(one) && has(other)) throw InputError(fmt::format("give {} or {}, not both", one, other));
}

bool Arguments::names_server() const {
  forbid_together("--server", "LOG");
  return has("--server");
}

Location Arguments::location(std::string_view name) const {
  if (!has(name)) throw InputError(fmt::format("give {}, or --server", name));
  if (!is_meant_for_a_database(text(name))) return text(name);
  const std::string_view option =
      name == "DEST" && has("--dest-realm") ? "--dest-realm" : "--realm";
  if (!has(option)) {
    throw InputError(fmt::format(
        "{} names a database; give it as a postgresql:// URL, and its log with --realm", name));
  }
  return Location::postgres(text(name), text(option));
}

Log& Arguments::log() const {
  if (!log_) log_ = read_log(location());
  return *log_;
}

std::optional<PlayerId> Arguments::player() const {
  if (!has("--player")) return std::nullopt;
  PlayerId player = text("--player");
  validate_player("--player", player);
  return player;
}

std::optional<PartyId> Arguments::party() const {
  const auto id = number("--party", 1);
  return id ? std::optional{PartyId{*id}} : std::nullopt;
}

RuleChanges Arguments::changes() const {
  RuleChanges changes;
  for (const std::string& assignment : texts("--set")) {
    naming("--set", [&] { add_assignment(changes, assignment); });
  }
  return changes;
}

std::optional<Time> Arguments::time(std::string_view name, std::optional<Period> within) const {
  if (!has(name)) return std::nullopt;
  if (is_bare_date(text(name)) && name != "--since" && name != "--before") {
    throw InputError(
        fmt::format("{}: {} could mean the start or the end of that day; add a time, such as 23:59",
                    name, quoted_input(text(name))));
  }
  const Period searched = within ? *within : period_of(log());
  return naming(name, [&] { return parse_time(text(name), zone_, searched, system_time()); });
}

Moment Arguments::moment(std::string_view name) const {
  const Period searched = period_of(log());
  return naming(name, [&] { return parse_moment(text(name), zone_, searched, system_time()); });
}

Moment Arguments::moment() const {
  forbid_together("--at", "--position");
  if (const auto position = number("--position", 0)) return {.position = Position{*position}};
  return {.at = time("--at")};
}

Filter Arguments::filter() const {
  forbid_together("--around", "--since");
  forbid_together("--around", "--until");
  Filter filter{player(), party(), time("--since"), std::nullopt, has("--refused")};
  if (const auto after = number("--after", 0)) filter.after = Position{*after};
  // An `--around` window may reach past the log's end. A time of day then still refers to the log's
  // last day.
  Period reach = period_of(log());
  reach.first = filter.since.value_or(reach.first);
  reach.last = std::max(reach.first, reach.last + (has("--around") ? around : 0min));
  filter.until = time("--until", reach);
  if (const auto middle = time("--around", reach)) {
    filter.since = *middle - around;
    filter.until = *middle + around;
  }
  if (filter.since && filter.until && *filter.since > *filter.until) {
    throw InputError(fmt::format("--since, {}, is after --until, {}", zone_.format(*filter.since),
                                 zone_.format(*filter.until)));
  }
  return filter;
}

}  // namespace partylog::cli
