// The subcommands that find a player, and tell what happened to them and with whom.

#include "cli/subcommands/inspect/answer.hpp"
#include "replay/history/tracer.hpp"
#include "replay/narration/wording.hpp"

namespace partylog::cli {
namespace {

constexpr std::size_t usual_players = 10;

/// One page. Unless it gives a limit, a program also gets all further whole matches.
Page<KnownPlayer> players_in(const Location& location, const std::string& text,
                             const Arguments& arguments) {
  const Reader reader = Reader::open(location);
  Paging paging = arguments.paging();
  if (arguments.has("--limit")) return reader.players(text, paging);
  paging.limit = usual_players;
  Page<KnownPlayer> found = reader.players(text, paging);
  while (arguments.json() && found.next && !found.items.back().is_partial_match) {
    Page<KnownPlayer> more = reader.players(text, {found.items.size(), *found.next});
    std::ranges::move(more.items, std::back_inserter(found.items));
    found.next = more.next;
  }
  return found;
}

Exit list_players(const Arguments& arguments) {
  std::vector<std::string> words = arguments.texts("LOG");
  // The command line's parser gives every positional word to the one that repeats.
  if (arguments.has("TEXT")) words.push_back(arguments.text("TEXT"));
  if (words.size() < 2) throw InputError("give the logs, and then the id or name to look for");
  const std::string& text = words.back();
  const std::vector<Location> locations =
      arguments.locations(std::span{words}.first(words.size() - 1));
  if (arguments.has("--cursor") && locations.size() > 1)
    throw InputError("a --cursor is of one log, so give only that");

  std::vector<std::vector<std::string>> rows{{"log", "player", "name", "first seen", "last seen"}};
  const auto when = [&](std::optional<Time> time) {
    return time ? arguments.zone().format(*time) : "before pruning";
  };
  std::vector<std::string> notes;
  std::vector<std::string> cuts;
  for (const Location& location : locations) {
    const Page<KnownPlayer> found = players_in(location, text, arguments);
    notes = found.notes;
    if (found.next) {
      cuts.push_back(fmt::format(
          "More players in {} match than these {}. Raise --limit, or go on with --cursor {}",
          found.items.back().log, found.items.size(), found.next->str()));
    }
    for (const KnownPlayer& player : found) {
      rows.push_back({printable(player.log), printable(player.id), "", when(player.seen.first),
                      when(player.seen.last)});
      for (const auto& [name, seen] : player.names)
        rows.push_back({"", "", printable(name), when(seen.first), when(seen.last)});
      if (arguments.json()) say(to_json(player));
    }
  }
  if (rows.size() == 1) {
    say_notes(notes, false, arguments);
  } else if (!arguments.json()) {
    for (auto& row : rows) row.erase(row.begin(), row.begin() + (locations.size() == 1 ? 1 : 0));
    say_table(rows);
  }
  say_notes(cuts, true, arguments);
  return Exit::fine;
}

bool say_setbacks(const Page<Explanation>& setbacks, const Arguments& arguments) {
  std::string day;
  for (const Explanation& setback : setbacks) {
    const std::string today = arguments.zone().format(setback.at, "%A %F (%Z)");
    if (std::exchange(day, today) != today) say(toned(Tone::strong, day));
    say(setback.text);
  }
  return !setbacks.items.empty();
}

bool say_teammates(const Page<Teammate>& found, const Arguments& arguments) {
  if (found.items.empty()) return false;
  const TimeZone& zone = arguments.zone();
  std::vector<std::vector<std::string>> rows{{"player", "name", "party", "from", "to", "for"}};
  for (const auto& [id, party, from, to, position, name] : found) {
    rows.push_back({printable(id), printable(name), fmt::to_string(party), zone.format(from),
                    to ? zone.format(*to) : "still together", to ? roughly(*to - from) : ""});
  }
  say_table(rows);
  return true;
}

bool say_timeline(const Page<Timeline>& found, const Arguments& arguments) {
  if (found.items.empty()) return false;
  const Timeline& timeline = found.items.front();
  const TimeZone& zone = arguments.zone();
  std::vector<std::vector<std::string>> rows{{"player", "was", "party", "from", "to"}};
  for (const Lane& lane : timeline.lanes) {
    for (const auto& [condition, party, from, to] : lane.spans) {
      rows.push_back({printable(lane.player), fmt::to_string(condition),
                      party ? fmt::to_string(*party) : "", from ? zone.format(*from) : "earlier",
                      to ? zone.format(*to) : "still"});
    }
  }
  say_table(rows);
  if (timeline.players_left_out > 0)
    say(fmt::format("Left out: {} who stayed for less time.",
                    counted(timeline.players_left_out, "player")));
  return true;
}

}  // namespace

std::vector<Subcommand> people_commands() {
  return {
      {"players",
       "Find players by their id, or by a part of any name that they have used",
       {{"LOG", "", "Each log's directory or URL", Need::one_or_more},
        {"TEXT", "", "A whole id or a part of a name, whatever its case and accents"},
        {"--limit", "N", "How many players from each log; by default the best 10"},
        {"--cursor", "CURSOR", "Go on where the last answer ended"}},
       "partylog players europe asia Bobby",
       list_players},
      {"why", "What a player lost, was refused or waited for, with its real cause",
       question_parameters("why"), "partylog why parties --player bob --around 21:40",
       print_answer<ask_why, say_setbacks>},
      {"teammates", "Who shared a party with a player, and when", question_parameters("teammates"),
       "partylog teammates parties --player bob --since '2h ago'",
       print_answer<ask_teammates, say_teammates>},
      {"timeline",
       "When a party's members, or a player and their teammates, led, were offline or queued",
       question_parameters("timeline"), "partylog timeline parties --party 533",
       print_answer<ask_timeline, say_timeline>}};
}

}  // namespace partylog::cli
