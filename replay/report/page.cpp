#include <array>

#include <partylog/replay/report.hpp>

#include "log/json/json.hpp"
#include "projections/index/occurrences.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/narration/narrator.hpp"
#include "replay/narration/wording.hpp"
#include "replay/past/cut_short.hpp"
#include "replay/report/chart.hpp"
#include "replay/report/letter.hpp"
#include "replay/report/markup.hpp"
#include "replay/report/timeline.hpp"
#include "replay/stats/intervals.hpp"
#include "replay/why/explain.hpp"

namespace partylog {
namespace {

constexpr std::string_view page_style = R"css(
:root { color-scheme: light dark; --ink: #1c2330; --soft: #5d6778; --line: #dfe3ea; --paper: #fff;
        --bad: #c62828; --warn: #b26a00; --lit: #fff4cc; --name: 9rem }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e8ef; --soft: #9aa4b5; --line: #333b49; --paper: #161a21; --bad: #ff7b72;
          --warn: #f0b04c; --lit: #453a12 }
}
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
       max-width: 76rem; margin: 1.5rem auto; padding: 0 1.25rem; overflow-wrap: anywhere }
h1 { font-size: 1.4rem; margin: 0 } h2 { font-size: 1.05rem; margin: 1.6rem 0 .4rem }
.soft, th, .axis, .legend { color: var(--soft); font-size: .85rem }
table { border-collapse: collapse; width: 100% } th { text-align: left; font-weight: 400; white-space: nowrap }
td, th { padding: .15rem .8rem .15rem 0; vertical-align: top; border-top: 1px solid var(--line) }
td.soft { white-space: nowrap; width: 1%; font-variant-numeric: tabular-nums; line-height: 1.7 }
)css";

constexpr std::string_view letter_style = "body { max-width: 40rem } p { margin: 1rem 0 }\n";

