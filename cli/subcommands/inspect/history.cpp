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

/// Prints commits in the form that the flags ask for.
class HistoryPrinter {
 public:
  explicit HistoryPrinter(const Arguments& arguments)
      : arguments_(arguments), printer_(arguments.zone()) {
    if (arguments.recipient() == Recipient::player) viewer_ = arguments.player();
  }

  /// `party` is that of the player whose history it is, just before the commit.
  void print(const Commit& commit, std::optional<PartyId> party) {
    if (!viewer_) {
      arguments_.json() ? say(to_json(commit)) : printer_.print(commit, sentence_of(commit));
    } else if (const auto shown = shown_to(*viewer_, party, commit)) {
      arguments_.json() ? say(json_line(shown_json(*shown)))
                        : printer_.print_plain(commit, to_sentence(*shown, arguments_.zone()));
    }
  }

 private:
  std::string sentence_of(const Commit& commit) {
    return retry_on_outage(arguments_, [&] {
      if (!names_) names_.emplace(arguments_.log());
      return names_->sentence(commit, arguments_.zone());
    });
  }

  const Arguments& arguments_;
  CommitPrinter printer_;
  std::optional<PlayerId> viewer_;
  std::optional<Names> names_;
};

Exit history(const Arguments& arguments) {
  const Filter filter = arguments.filter();
  const bool follows = arguments.has("--follow");
  HistoryPrinter printer{arguments};
  Search history{arguments.log(), filter};
  bool is_empty = true;
  while (true) {
    while (const Commit* commit = retry_on_outage(arguments, [&] { return history.next(); })) {
      if (std::exchange(is_empty, false) && !arguments.has("--after"))
        retry_on_outage(arguments, [&] { remark_on_pruning(arguments, filter); });
      printer.print(*commit, history.party_before());
    }
    if (!follows || history.is_over()) break;
    flush_output();
    std::this_thread::sleep_for(poll_interval);
  }
  const bool is_for_staff = !arguments.json() && arguments.recipient() == Recipient::staff;
  if (is_empty)
    (is_for_staff ? say : remark)(explain_empty_history(arguments.log(), filter, arguments.zone()));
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
