#include "replay/cases/runner.hpp"

#include <fmt/ranges.h>

#include "engine/validation.hpp"
#include "log/text/line_reader.hpp"
#include "replay/cases/lines.hpp"
#include "replay/history/mentions.hpp"
#include "replay/narration/narrator.hpp"
#include "replay/rerun/sandbox.hpp"

namespace partylog {
namespace {

auto at_line(std::size_t index, const auto& work) {
  return naming(fmt::format("line {}", index + 1), work);
}

std::vector<CaseLine> parse(const CaseText& text) {
  std::vector<CaseLine> lines;
  std::optional<Time> now;
  for (const std::string& line : text) {
    at_line(lines.size(), [&] {
      const CaseLine& read = lines.emplace_back(read_case_line(line, now.value_or(Time{})));
      const auto* header = std::get_if<CaseHeader>(&read);
      if (!std::holds_alternative<std::monostate>(read) && (header != nullptr) == now.has_value())
        throw InputError(
            R"(a case has one line such as {"case":1,"preset":"coop"}, and that is first)");
      if (header != nullptr) now = header->at;
      if (const auto* step = std::get_if<CaseStep>(&read)) now = step->commit.at;
    });
  }
  const auto is_step = [](const CaseLine& line) { return std::holds_alternative<CaseStep>(line); };
  if (std::ranges::none_of(lines, is_step))
    throw InputError("the case has no step, so it would test nothing");
  return lines;
}

/// The highest id of each kind in the givens and the outcomes.
LastIds highest_ids(const std::vector<CaseLine>& lines) {
  LastIds highest;
  for_each_field(highest, [&]<class Id>(std::string_view /*name*/, Id& most) {
    const auto note = [&](Id id) { most = std::max(most, id); };
    for (const CaseLine& line : lines) {
      if (const auto* record = std::get_if<Record>(&line)) for_each_of<Id>(*record, note);
      if (const auto* step = std::get_if<CaseStep>(&line))
        for_each_of<Id>(step->commit.events, note);
    }
  });
  return highest;
}

constexpr auto makes_an_id = has_event<is_any<Created, Invited, CodeCreated, Queued>>;

bool is_timer(const Commit& commit) {
  return std::holds_alternative<Timeout>(commit.request.command);
}

enum class OnDifference : std::uint8_t { stop, accept };

/// Runs a case, and writes it again as it would pass.
class CaseRunner {
 public:
  CaseRunner(const CaseText& text, const RuleChanges& changes, OnDifference on_difference)
      : text_(text), changes_(changes), lines_(parse(text)), on_difference_(on_difference) {
    for (std::size_t index = 0; index < lines_.size(); ++index) {
      written_.emplace_back(text_[index]);
      if (const auto* header = std::get_if<CaseHeader>(&lines_[index])) {
        start(*header);
      } else if (const auto* step = std::get_if<CaseStep>(&lines_[index])) {
        apply_edits();
        at_line(index, [&] { run(index, *step); });
        if (result.difference && on_difference == OnDifference::stop) return;
      } else if (!std::holds_alternative<std::monostate>(lines_[index])) {
        edits_.push_back({index, written_.size() - 1});
      }
    }
    apply_edits();
  }

  CaseResult result;

  UpdatedCase updated() && {
    if (updated_.outcomes == 0 && !has_new_rules_) return {text_};
    for (std::optional<std::string>& line : written_) {
      if (line) updated_.lines.push_back(*std::move(line));
    }
    return std::move(updated_);
  }

 private:
  /// A `given` or `drop` line that has not been applied yet.
  struct Edit {
    std::size_t line;
    std::size_t written;
  };

  const State& state() const { return *sandbox_.state(); }

  void start(CaseHeader header) {
    const Rules rules = rules_for_rerun(header.rules, changes_);
    if (std::exchange(header.rules, rules) != rules) {
      has_new_rules_ = true;
      written_.back() = json_line(header_json(header));
    }
    written_time_ = header.at;
    sandbox_ = {state_of({}, rules, header.at), highest_ids(lines_)};
  }

  void apply(std::span<const Edit> edits) {
    Givens givens = givens_of(state());
    for (const Edit& edit : edits) {
      if (const auto* record = std::get_if<Record>(&lines_[edit.line])) add_given(givens, *record);
      if (const auto* drop = std::get_if<Drop>(&lines_[edit.line])) {
        for (const std::string& key : drop->keys) givens.erase(key);
      }
    }
    sandbox_.replace_state(state_of(givens, state().rules, state().time));
  }

  bool try_to_apply(std::span<const Edit> edits) {
    try {
      apply(edits);
      return true;
    } catch (const InputError&) {
      return false;
    }
  }

  void apply_edits() {
    const std::vector<Edit> edits = std::exchange(edits_, {});
    if (edits.empty()) return;
    if (!result.difference) {
      at_line(edits.back().line, [&] { apply(edits); });
    } else if (!try_to_apply(edits)) {
      for (const Edit& edit : edits) {
        if (try_to_apply({&edit, 1})) continue;
        written_[edit.written].reset();
        ++updated_.removed;
      }
    }
  }