constexpr std::string_view chart_style = R"css(
p { margin: .3rem 0 } ul { margin: 0; padding-left: 1.2rem }
.notice { border-left: 4px solid var(--warn); padding: .2rem .7rem; margin: .7rem 0 }
.scroll { overflow-x: auto } .chart { position: relative; min-width: 44rem; margin-right: 2rem }
.axis, .grid { position: relative; margin-left: var(--name); height: 1.4rem }
.axis span { position: absolute; transform: translateX(-50%); white-space: nowrap }
.grid { position: absolute; inset: 1.4rem 0 0 0; height: auto }
.grid span { position: absolute; height: 100%; border-left: 1px solid var(--line) }
.lane { display: flex; height: 2.5rem; align-items: center; border-top: 1px solid var(--line) }
.name { flex: none; width: var(--name); padding-right: .6rem; box-sizing: border-box;
        overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.track { position: relative; flex: 1; height: 100% }
.track > * { position: absolute; min-width: 2px; box-sizing: border-box }
.member { top: 24%; height: 52%; background: hsl(217 55% var(--shade, 42%)); color: #fff; border-radius: 3px;
          font-size: .78rem; line-height: 1.3rem; text-indent: .4rem; overflow: hidden; white-space: nowrap }
.leader { top: 10%; height: 12%; background: #e5b400 }
.offline { top: 24%; height: 52%;
           background: repeating-linear-gradient(135deg, var(--paper) 0 3px, #8884 3px 6px) }
.queued { top: 78%; height: 12%; background: #14a38b }
.mark { top: 50%; transform: translate(-50%, -50%); width: 1.1rem; height: 1.1rem; border-radius: 50%;
        color: var(--paper); font: 700 .75rem/1.1rem sans-serif; text-align: center; text-decoration: none;
        box-shadow: 0 0 0 1.5px var(--paper) }
.mark.refused { background: var(--warn) } .mark.evicted { background: var(--bad) }
.track > :hover, .mark:focus { outline: 2px solid var(--ink) }
.legend { margin-top: .5rem } .legend > span { margin-right: 1rem; white-space: nowrap }
.legend i { display: inline-block; width: 1.1rem; height: .6rem; margin-right: .3rem }
.legend .mark { height: 1.1rem; transform: none }
tr.refused { color: var(--warn) } tr.evicted { color: var(--bad) } tr:target { background: var(--lit) }
)css";

std::string subject_of(const Filter& filter) {
  std::vector<std::string> parts;
  if (filter.player) parts.push_back(filter.player->str());
  if (!filter.match.empty()) parts.push_back("match " + filter.match);
  if (filter.party) parts.push_back(fmt::format("party {}", *filter.party));
  return fmt::format("{} of {}", filter.refused ? "Refusals" : "Party history",
                     parts.empty() ? "all players" : listed(parts));
}

std::string omissions(const Chart& chart) {
  std::vector<std::string> parts;
  if (chart.commits_left_out > 0) parts.push_back(counted(chart.commits_left_out, "other commit"));
  if (chart.players_left_out > 0)
    parts.push_back("the lanes of " + counted(chart.players_left_out, "less troubled player"));
  if (parts.empty()) return {};
  return fmt::format("Left out, to keep this readable: {}. Narrow it by player, party or time.",
                     listed(parts));
}

class HtmlPage {
 public:
  HtmlPage(const Chart& chart, const TimeZone& zone)
      : chart_(chart), zone_(zone), say_(zone, chart.from) {}

  std::string lanes() const {
    constexpr std::int64_t most_ticks = 9;
    const Duration step = round_interval(chart_.to - chart_.from, most_ticks);
    const char* by_the_minute = step < std::chrono::hours{6} ? "%R" : "%m-%d %R";
    std::string axis;
    std::string grid;
    for (Time tick = floor_to(chart_.from, step) + step; tick <= chart_.to; tick += step) {
      axis +=
          fmt::format(R"(<span style="left:{:.3f}%">{}</span>)", percent(tick),
                      zone_.format(tick, step < std::chrono::minutes{1} ? "%T" : by_the_minute));
      grid += fmt::format(R"(<span style="left:{:.3f}%"></span>)", percent(tick));
    }
    std::string html = fmt::format(
        R"(<div class="scroll"><div class="chart"><div class="axis">{}</div><div class="grid">{}</div>)",
        axis, grid);
    for (const Lane& lane : chart_.lanes) {
      const Narrator with_name{zone_, chart_.from, [&](const PlayerId&) { return lane.name; }};
      html += fmt::format(
          "\n"
          R"(<div class="lane"><div class="name" title="{0}">{0}</div><div class="track">)",
          escaped(with_name.named(lane.player)));
      for (const Span& span : lane.spans) html += bar(lane.player, span);
      for (const Row& row : chart_.rows) html += mark(lane.player, row);
      html += "</div></div>";
    }
    html += R"(</div></div>
<p class="legend"><span><i class="member"></i>in a party</span> <span><i class="leader"></i>leader</span>
<span><i class="offline"></i>offline</span> <span><i class="queued"></i>in the queue</span>
<span><i class="mark evicted">×</i>removed</span> <span><i class="mark refused">!</i>refused</span>
Hover for details; a mark leads to its commit.</p>
)";
    if (chart_.has_subject)
      html += "<p class=\"legend\">What the others did outside this story is not shown.</p>\n";
    return html;
  }

  std::string table() const {
    std::string html =
        "<h2>What happened</h2>\n<table><tr><th>Time</th><th>Commit</th><th></th></tr>\n";
    for (const Row& row : chart_.rows) {
      const Commit& commit = row.commit;
      bool evicts = false;
      for_each_of<PlayerId>(commit, [&](const PlayerId& player) {
        evicts = evicts || is_eviction_of(commit, player);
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
    return 100.0 * static_cast<double>((time - chart_.from).count()) /
           static_cast<double>((chart_.to - chart_.from).count());
  }

  std::string bar(const PlayerId& player, const Span& span) const {
    constexpr std::array classes{"member", "leader", "offline", "queued"};
    const PartyId party = span.party.value_or(PartyId{});
    const std::array what{fmt::format("was in party {}", party), fmt::format("led party {}", party),
                          std::string{"was offline"}, std::string{"was in the queue"}};
    const auto index = static_cast<std::size_t>(span.condition);
    const std::string since = span.from ? " from " + say_.time(*span.from) : "";
    const std::string until = span.to ? " until " + say_.time(*span.to) : "";
    const double left = percent(span.from.value_or(chart_.from));
    // Shades of the legend's blue, in steps that keep neighbouring ids apart.
    const std::int64_t shade = 28 + number(party) % 4 * 7;
    return fmt::format(
        R"(<div class="{}" style="left:{:.3f}%;width:{:.3f}%;--shade:{}%" title="{}">{}</div>)",
        classes.at(index), left, percent(span.to.value_or(chart_.to)) - left, shade,
        escaped(fmt::format("{} {}{}{}", player, what.at(index), since, until)),
        span.condition == Condition::member ? fmt::format("party {}", party) : "");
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

  const Chart& chart_;
  const TimeZone& zone_;
  Narrator say_;
};

std::string notice(std::string_view text) {
  return text.empty() ? "" : fmt::format("<p class=\"notice\">{}</p>\n", escaped(text));
}

/// Adds any damage that it meets to `chart`.
std::string causes(CommitCache& commits, Filter filter, Chart& chart, const TimeZone& zone) {
  if (!filter.player || chart.rows.empty()) return {};
  filter.since = time_of(chart.rows.front().commit);
  filter.until = chart.rows.back().commit.at;
  const auto [found, damage] = explain(commits, filter, zone, Recipient::staff);
  if (!chart.damage) chart.damage = damage;
  const std::vector<Explanation>& setbacks = found.items;
  std::string items;
  for (const Explanation& setback :
       std::span{setbacks}.last(std::min(setbacks.size(), limits::report_commits)))
    items += fmt::format("<li>{}</li>\n", escaped(setback.text));
  return items.empty() ? "" : fmt::format("<h2>Why</h2>\n<ul>\n{}</ul>\n", items);
}

std::string document(std::string_view title, std::string_view style, std::string_view body) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}{2}</style>
</head>
<body>
<h1>{0}</h1>
{3}</body>
</html>
)",
                     escaped(title), page_style, style, body);
}

Report report_for_staff(Log& log, const Filter& filter, const TimeZone& zone,
                        const Progress& progress) {
  log.catch_up();
  CommitCache commits{log};
  Chart chart = chart_of(commits, filter, zone, progress);
  const std::string why_section = causes(commits, filter, chart, zone);
  std::string omitted = omissions(chart);
  std::string body =
      notice(chart.damage ? fmt::format("This stops short: {}.", chart.damage->what()) : "") +
      notice(omitted);
  if (!chart.rows.empty()) {
    const HtmlPage page{chart, zone};
    body = fmt::format("<p class=\"soft\">{} from {} to {}, {}</p>\n{}<h2>Timeline</h2>\n{}{}{}",
                       counted(std::ssize(chart.rows), "commit"),
                       zone.format(chart.rows.front().commit.at),
                       zone.format(chart.rows.back().commit.at), escaped(zone.name()), body,
                       page.lanes(), why_section, page.table());
  } else if (!chart.damage) {
    omitted = explain_empty_history(log, filter, zone);
    body = notice(omitted);
  }
  return whole(Report{document(subject_of(filter), chart_style, body), omitted,
                      omitted.empty() && !chart.damage},
               chart.damage);
}

Report report_for_player(const Letter& letter) {
  std::string body;
  const auto add_paragraphs = [&](const std::vector<std::string>& paragraphs) {
    for (const std::string& text : paragraphs) body += fmt::format("<p>{}</p>\n", escaped(text));
  };
  add_paragraphs(letter.opening);
  for (const auto& [date, lines] : letter.days) {
    body += fmt::format("<h2>{}</h2>\n<table>\n", escaped(date));
    for (const auto& [time, text] : lines)
      body += fmt::format("<tr><td class=\"soft\">{}</td><td>{}</td></tr>\n", time, escaped(text));
    body += "</table>\n";
  }
  add_paragraphs(letter.closing);
  return whole(Report{document("Your party history", letter_style, body), letter.omitted,
                      letter.omitted.empty() && !letter.damage, to_text(letter)},
               letter.damage);
}

}  // namespace

Report report(Log& log, const Filter& filter, const TimeZone& zone, const Progress& progress,
              Recipient recipient) {
  return recipient == Recipient::player ? report_for_player(letter_of(log, filter, zone, progress))
                                        : report_for_staff(log, filter, zone, progress);
}

std::string to_json(const Report& report) {
  json::object object{{"html", report.html}, {"complete", report.is_complete}};
  if (!report.text.empty()) object["text"] = report.text;
  return json_line(object);
}

}  // namespace partylog
