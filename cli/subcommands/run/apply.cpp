#include <deque>

#include <partylog/log/limits.hpp>

#include "cli/commit_printer.hpp"
#include "cli/terminal.hpp"
#include "cli/writing.hpp"
#include "engine/lines/interpreter.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

/// The most answers that wait for one write.
constexpr std::size_t batch_lines = 4096;

/// Holds answers back until what they show is durable.
class Answers {
 public:
  Answers(Pipeline& pipeline, const Arguments& arguments)
      : pipeline_(pipeline), as_json_(arguments.json()), printer_(arguments.zone()) {
    if (as_json_) return;
    pipeline.subscribe(View{pipeline.state()}.cursor(),
                       [this](const Commit& commit) { commits_.push_back(commit); });
  }

  void hold(const Line& line, json::object answer) {
    const bool is_invalid = answer.contains("line");
    invalid_ += is_invalid ? 1 : 0;
    held_.push_back({pipeline_.state()->position,
                     as_json_ ? json_line(answer) : for_people(line, std::move(answer)),
                     is_invalid && !as_json_});
  }

  void release() {
    pipeline_.flush();
    for (const auto& [after, text, is_complaint] : std::exchange(held_, {})) {
      for (; !commits_.empty() && commits_.front().position <= after; commits_.pop_front())
        printer_.print(commits_.front());
      if (!text.empty()) is_complaint ? complain(text) : say(text);
    }
    flush_output();
  }

  bool is_full() const { return held_.size() >= batch_lines; }
  std::int64_t invalid() const { return invalid_; }

 private:
  struct Held {
    Position after;
    std::string text;
    bool is_complaint;
  };

  /// The parts of an answer that the printed commits do not already show.
  static std::string for_people(const Line& line, json::object answer) {
    const auto text_of = [&](std::string_view field) {
      return std::string_view{answer.at(field).as_string()};
    };
    if (answer.contains("code"))
      return fmt::format("The code is {}; it is shown only this once.", text_of("code"));
    if (answer.contains("repeated")) {
      return fmt::format("Line {} repeats #{} and changes nothing.", line.number,
                         answer.at("position").as_int64());
    }
    if (answer.contains("position")) return {};
    if (answer.contains("message"))
      return printable(fmt::format("line {}: {}", line.number, text_of("message")));
    if (answer.contains("events")) return {};
    for (const char* field : {"ok", "fired", "pushes"}) answer.erase(field);
    return json_line(answer);
  }

  Pipeline& pipeline_;
  bool as_json_;
  CommitPrinter printer_;
  std::deque<Commit> commits_;
  std::vector<Held> held_;
  std::int64_t invalid_ = 0;
};

Exit apply(const Arguments& arguments) {
  arguments.forbid_together("--resume", "--no-resume");
  Downtime downtime = Downtime::ask;
  if (arguments.has("--resume")) downtime = Downtime::resume;
  if (arguments.has("--no-resume")) downtime = Downtime::ignore;

  LineReader lines{arguments.text("FILE"), limits::line_bytes};
  const std::unique_ptr<Pipeline> pipeline = open_writer(
      arguments, {.max_clock_leap = arguments.duration(leap_parameter.name).value_or(never)});
  Interpreter interpreter{*pipeline, arguments.zone(), downtime};
  Answers answers{*pipeline, arguments};
  try {
    while (const std::optional<Line> line = lines.next()) {
      answers.hold(*line, interpreter.answer(*line));
      if (answers.is_full() || !lines.ready()) answers.release();
    }
  } catch (const WouldEvict& error) {
    answers.release();
    throw InputError(
        fmt::format("{}. Pass --resume to give them a fresh grace, or --no-resume to let them go",
                    error.what()));
  }
  answers.release();
  pipeline->close();
  if (answers.invalid() == 0) return Exit::fine;
  complain(
      fmt::format("{} changed nothing; the rest ran", counted(answers.invalid(), "invalid line")));
  return Exit::bad_input;
}

}  // namespace

Subcommand apply_command() {
  return {
      "apply",
      "Run commands and queries, one JSON object a line",
      {log_parameter,
       {"FILE", "", "By default standard input"},
       {"--resume", "", "The host was down: give everyone a fresh grace first"},
       {"--no-resume", "", "Let graces that ran out while the log lay closed evict their players"},
       leap_parameter},
      R"(echo '{"do":"connect","actor":"alice"}' | partylog apply parties)",
      apply};
}

}  // namespace partylog::cli
