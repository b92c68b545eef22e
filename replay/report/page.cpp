#include <array>

#include "log/text/text.hpp"
#include "projections/index/occurrences.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/narration/narrator.hpp"
#include "replay/narration/wording.hpp"
#include "replay/report/markup.hpp"
#include "replay/report/style.hpp"
#include "replay/report/timeline.hpp"
#include "replay/stats/round_interval.hpp"
#include "replay/why/explain.hpp"

namespace partylog {
namespace {

std::string subject_of(const Filter& filter) {
  std::vector<std::string> parts;
  if (filter.player) parts.push_back(filter.player->str());
  if (filter.party) parts.push_back(fmt::format("party {}", *filter.party));
  return fmt::format("{} of {}", filter.refused ? "Refusals" : "Party history",
                     parts.empty() ? "all players" : listed(parts));
}

std::string omissions(const Timeline& timeline) {
  std::vector<std::string> parts;
  if (timeline.commits_left_out > 0)
    parts.push_back(counted(timeline.commits_left_out, "other commit"));
  if (timeline.players_left_out > 0)
    parts.push_back("the lanes of " + counted(timeline.players_left_out, "less troubled player"));
  if (parts.empty()) return {};
  return fmt::format("Left out, to keep this readable: {}. Narrow it by player, party or time.",
                     listed(parts));
}

class Page {
 public:
  Page(const Timeline& timeline, const TimeZone& zone, Recipient recipient)
      : timeline_(timeline), zone_(zone), say_(zone, timeline.from, {}, recipient) {}

  std::string chart() const {
    constexpr std::int64_t most_ticks = 9;
    const Duration step = round_interval(timeline_.to - timeline_.from, most_ticks);
    const char* by_the_minute = step < std::chrono::hours{6} ? "%R" : "%m-%d %R";
    std::string axis;
    std::string grid;
    for (Time tick = floor_to(timeline_.from, step) + step; tick <= timeline_.to; tick += step) {
      axis +=
          fmt::format(R"(<span style="left:{:.3f}%">{}</span>)", percent(tick),
                      zone_.format(tick, step < std::chrono::minutes{1} ? "%T" : by_the_minute));
      grid += fmt::format(R"(<span style="left:{:.3f}%"></span>)", percent(tick));
    }
    std::string html = fmt::format(
        R"(<div class="scroll"><div class="chart"><div class="axis">{}</div><div class="grid">{}</div>)",
        axis, grid);
    for (const Lane& lane : timeline_.lanes) {
      html += fmt::format(
          "\n"
          R"(<div class="lane"><div class="name" title="{0}">{0}</div><div class="track">)",
          escaped(lane.label));
      for (const Span& span : lane.spans) html += bar(lane.player, span);
      for (const Row& row : timeline_.rows) html += mark(lane.player, row);
      html += "</div></div>";
    }
    return html + R"(</div></div>
<p class="legend"><span><i class="member"></i>in a party</span> <span><i class="leader"></i>leader</span>
<span><i class="offline"></i>offline</span> <span><i class="queued"></i>in the queue</span>
<span><i class="mark evicted">×</i>removed</span> <span><i class="mark refused">!</i>refused</span>
Hover for details; a mark leads to its commit.</p>
)";
  }

  std::string table() const {
    std::string html =
        "<h2>What happened</h2>\n<table><tr><th>Time</th><th>Commit</th><th></th></tr>\n";
    for (const Row& row : timeline_.rows) {
      const Commit& commit = row.commit;
      bool evicts = false;
      for_each_of<PlayerId>(commit, [&](const PlayerId& player) {
        const bool may_tell = !say_.is_for_player() || player == timeline_.lanes.front().player;
        evicts = evicts || (may_tell && is_eviction_of(commit, player));
      });
      const char* unless_refused = evicts ? "evicted" : "";
      html += fmt::format(
          R"(<tr id="c{0}" class="{1}"><td class="soft">{2}</td><td class="soft">#{0}</td><td>{3}</td></tr>)"
          "\n",
          commit.position, has_refusals(commit) ? "refused" : unless_refused, say_.time(commit.at),
          escaped(row.sentence));
    }
    return html + "</table>\n";
  }

