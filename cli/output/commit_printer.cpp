#include "cli/output/commit_printer.hpp"

#include <fmt/format.h>

#include "cli/output/terminal.hpp"
#include "replay/history/highlight.hpp"

namespace partylog::cli {
namespace {

Tone tone_of(const Commit& commit) {
  if (commit.refusal) return Tone::warning;
  return highlight_of(commit) == Highlight::removal ? Tone::bad : Tone::plain;
}

}  // namespace

void CommitPrinter::print(const Commit& commit, std::string_view sentence) {
  print_plain(commit, toned(tone_of(commit), sentence));
}

void CommitPrinter::print_plain(const Commit& commit, std::string_view sentence) {
  if (std::string day = zone_.format(commit.at, "%A %F (%Z)"); day != day_) {
    day_ = std::move(day);
    say(toned(Tone::strong, day_));
  }
  const std::string stamp = fmt::format("{} {:>8}", zone_.format(commit.at, "%T"),
                                        fmt::format("#{}", number(commit.position)));
  say(fmt::format("{}  {}", toned(Tone::quiet, stamp), sentence));
}

}  // namespace partylog::cli
