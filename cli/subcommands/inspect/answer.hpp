#pragma once

#include <fmt/format.h>

#include "cli/output/terminal.hpp"

namespace partylog::cli {

/// `LOG`, the flags of the question `name`, and then `more`.
inline std::vector<Parameter> question_parameters(std::string_view name,
                                                  std::initializer_list<Parameter> more = {}) {
  std::vector all{log_parameter};
  std::ranges::copy(parameters_of(name), std::back_inserter(all));
  all.insert(all.end(), more);
  return all;
}

/// Notes go to standard error. Without an answer they go to standard output, except under `--json`
/// or `--share`.
inline void say_notes(const std::vector<std::string>& notes, bool has_answer,
                      const Arguments& arguments) {
  const bool are_the_answer = !has_answer && !arguments.json() && !arguments.has("--share");
  for (const std::string& note : notes) (are_the_answer ? say : remark)(note);
}

/// Asks a question and prints its answer, or the part of it that is sound. `Say` is for
/// people, and returns false if it has nothing to say.
template <auto Ask, auto Say>
Exit print_answer(const Arguments& arguments) {
  const auto [answer, damage] = sound_part([&] { return Ask(arguments); });
  if (arguments.json()) {
    for (const std::string& line : json_lines(answer)) say(line);
  }
  say_notes(notes_of(answer), arguments.json() || Say(answer, arguments), arguments);
  return !damage && is_finding(answer, arguments) ? Exit::finding : report_damage(damage);
}

}  // namespace partylog::cli
