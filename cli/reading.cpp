#include "cli/reading.hpp"

#include <array>

#include <fmt/format.h>

#include "log/text/text.hpp"

namespace partylog::cli {
namespace {

/// `--real-names` is `real-names`, and the positional `TEXT` is `text`.
std::string flag_for(const Parameter& parameter) {
  return lower_case(parameter.name.substr(parameter.name.find_first_not_of('-')));
}

Arguments::Values values_for(const Subcommand& subcommand, const Flags& given_flags) {
  std::vector<std::string> flags;
  std::ranges::transform(subcommand.parameters, std::back_inserter(flags), flag_for);
  const std::vector<std::string_view> names{flags.begin(), flags.end()};
  Arguments::Values values;
  for (const auto& [flag, value] : given_flags) {
    const Parameter& parameter =
        subcommand.parameters[choose(flag, names, fmt::format("flag of {}", subcommand.name))];
    if (parameter.is_flag() && !value.empty() && value != "true")
      throw InputError(fmt::format("{} takes no value", flag));
    std::vector<std::string>& given = values[std::string{parameter.name}];
    if (!given.empty() && parameter.need != Need::repeatable)
      throw InputError(fmt::format("{} is given twice", flag));
    given.push_back(value);
  }
  for (const Parameter& parameter : subcommand.parameters) {
    const bool is_needed = parameter.need == Need::required || !parameter.name.starts_with('-');
    if (is_needed && !values.contains(parameter.name))
      throw InputError(fmt::format("{} is required", flag_for(parameter)));
  }
  return values;
}

}  // namespace

std::vector<Subcommand> reading_subcommands() {
  return {diff_command(),   extract_command(),   history_command(),  players_command(),
          replay_command(), report_command(),    rules_command(),    show_command(),
          stats_command(),  teammates_command(), timeline_command(), why_command()};
}

Subcommand choose_reading(std::vector<Subcommand> offered, std::string_view name) {
  std::vector<std::string_view> names;
  std::ranges::transform(offered, std::back_inserter(names), &Subcommand::name);
  Subcommand chosen = std::move(offered[choose(name, names, "subcommand for reading")]);
  constexpr std::array<std::string_view, 4> withheld{log_parameter.name, output_parameter.name,
                                                     "--follow", "--preset"};
  std::erase_if(chosen.parameters, [&](const Parameter& parameter) {
    return std::ranges::count(withheld, parameter.name) > 0;
  });
  chosen.parameters.insert(chosen.parameters.end(), {json_parameter, zone_parameter});
  return chosen;
}

bool run_reading(const Subcommand& subcommand, const Flags& flags, const Location& location,
                 std::shared_ptr<Log> log) {
  Arguments::Values values = values_for(subcommand, flags);
  values["--json"] = {""};
  values["LOG"] = {location.url().empty() ? location.directory().string() : location.url()};
  if (!location.realm().empty()) values["--realm"] = {location.realm()};
  try {
    return subcommand.run(Arguments{std::move(values), std::move(log)}) == Exit::fine;
  } catch (const DamageError& damage) {
    return report_damage(damage) == Exit::fine;
  }
}

}  // namespace partylog::cli
