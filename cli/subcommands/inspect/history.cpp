#include <thread>

#include "cli/output/commit_printer.hpp"
#include "cli/subcommands/inspect/answer.hpp"
#include "log/store/store.hpp"

namespace partylog::cli {
namespace {

constexpr std::chrono::milliseconds poll_interval{100};

/// Calls `read`. With `--follow`, retries it for as long as the database is unavailable.
auto retry_on_outage(const Arguments& arguments, const auto& read) {
  for (bool has_warned = false;; std::this_thread::sleep_for(poll_interval)) {
    try {
      return read();
    } catch (const Outage& outage) {
      if (!arguments.has("--follow")) throw;
      if (!std::exchange(has_warned, true))
        remark(fmt::format("Waiting for the database. {}", outage.what()));
    }
  }
}

Exit history(const Arguments& arguments) {
  for (const char* addition : {"--sentences", "--states"}) {
    if (arguments.has(addition) && !arguments.json())
      throw InputError(fmt::format("{} is for --json", addition));
  }
  arguments.forbid_together("--states", "--follow");
  HistoryQuestion question = history_question(arguments);
  question.sentences = question.sentences || !arguments.json();
  const bool follows = arguments.has("--follow");
  const Reader& reader = arguments.reader();
  Feed feed = follows ? reader.feed(question) : reader.stream(question);
  const auto notes = [&] { return retry_on_outage(arguments, [&] { return feed.notes(); }); };
  CommitPrinter printer{arguments.zone()};
  bool has_lines = false;
  while (true) {
    while (const HistoryLine* line = retry_on_outage(arguments, [&] { return feed.next(); })) {
      if (!std::exchange(has_lines, true)) say_notes(notes(), true, arguments);
      arguments.json() ? say(to_json(*line)) : printer.print(*line);
    }
    if (!follows || feed.is_over()) break;
    flush_output();
    std::this_thread::sleep_for(poll_interval);
  }
  if (!has_lines) say_notes(notes(), false, arguments);
  return Exit::fine;
}

}  // namespace

Subcommand history_command() {
  return {"history", "What happened, a commit a line",
          question_parameters(
              "history", {{"--follow", "", "Go on to print each new commit once it is durable"}}),
          "partylog history parties --player bob --around 21:40", history};
}

}  // namespace partylog::cli
