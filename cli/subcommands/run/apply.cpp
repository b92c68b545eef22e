#include <future>

#include <partylog/log/limits.hpp>

#include "cli/admin_client.hpp"
#include "cli/output/commit_printer.hpp"
#include "cli/output/terminal.hpp"
#include "cli/subcommands/run/apply_by_server.hpp"
#include "cli/writing.hpp"
#include "engine/jsonl/interpreter.hpp"
#include "engine/jsonl/json.hpp"
#include "engine/validation.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

/// The most answers that wait for one write.
constexpr std::size_t batch_lines = 4096;

struct Answered {
  std::size_t line;
  Answer answer;
  /// How many of the commits that wait to be printed come before it.
  std::size_t commits_before = 0;
  /// For an erasure that is finished, the ids that the log did not have.
  std::optional<json::array> unknown{};
  /// Empty until it has been written as JSON.
  std::string text{};

  std::string to_json() const {
    return object_text([&](JsonWriter& out) {
      write_answer_fields(out, answer);
      if (unknown) out.key("unknown").raw(json_line(*unknown));
    });
  }
};

/// Prints answers and, for people, commits, in the order in which the engine finds them durable.
class Printer {
 public:
  Printer(Engine& engine, const Arguments& arguments)
      : engine_(engine), as_json_(arguments.json()), commit_printer_(arguments.zone()) {
    if (!as_json_) engine.subscribe([this](const Commit& commit) { commits_.push_back(commit); });
  }

  void add(const Line& line, Answer answer) {
    ++unprinted_;
    engine_.when_durable([this, answered = Answered{line.number, std::move(answer)}]() mutable {
      answered.commits_before = commits_.size();
      durable_.push_back(std::move(answered));
    });
  }

  /// Waits until all that was added is durable, and its erasures finished. Then starts to print it.
  void release() {
    engine_.flush();
    for (Answered& answered : durable_) {
      const std::vector<PlayerId>& players = answered.answer.to_erase;
      if (players.empty() || !answered.answer.result) continue;
      engine_.settle(ProgressBar{"Erasing"}.progress());
      const auto outcome = engine_.erasure_outcome(answered.answer.result.position.value());
      answered.unknown = unknown_players(players, erasure_json(outcome));
    }
    print();
  }

  /// Starts to print what is durable. Writing JSON costs as much as running the lines, so another
  /// thread does that.
  void print() {
    write_json_while_waiting();
    finish_printing();
    std::swap(durable_, printed_);
    unprinted_ -= printed_.size();
    if (as_json_) {
      printing_ = std::async(std::launch::async, &Printer::print_json, this);
    } else {
      print_for_people();
    }
  }

  void finish_printing() {
    if (printing_.valid()) printing_.get();
    printed_.clear();
  }

  bool is_full() const { return unprinted_ >= batch_lines; }

 private:
  /// Does some of the printing thread's next work, for as long as that thread is behind.
  void write_json_while_waiting() {
    constexpr std::size_t most_bytes = std::size_t{16} << 20;
    std::size_t bytes = 0;
    for (Answered& answered : durable_) {
      if (bytes > most_bytes || !printing_.valid() ||
          printing_.wait_for(std::chrono::seconds{0}) == std::future_status::ready)
        return;
      answered.text = answered.to_json();
      bytes += answered.text.size();
    }
  }

  void print_json() const {
    for (const Answered& answered : printed_)
      answered.text.empty() ? say(answered.to_json()) : say(answered.text);
    flush_output();
  }

  void print_for_people() {
    std::size_t shown = 0;
    for (const Answered& answered : printed_) {
      for (; shown < answered.commits_before; ++shown) commit_printer_.print(commits_[shown]);
      const Result& result = answered.answer.result;
      if (answered.answer.reply || !result.position || result.repeated || !result.code.empty())
        say_beside_commits(answered.line, answer_json(answered.answer));
    }
    for (; shown < commits_.size(); ++shown) commit_printer_.print(commits_[shown]);
    commits_.clear();
    flush_output();
  }

  Engine& engine_;
  bool as_json_;
  CommitPrinter commit_printer_;
  std::size_t unprinted_ = 0;
  std::vector<Commit> commits_;
  std::vector<Answered> durable_;
  std::vector<Answered> printed_;
  // Last, so that its thread has ended before the rest is destroyed.
  std::future<void> printing_;
};

/// Returns how many lines were invalid.
std::int64_t apply_here(const Arguments& arguments) {
  arguments.forbid_together("--resume", "--no-resume");
  Downtime downtime = Downtime::ask;
  if (arguments.has("--resume")) downtime = Downtime::resume;
  if (arguments.has("--no-resume")) downtime = Downtime::ignore;

  LineReader lines{arguments.text("FILE"), limits::line_bytes};
  Engine engine = open_writer(arguments);
  Interpreter interpreter{
      engine,
      {arguments.zone(), downtime, Timing::by_line, max_clock_leap(arguments), arguments.json()}};
  Printer printer{engine, arguments};
  std::int64_t invalid = 0;
  try {
    while (const std::optional<Line> line = lines.next()) {
      Answer answer = interpreter.answer(*line);
      invalid += answer.is_invalid ? 1 : 0;
      printer.add(*line, std::move(answer));
      const bool is_waiting = !lines.ready();
      if (is_waiting || printer.is_full()) printer.release();
      if (is_waiting) printer.finish_printing();
    }
    printer.release();
  } catch (const WouldEvict& error) {
    printer.release();
    printer.finish_printing();
    throw InputError(
        fmt::format("{}. Pass --resume to give them a fresh grace, or --no-resume to let them go",
                    error.what()));
  } catch (const ClockLeap&) {
    printer.release();
    printer.finish_printing();
    throw;
  } catch (const StoreError&) {
    printer.print();
    printer.finish_printing();
    throw;
  }
  printer.finish_printing();
  ProgressBar bar{"Finishing"};
  engine.settle(bar.progress());
  engine.close(bar.progress());
  return invalid;
}

Exit apply(const Arguments& arguments) {
  const std::int64_t invalid =
      arguments.has("--server") ? apply_by_server(arguments) : apply_here(arguments);
  if (invalid == 0) return Exit::fine;
  complain(fmt::format("{} changed nothing; the rest ran", counted(invalid, "invalid line")));
  return Exit::bad_input;
}

}  // namespace

Subcommand apply_command() {
  return {
      "apply",
      "Run commands and queries, one JSON object a line",
      {log_or_server_parameter,
       {"FILE", "", "By default standard input"},
       {"--resume", "", "The host was down: give everyone a fresh grace first"},
       {"--no-resume", "", "Let graces that ran out while the log lay closed evict their players"},
       leap_parameter,
       server_parameter},
      R"(echo '{"do":"connect","actor":"alice"}' | partylog apply parties)",
      apply};
}

}  // namespace partylog::cli