  void run(std::size_t index, const CaseStep& step) {
    written_.pop_back();
    if (step.is_overdue) sandbox_.state()->time = step.commit.at;
    while (const std::optional<Commit> fired = sandbox_.fire_before(step.commit)) {
      note_difference(index, *fired, "nothing, at that time");
      written_.emplace_back(json_line(step_json(*fired)));
      written_time_ = fired->at;
    }
    Commit asked = step.commit;
    hold_rules(asked.request, changes_);
    const Commit actual = decide(asked);
    const bool passes = fulfils(actual, step);
    if (!passes) {
      const json::value* expected = step.source.if_contains("expect");
      note_difference(
          index, actual,
          expected != nullptr ? json::serialize(*expected) : "(the line has no 'expect')");
    }
    result.steps += result.difference ? 0 : 1;
    if (on_difference_ == OnDifference::accept) write(index, step, actual, passes);
  }

  Commit decide(const Commit& asked) {
    complaint_.clear();
    try {
      if (!is_decided_for_engine(asked.request.command)) validate(asked.request, state());
    } catch (const InputError& error) {
      complaint_ = fmt::format(" ({})", error.what());
      return {.at = asked.at, .request = asked.request, .refusal = Refusal{Reason::invalid}};
    }
    return sandbox_.run(asked);
  }

  void note_difference(std::size_t index, const Commit& actual, std::string_view expected) {
    ++updated_.outcomes;
    if (result.difference) return;
    const bool is_idle = is_timer(actual) && actual.events.empty();
    const std::string what =
        is_timer(actual)
            ? "a timer was to " + attempt(actual.request)
            : fmt::format("{} tried to {}", sender(actual.request), attempt(actual.request));
    const std::string found =
        is_idle ? "nothing, at that time" : json::serialize(expectation_json(actual));
    result.difference = {
        index + 1,
        fmt::format("At {}, {}\n  expected: {}\n  actual:   {}{}", to_string(actual.at),
                    printable(what), printable(expected), printable(found), printable(complaint_))};
  }

  void write(std::size_t index, const CaseStep& step, const Commit& actual, bool passes) {
    json::object line = step.source;
    if (const auto* set = std::get_if<SetRules>(&actual.request.command)) {
      line["rules"] = as_json(set->rules);
      has_new_rules_ |= set->rules != std::get<SetRules>(step.commit.request.command).rules;
    }
    // An id that no line states would change with the highest one in the case.
    if (!passes || (makes_an_id(actual) && !states_its_ids(step, actual)))
      line["expect"] = expectation_json(actual);
    if (!passes && is_timer(actual) && actual.events.empty()) return;
    // It may have had its time from a timer that is gone.
    if (std::exchange(written_time_, actual.at) != actual.at && line["at"].is_null())
      line["at"] = to_string(actual.at);
    written_.emplace_back(line == step.source ? text_[index] : json_line(line));
  }

  static bool states_its_ids(const CaseStep& step, const Commit& actual) {
    return as_json(highest_ids({step})) == as_json(highest_ids({CaseStep{actual}}));
  }

  const CaseText& text_;
  const RuleChanges& changes_;
  std::vector<CaseLine> lines_;
  OnDifference on_difference_;
  Sandbox sandbox_{nullptr, {}};
  std::vector<Edit> edits_;
  /// Why the last request was invalid, if it was.
  std::string complaint_;

  std::vector<std::optional<std::string>> written_;
  Time written_time_{};
  UpdatedCase updated_;
  bool has_new_rules_ = false;
};

}  // namespace

CaseText read_case(const std::filesystem::path& file) {
  CaseText lines;
  LineReader reader{file, limits::exported_line_bytes};
  while (const std::optional<Line> line = reader.next()) {
    if (line->number > limits::case_lines)
      throw InputError(fmt::format("a case has at most {} lines", limits::case_lines));
    lines.resize(line->number);
    lines.back() = line->text;
  }
  return lines;
}

std::string joined(const CaseText& lines) { return fmt::format("{}\n", fmt::join(lines, "\n")); }

CaseResult run_lines(const CaseText& lines, const RuleChanges& changes) {
  return CaseRunner{lines, changes, OnDifference::stop}.result;
}

CaseResult run_case(const std::filesystem::path& file, const RuleChanges& changes) {
  return run_lines(read_case(file), changes);
}

UpdatedCase update_case(const CaseText& lines, const RuleChanges& changes) {
  UpdatedCase updated = CaseRunner{lines, changes, OnDifference::accept}.updated();
  naming("the updated case", [&] {
    if (const auto difference = run_lines(updated.lines, {}).difference)
      throw InputError(fmt::format("it would fail at line {}", difference->line));
  });
  return updated;
}

}  // namespace partylog
