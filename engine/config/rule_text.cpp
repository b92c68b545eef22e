#include "engine/config/rule_text.hpp"

#include <charconv>
#include <fstream>

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <partylog/log/errors.hpp>
#include <partylog/log/limits.hpp>

#include "engine/validation.hpp"
#include "log/describe/describe.hpp"
#include "log/requirements.hpp"
#include "log/text/text.hpp"

namespace partylog {
namespace {

using Queues = decltype(Rules::queues);

/// As a value, it puts a queue's rule back to its default, or removes a queue.
constexpr std::string_view no_value = "none";

bool is_none(std::string_view text) { return lower_case(trimmed(text)) == no_value; }

std::string_view without(std::string_view text, char first, char last) {
  const bool has_them = text.size() >= 2 && text.front() == first && text.back() == last;
  return has_them ? trimmed(text.substr(1, text.size() - 2)) : text;
}

template <class Value>
Value parse_value(std::string_view text) {
  if constexpr (std::is_same_v<Value, bool>) {
    return choose(text, std::array<std::string_view, 2>{"false", "true"}, "value") == 1;
  } else if constexpr (std::is_same_v<Value, Duration>) {
    return parse_duration(text);
  } else if constexpr (Named<Value>) {
    return static_cast<Value>(choose(text, enum_names<Value>, "value"));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    return std::string{without(without(text, '"', '"'), '\'', '\'')};
  } else if constexpr (is_a<Value, std::vector>) {
    Value values;
    const std::string items{without(text, '[', ']')};
    for (const std::string& item :
         std::vector<std::string>(absl::StrSplit(items, ',', absl::SkipWhitespace())))
      values.push_back(parse_value<typename Value::value_type>(trimmed(item)));
    return values;
  } else {
    int value{};
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
    if (failure == std::errc{} && end == text.end()) return value;
    throw InputError(fmt::format("expected a whole number up to {}, not {}", limits::largest_count,
                                 quoted_input(text)));
  }
}

/// It is also TOML, but for the quotes around a word or a duration.
template <class Value>
std::string value_text(const Value& value) {
  if constexpr (std::is_same_v<Value, Duration>) {
    return to_string(value);
  } else if constexpr (Named<Value>) {
    return std::string{enum_name(value)};
  } else if constexpr (is_a<Value, std::optional>) {
    return value ? value_text(*value) : std::string{no_value};
  } else if constexpr (is_a<Value, std::vector>) {
    const char* quote = std::is_same_v<Value, std::vector<int>> ? "" : "\"";
    const std::string between = fmt::format("{0}, {0}", quote);
    return value.empty() ? std::string{no_value}
                         : fmt::format("[{0}{1}{0}]", quote, fmt::join(value, between));
  } else {
    return fmt::to_string(value);
  }
}

/// Calls `visit(name, value)` for each field of `Rules` but the queues, or of `QueueRules`.
void for_each_rule(auto& rules, const auto& visit) {
  for_each_field(rules, [&]<class Value>(std::string_view name, Value& value) {
    if constexpr (!std::is_same_v<std::remove_const_t<Value>, Queues>) visit(name, value);
  });
}

template <class Of>
std::string_view field_named(std::string_view word, std::string_view kind) {
  std::vector<std::string_view> names;
  const Of any;
  for_each_rule(any, [&](std::string_view name, const auto& /*value*/) { names.push_back(name); });
  return names.at(choose(word, names, kind));
}

/// A rule, a rule of a queue, or a whole queue.
struct RuleName {
  std::string queue{};
  std::string_view rule{};

  /// Throws `InputError`.
  static RuleName of(std::string_view text) {
    const std::vector<std::string> parts = absl::StrSplit(std::string{trimmed(text)}, '.');
    if (lower_case(parts.front()) != "queues")
      return {.rule = field_named<Rules>(trimmed(text), "rule")};
    require((parts.size() == 2 || parts.size() == 3) && !parts[1].empty(),
            "a rule of a queue is named like queues.ranked.team_size, not {}", quoted_input(text));
    return {parts[1],
            parts.size() == 3 ? field_named<QueueRules>(parts[2], "rule of a queue") : ""};
  }

