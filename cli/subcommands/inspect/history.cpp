#include <thread>

#include "cli/commit_printer.hpp"
#include "cli/terminal.hpp"
#include "log/store/store.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/narration/wording.hpp"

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
  const Filter filter = arguments.filter();
  const bool follows = arguments.has("--follow");
  History history{arguments.log(), filter};
  CommitPrinter printer{arguments.zone()};
  bool is_empty = true;
  while (true) {
    while (const Commit* commit = retry_on_outage(arguments, [&] { return history.next(); })) {
      if (std::exchange(is_empty, false) && !filter.after)
        retry_on_outage(arguments, [&] { remark_on_pruning(arguments, filter); });
      arguments.json() ? say(to_json(*commit)) : printer.print(*commit);
    }
    if (!follows || history.is_over()) break;
    flush_output();
    std::this_thread::sleep_for(poll_interval);
  }
  if (is_empty)
    arguments.json() ? remark(explain_empty_history(arguments.log(), filter, arguments.zone()))
                     : say(explain_empty_history(arguments.log(), filter, arguments.zone()));
  return Exit::fine;
}

}  // namespace

Subcommand history_command() {
  return {"history",
          "What happened, a commit a line",
          {log_parameter,
           player_parameter,
           party_parameter,
           since_parameter,
           until_parameter,
           around_parameter,
           refused_parameter,
           {"--after", "POSITION",
            "Only past this commit, such as the last one that a feed has stored"},
           {"--follow", "", "Go on to print commits as they are written"}},
          "partylog history parties --player bob --around 21:40",
          history};
}

}  // namespace partylog::cli
