#include <thread>

#include "cli/output/commit_printer.hpp"
#include "cli/output/terminal.hpp"
#include "log/store/store.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/history/highlight.hpp"
#include "replay/history/names.hpp"
#include "replay/history/search.hpp"
#include "replay/history/shown.hpp"
#include "replay/past/party_state.hpp"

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
      : arguments_(arguments), printer_(arguments.zone()), states_(arguments.log()) {
    if (arguments.recipient() == Recipient::player) viewer_ = arguments.player();
    if (arguments.has("--states")) shown_party_ = arguments.party();
  }

  /// `party` is that of the player whose history it is, just before the commit.
  void print(const Commit& commit, std::optional<PartyId> party) {
    if (!viewer_) {
      arguments_.json() ? say(json_line(json_of(commit)))
                        : printer_.print(commit, sentence_of(commit));
    } else if (const auto shown = shown_to(*viewer_, party, commit)) {
      arguments_.json() ? say(json_line(shown_json(*shown)))
                        : printer_.print_plain(commit, sentence_of(commit, *shown));
    }
  }

 private:
  json::object json_of(const Commit& commit) {
    json::object line = commit_json(commit);
    if (arguments_.has("--sentences")) {
      line["text"] = sentence_of(commit);
      if (const auto highlight = highlight_of(commit)) line["highlight"] = enum_name(*highlight);
    }
    if (shown_party_) {
      line["before"] = party_state_json(states_.before(commit.position), *shown_party_);
      line["after"] = party_state_json(states_.before(commit.position + 1), *shown_party_);
    }
    return line;
  }

  Names& names() { return names_ ? *names_ : names_.emplace(arguments_.log()); }

  std::string sentence_of(const Commit& commit) {
    return retry_on_outage(arguments_, [&] { return names().sentence(commit, arguments_.zone()); });
  }

  std::string sentence_of(const Commit& commit, const ShownCommit& shown) {
    return retry_on_outage(arguments_, [&] {
      return to_sentence(shown, names().narrator_for(viewer_.value(), arguments_.zone(), commit.at,
                                                     commit.position));
    });
  }

  const Arguments& arguments_;
  CommitPrinter printer_;
  std::optional<PlayerId> viewer_;
  std::optional<PartyId> shown_party_;
  std::optional<Names> names_;
  PastStates states_;
};

Exit history(const Arguments& arguments) {
  for (const char* addition : {"--sentences", "--states"}) {
    arguments.forbid_together(addition, "--share");
    if (arguments.has(addition) && !arguments.json())
      throw InputError(fmt::format("{} is for --json", addition));
  }
  arguments.forbid_together("--states", "--follow");
  if (arguments.has("--states") && !arguments.has("--party"))
    throw InputError("--states needs a --party");
  Filter filter = arguments.filter();
  const bool follows = filter.durable = arguments.has("--follow");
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
  return {
      "history", "What happened, a commit a line",
      filter_parameters({{"--after", "POSITION",
                          "Only past this commit, such as the last one that a feed has stored"},
                         {"--follow", "", "Go on to print each new commit once it is durable"},
                         share_parameter,
                         {"--sentences", "", "With --json, add each commit's sentence"},
                         {"--states", "",
                          "With --json and --party, add the party before and after each commit"}}),
      "partylog history parties --player bob --around 21:40", history};
}

}  // namespace partylog::cli