 private:
  double percent(Time time) const {
    return 100.0 * static_cast<double>((time - timeline_.from).count()) /
           static_cast<double>((timeline_.to - timeline_.from).count());
  }

  std::string bar(const PlayerId& player, const Span& span) const {
    constexpr std::array classes{"member", "leader", "offline", "queued"};
    const std::array what{fmt::format("was in party {}", span.party),
                          fmt::format("led party {}", span.party), std::string{"was offline"},
                          std::string{"was in the queue"}};
    const auto index = static_cast<std::size_t>(span.condition);
    const std::string since = span.from == timeline_.from ? "" : " from " + say_.time(span.from);
    const std::string until = span.to == timeline_.to ? "" : " until " + say_.time(span.to);
    // Shades of the legend's blue, in steps that keep neighbouring ids apart.
    const std::int64_t shade = 28 + number(span.party) % 4 * 7;
    return fmt::format(
        R"(<div class="{}" style="left:{:.3f}%;width:{:.3f}%;--shade:{}%" title="{}">{}</div>)",
        classes.at(index), percent(span.from), percent(span.to) - percent(span.from), shade,
        escaped(fmt::format("{} {}{}{}", player, what.at(index), since, until)),
        span.condition == Condition::member ? fmt::format("party {}", span.party) : "");
  }

  std::string mark(const PlayerId& player, const Row& row) const {
    const Commit& commit = row.commit;
    const bool refused = is_refusal_of(commit, player);
    if (!refused && !is_eviction_of(commit, player)) return {};
    return fmt::format(
        R"(<a class="mark {}" style="left:{:.3f}%" href="#c{}" title="{} {}">{}</a>)",
        refused ? "refused" : "evicted", percent(time_of(commit)), commit.position,
        say_.time(time_of(commit)), escaped(row.sentence), refused ? "!" : "×");
  }

  const Timeline& timeline_;
  const TimeZone& zone_;
  Narrator say_;
};

std::string notice(std::string_view text) {
  return text.empty() ? "" : fmt::format("<p class=\"notice\">{}</p>\n", escaped(text));
}

std::string causes(Log& log, Filter filter, const Timeline& timeline, const TimeZone& zone,
                   Recipient recipient) {
  filter.since = time_of(timeline.rows.front().commit);
  filter.until = timeline.rows.back().commit.at;
  const std::vector<Explanation> setbacks =
      explain(log, filter, zone, recipient).explanations.setbacks;
  std::string items;
  for (const Explanation& setback :
       std::span{setbacks}.last(std::min(setbacks.size(), limits::report_commits)))
    items += fmt::format("<li>{}</li>\n", escaped(setback.text));
  return items.empty() ? "" : fmt::format("<h2>Why</h2>\n<ul>\n{}</ul>\n", items);
}

}  // namespace

Report report(Log& log, const Filter& filter, const TimeZone& zone, const Progress& progress) {
  return report_for(Recipient::staff, log, filter, zone, progress);
}

Report report_for(Recipient recipient, Log& log, const Filter& filter, const TimeZone& zone,
                  const Progress& progress) {
  const Timeline timeline = timeline_of(log, filter, zone, recipient, progress);
  std::string omitted = omissions(timeline);
  std::string body =
      notice(timeline.damage ? fmt::format("This stops short: {}.", timeline.damage->what()) : "") +
      notice(omitted);
  if (!timeline.rows.empty()) {
    const Page page{timeline, zone, recipient};
    body = fmt::format(
        "<p class=\"soft\">{} from {} to {}, {}</p>\n{}<h2>Timeline</h2>\n{}{}{}",
        counted(std::ssize(timeline.rows), "commit"), zone.format(timeline.rows.front().commit.at),
        zone.format(timeline.rows.back().commit.at), escaped(zone.name()), body, page.chart(),
        filter.player ? causes(log, filter, timeline, zone, recipient) : "", page.table());
  } else if (!timeline.damage) {
    omitted = explain_empty_history(log, filter, zone);
    body = notice(recipient == Recipient::player ? "There is nothing to show." : omitted);
  }
  return {fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}</body>
</html>
)",
                      escaped(subject_of(filter)), report_style, body),
          omitted, timeline.damage};
}

}  // namespace partylog
