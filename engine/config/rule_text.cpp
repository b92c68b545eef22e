#include "engine/config/rule_text.hpp"

#include <charconv>
#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <partylog/log/errors.hpp>
#include <partylog/log/limits.hpp>

#include "engine/validation.hpp"
#include "log/describe/describe.hpp"
#include "log/text/text.hpp"

namespace partylog {
namespace {

template <class Value>
Value parse_value(std::string_view text) {
  if constexpr (std::is_same_v<Value, bool>) {
    return choose(text, std::array<std::string_view, 2>{"false", "true"}, "value") == 1;
  } else if constexpr (std::is_same_v<Value, Duration>) {
    return parse_duration(text);
  } else if constexpr (Named<Value>) {
    return static_cast<Value>(choose(text, enum_names<Value>, "value"));
  } else {
    Value value{};
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
    if (failure == std::errc{} && end == text.end()) return value;
    throw InputError(fmt::format("expected a whole number up to {}, not {}", limits::largest_count,
                                 quoted_input(text)));
  }
}

template <class Value>
std::string value_text(Value value) {
  if constexpr (std::is_same_v<Value, Duration>) {
    return to_string(value);
  } else if constexpr (Named<Value>) {
    return std::string{enum_name(value)};
  } else {
    return fmt::to_string(value);
  }
}

std::string_view rule_named(std::string_view word) {
  std::vector<std::string_view> names;
  const Rules any;
  for_each_field(any, [&](std::string_view name, const auto& /*value*/) { names.push_back(name); });
  return names.at(choose(trimmed(word), names, "rule"));
}

std::string toml_text(std::string_view name, const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return fmt::to_string(flag->get());
  if (const auto* count = node.as_integer()) return fmt::to_string(count->get());
  throw InputError(
      fmt::format("line {}: {} must be a string, a whole number, true or false; "
                  "a rules file has no sections",
                  node.source().begin.line, quoted_input(name)));
}

/// toml++ recurses once for each dot in a key, so enough dots overflow the stack. A valid rules
/// file has dots only in comments, so replacing them does not change its meaning.
toml::table parse_toml(std::string_view text) {
  constexpr std::ptrdiff_t harmless_dots = 64;
  std::string safe{text};
  if (std::ranges::count(text, '.') > harmless_dots) std::ranges::replace(safe, '.', '?');
  try {
    return toml::parse(safe);
  } catch (const toml::parse_error& error) {
    if (!is_utf8(text)) throw InputError("the text is not UTF-8; save it in that encoding");
    const auto line = error.source().begin.line;
    if (safe != text && error.description().find("'?'") != std::string_view::npos)
      throw InputError(fmt::format("line {}: no rule has a dot in its name or value", line));
    throw InputError(
        fmt::format(R"(line {}: {} (words and durations need quotes: invite_ttl = "5m"))", line,
                    printable(error.description())));
  }
}

}  // namespace

Rules preset(std::string_view name) {
  constexpr std::array<std::string_view, 5> names{"lobby", "casual", "strict", "coop", "ranked"};
  constexpr std::array presets{Rules::lobby, Rules::casual, Rules::strict, Rules::coop,
                               Rules::ranked};
  return presets.at(choose(name, names, "preset"))();
}

Rules with_changes(Rules rules, const RuleChanges& changes) {
  for (const auto& change : changes) {
    const std::string_view wanted = rule_named(change.first);
    for_each_field(rules, [&]<class Value>(std::string_view name, Value& value) {
      try {
        if (name == wanted) value = parse_value<Value>(trimmed(change.second));
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", name, error.what()));
      }
    });
  }
  validate(rules);
  return rules;
}

RulesFile parse_rules_file(std::string_view toml) {
  RulesFile file;
  for (const auto& [key, node] : parse_toml(toml)) {
    const std::string text = toml_text(key, node);
    if (lower_case(key) == "preset") {
      file.preset = text;
    } else if (const std::string name{rule_named(key)}; !file.changes.emplace(name, text).second) {
      throw InputError(fmt::format("{} is set twice", name));
    }
  }
  return file;
}

RulesFile read_rules_file(const std::filesystem::path& file) {
  try {
    std::ifstream in{file, std::ios::binary};
    std::string text(limits::rules_file_bytes + 1, '\0');
    in.read(text.data(), std::ssize(text));
    if (in.good())
      throw InputError(fmt::format("a rules file is at most {} bytes", limits::rules_file_bytes));
    if (!in.eof()) throw InputError(std::generic_category().message(errno));
    text.resize(static_cast<std::size_t>(in.gcount()));
    return parse_rules_file(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", printable(file.string()), error.what()));
  }
}

Rules read_rules(const std::filesystem::path& file) {
  const RulesFile content = read_rules_file(file);
  return with_changes(content.preset ? preset(*content.preset) : Rules{}, content.changes);
}

void add_assignment(RuleChanges& changes, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(
        fmt::format("expected RULE=VALUE, such as max_size=8, not {}", quoted_input(assignment)));
  }
  changes[std::string{rule_named(assignment.substr(0, equals))}] = assignment.substr(equals + 1);
}

std::vector<RuleText> rule_texts(const Rules& rules) {
  std::vector<RuleText> texts;
  for_each_field(rules, [&](std::string_view name, auto value) {
    texts.push_back({name, value_text(value)});
  });
  return texts;
}

void require_same_rules(const Rules& given, const Rules& logged) {
  if (given == logged) return;
  const std::vector<RuleText> wanted = rule_texts(given);
  const std::vector<RuleText> found = rule_texts(logged);
  std::vector<std::string> differences;
  for (std::size_t index = 0; index < found.size(); ++index) {
    const auto& [name, value] = found[index];
    if (value != wanted[index].value)
      differences.push_back(fmt::format("{} is {}, not {}", name, value, wanted[index].value));
  }
  throw InputError(
      fmt::format("the log has other rules than those given: {}. Open it without rules to keep "
                  "its own, and change them with set_rules",
                  fmt::join(differences, "; ")));
}

std::string to_toml(const Rules& rules) {
  std::string toml;
  for_each_field(rules, [&]<class Value>(std::string_view name, Value value) {
    toml += fmt::format("{0} = {2}{1}{2}\n", name, value_text(value),
                        std::is_integral_v<Value> ? "" : "\"");
  });
  return toml;
}

}  // namespace partylog
