#include <thread>

#include "cli/commit_printer.hpp"
#include "cli/terminal.hpp"
#include "log/store/store.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/history/names.hpp"
#include "replay/history/search.hpp"
#include "replay/history/shown.hpp"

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
  const Recipient recipient = arguments.recipient();
  const TimeZone& zone = arguments.zone();
  const bool follows = arguments.has("--follow");
  Search history{arguments.log(), filter};
  CommitPrinter printer{zone};
  std::optional<Names> names;
  const auto sentence_of = [&](const Commit& commit) {
    if (!names) names.emplace(arguments.log());
    return names->sentence(commit, zone);
  };
  bool is_empty = true;
  while (true) {
    while (const Commit* commit = retry_on_outage(arguments, [&] { return history.next(); })) {
      if (std::exchange(is_empty, false) && !arguments.has("--after"))
        retry_on_outage(arguments, [&] { remark_on_pruning(arguments, filter); });
      if (recipient == Recipient::staff) {
        arguments.json()
            ? say(to_json(*commit))
            : printer.print(*commit,
                            retry_on_outage(arguments, [&] { return sentence_of(*commit); }));
      } else if (const auto shown = shown_to(filter.player.value_or(PlayerId{}),
                                             history.party_before(), *commit)) {
        arguments.json() ? say(json_line(shown_json(*shown)))
                         : printer.print_plain(*commit, to_sentence(*shown, zone));
      }
    }
    if (!follows || history.is_over()) break;
    flush_output();
    std::this_thread::sleep_for(poll_interval);
  }
  const bool is_for_staff = !arguments.json() && recipient == Recipient::staff;
  if (is_empty) (is_for_staff ? say : remark)(explain_empty_history(arguments.log(), filter, zone));
  return Exit::fine;
}

}  // namespace

Subcommand history_command() {
  return {"history", "What happened, a commit a line",
          filter_parameters({{"--after", "POSITION",
                              "Only past this commit, such as the last one that a feed has stored"},
                             {"--follow", "", "Go on to print commits as they are written"},
                             share_parameter}),
          "partylog history parties --player bob --around 21:40", history};
}

}  // namespace partylog::cli