  std::string text() const {
    if (queue.empty()) return std::string{rule};
    return fmt::format("queues.{}{}{}", queue, rule.empty() ? "" : ".", rule);
  }
};

void set_rule(auto& rules, std::string_view wanted, std::string_view text) {
  for_each_rule(rules, [&]<class Value>(std::string_view name, Value& value) {
    if (name == wanted) value = parse_value<Value>(trimmed(text));
  });
}

void set_queue_rule(QueueRules& queue, std::string_view wanted, std::string_view text) {
  if (!is_none(text)) {
    set_rule(queue, wanted, text);
    return;
  }
  boost::mp11::mp_for_each<Fields<QueueRules>>([&](auto field) {
    if (field.name == wanted) queue.*field.pointer = QueueRules{}.*field.pointer;
  });
}

std::string toml_text(std::string_view name, const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return fmt::to_string(flag->get());
  if (const auto* count = node.as_integer()) return fmt::to_string(count->get());
  const auto* list = node.as_array();
  require(list != nullptr && !queue_of_rule(name).empty(),
          "line {}: {} must be a string, a whole number, true or false; the only sections are "
          "those of queues, such as [queues.ranked]",
          node.source().begin.line, quoted_input(name));
  std::vector<std::string> items;
  for (const toml::node& item : *list) items.push_back(toml_text(name, item));
  return fmt::format("[{}]", fmt::join(items, ","));
}

/// `prefix` is the name of the section, with a dot.
void add_section(RulesFile& file, const toml::table& section, const std::string& prefix) {
  for (const auto& [key, node] : section) {
    const std::string name = prefix + std::string{key.str()};
    const bool holds_rules = lower_case(name) == "queues" || std::ranges::count(prefix, '.') == 1;
    if (const toml::table* inner = holds_rules ? node.as_table() : nullptr) {
      require(prefix.empty() || !inner->empty(), "{}: give its team_size, from 1", printable(name));
      add_section(file, *inner, name + '.');
    } else if (const std::string text = toml_text(name, node); lower_case(name) == "preset") {
      file.preset = text;
    } else {
      const std::string rule = RuleName::of(name).text();
      require(file.changes.emplace(rule, text).second, "{} is set twice", printable(rule));
    }
  }
}

/// toml++ recurses once for each dot in a key, so enough dots overflow the stack. Past the first
/// few of a line, a valid rules file has dots only in comments, so replacing them changes no
/// meaning.
toml::table parse_toml(std::string_view text) {
  constexpr int harmless_dots = 8;
  std::string safe{text};
  for (int dots = 0; char& letter : safe) {
    if (letter == '\n') dots = 0;
    if (letter == '.' && ++dots > harmless_dots) letter = '?';
  }
  try {
    return toml::parse(safe);
  } catch (const toml::parse_error& error) {
    if (!is_utf8(text)) throw InputError("the text is not UTF-8; save it in that encoding");
    const auto line = error.source().begin.line;
    if (safe != text && error.description().find("'?'") != std::string_view::npos)
      throw InputError(fmt::format("line {}: no rule has so many dots in its name or value", line));
    throw InputError(
        fmt::format(R"(line {}: {} (words and durations need quotes: invite_ttl = "5m"))", line,
                    printable(error.description())));
  }
}

std::string toml_lines(const auto& rules) {
  std::string lines;
  for_each_rule(rules, [&]<class Value>(std::string_view name, const Value& value) {
    const bool is_quoted = Named<Value> || std::is_same_v<Value, Duration>;
    if (const std::string text = value_text(value); text != no_value)
      lines += fmt::format("{0} = {2}{1}{2}\n", name, text, is_quoted ? "\"" : "");
  });
  return lines;
}

}  // namespace

Rules preset(std::string_view name) {
  constexpr std::array<std::string_view, 5> names{"lobby", "casual", "strict", "coop", "ranked"};
  constexpr std::array presets{Rules::lobby, Rules::casual, Rules::strict, Rules::coop,
                               Rules::ranked};
  return presets.at(choose(name, names, "preset"))();
}

Rules with_changes(Rules rules, const RuleChanges& changes) {
  std::vector<std::string> removed;
  for (const auto& change : changes) {
    const RuleName name = RuleName::of(change.first);
    const std::string_view text = change.second;
    naming(printable(name.text()), [&] {
      if (name.queue.empty()) {
        set_rule(rules, name.rule, text);
      } else if (is_none(text) && (name.rule.empty() || name.rule == "team_size")) {
        removed.push_back(name.queue);
      } else {
        require(!name.rule.empty(),
                "give none, to remove the queue, or one of its rules, such as {}.team_size",
                printable(name.text()));
        set_queue_rule(rules.queues[name.queue], name.rule, text);
      }
    });
  }
  for (const std::string& queue : removed) rules.queues.erase(queue);
  validate(rules);
  return rules;
}

RulesFile parse_rules_file(std::string_view toml) {
  RulesFile file;
  add_section(file, parse_toml(toml), "");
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
  changes[RuleName::of(assignment.substr(0, equals)).text()] = assignment.substr(equals + 1);
}

std::vector<RuleText> rule_texts(const Rules& rules) {
  std::vector<RuleText> texts;
  const auto add = [&](const std::string& queue, const auto& of) {
    for_each_rule(of, [&](std::string_view name, const auto& value) {
      texts.push_back({RuleName{queue, name}.text(), value_text(value)});
    });
  };
  add("", rules);
  for (const auto& [name, queue] : rules.queues) add(name, queue);
  return texts;
}

std::vector<ChangedRule> changed_rules(const Rules& before, const Rules& after) {
  std::map<std::string, std::string> old;
  for (auto& [name, value] : rule_texts(before)) old.emplace(std::move(name), std::move(value));
  std::vector<ChangedRule> changed;
  for (const auto& [name, value] : rule_texts(after)) {
    const auto was = old.extract(name);
    changed.push_back({name, was ? was.mapped() : std::string{no_value}, value});
  }
  for (const auto& [name, value] : old) changed.push_back({name, value, std::string{no_value}});
  // Of a queue that came or went, only what it sets is news.
  std::map<std::string, std::string> defaults;
  const QueueRules unset;
  for_each_rule(unset, [&](std::string_view name, const auto& value) {
    defaults[std::string{name}] = value_text(value);
  });
  std::erase_if(changed, [&](const ChangedRule& change) {
    const RuleName name = RuleName::of(change.name);
    const auto value = [&](const std::string& text) {
      return text == no_value ? defaults[std::string{name.rule}] : text;
    };
    return value(change.before) == value(change.after);
  });
  return changed;
}

std::string queue_of_rule(std::string_view rule) { return RuleName::of(rule).queue; }

void require_same_rules(const Rules& given, const Rules& logged) {
  if (given == logged) return;
  std::vector<std::string> differences;
  for (const auto& [name, found, wanted] : changed_rules(logged, given))
    differences.push_back(fmt::format("{} is {}, not {}", name, found, wanted));
  throw InputError(
      fmt::format("the log has other rules than those given: {}. Open it without rules to keep "
                  "its own, and change them with set_rules",
                  fmt::join(differences, "; ")));
}

std::string to_toml(const Rules& rules) {
  std::string toml = toml_lines(rules);
  for (const auto& [name, queue] : rules.queues)
    toml += fmt::format("\n[queues.{}]\n{}", name, toml_lines(queue));
  return toml;
}

}  // namespace partylog
