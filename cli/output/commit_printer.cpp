#include "cli/output/commit_printer.hpp"

#include <fmt/format.h>

#include "cli/output/terminal.hpp"
#include "replay/history/highlight.hpp"

namespace partylog::cli {

void CommitPrinter::print(const Commit& commit) {
  print({commit.position, commit.at, commit, to_sentence(commit, zone_), highlight_of(commit)});
}

void CommitPrinter::print(const HistoryLine& line) {
  // Lines for a player are not coloured, since the colour could reveal what the sentence hides.
  Tone tone = line.highlight == Highlight::removal ? Tone::bad : Tone::plain;
  if (const auto* commit = std::get_if<Commit>(&line.commit); commit != nullptr && commit->refusal)
    tone = Tone::warning;
  if (const auto second = std::chrono::floor<std::chrono::seconds>(line.at); second != second_) {
    second_ = second;
    time_of_day_ = zone_.format(line.at, "%T");
    if (std::string day = zone_.format(line.at, "%A %F (%Z)"); day != day_) {
      day_ = std::move(day);
      say(toned(Tone::strong, day_));
    }
  }
  const std::string stamp =
      fmt::format("{} {:>8}", time_of_day_, fmt::format("#{}", number(line.position)));
  say(fmt::format("{}  {}", toned(Tone::quiet, stamp), toned(tone, line.text)));
}

}  // namespace partylog::cli
