#include "replay/report/letter.hpp"

#include <deque>
#include <map>

#include <fmt/ranges.h>

#include "log/text/text.hpp"
#include "replay/history/conditions.hpp"
#include "replay/history/empty_history.hpp"
#include "replay/history/names.hpp"
#include "replay/history/search.hpp"
#include "replay/history/shown.hpp"
#include "replay/history/tracer.hpp"
#include "replay/narration/story.hpp"
#include "replay/narration/wording.hpp"

namespace partylog {
namespace {

constexpr std::size_t most_letter_lines = 25;

/// Reads all that the game showed a player within a window. That includes the names of their
/// teammates, for as long as they were that, and of whoever invited them.
class Recollection {
 public:
  Recollection(Log& log, const Filter& filter, const PlayerId& viewer)
      : people(viewer), log_(log), filter_(validated(filter)), viewer_(viewer) {
    filter_.counted = true;
  }

  /// Throws `DamageError`, which leaves what came before.
  void read(const Progress& progress) {
    log_.catch_up();
    CommitCache commits{log_};
    Names names{commits};
    trace_company(commits, progress);
    for (; !arrivals_.empty() && !arrivals_.front().span.from; arrivals_.pop_front()) {
      const auto& [player, span, position] = arrivals_.front();
      people.meet(player, names.of(player, position));
      if (player != viewer_) teammates_.push_back(player);
    }
    first_teammates = teammates_;
    const Filter window{
        .player = viewer_, .since = filter_.since, .until = filter_.until, .counted = true};
    const MatchFilter match{commits, filter_.match};
    for (Search search{commits, window}; const Commit* commit = search.next();) {
      has_commits = true;
      follow_company(*commit, names);
      if (auto shown = shown_to(viewer_, search.party_before(), *commit))
        scenes.push_back({*std::move(shown), teammates_, disbander_in(*commit),
                          match.keeps(*commit) && is_wanted(*commit)});
    }
  }

  Acquaintances people;
  /// At the start of the window.
  std::vector<PlayerId> first_teammates;
  std::vector<Scene> scenes;
  bool has_commits = false;
  std::optional<DamageError> damage;

 private:
  void trace_company(CommitCache& commits, const Progress& progress) {
    if (filter_.until && *filter_.until < extent_of(log_).first_at) return;
    Tracer tracer{commits, {{viewer_}, {}, viewer_, filter_.since, filter_.until}, progress};
    try {
      tracer.begin();
      tracer.follow();
    } catch (const DamageError& error) {
      damage = error;
    }
    std::ranges::copy_if(
        tracer.found(), std::back_inserter(arrivals_),
        [](const Tracer::Found& found) { return found.span.condition == Condition::member; });
  }

  void follow_company(const Commit& commit, Names& names) {
    const auto meet = [&](const PlayerId& player) {
      people.meet(player, names.of(player, commit.position));
    };
    meet(viewer_);
    for (const Event& event : commit.events) {
      if (const auto* invited = event.as<Invited>(); invited != nullptr && invited->to == viewer_)
        meet(invited->from);
      std::erase_if(teammates_, [&](const PlayerId& teammate) {
        const bool parts = removes(event, teammate) || removes(event, viewer_);
        if (parts) meet(teammate);
        return parts;
      });
    }
    for (; !arrivals_.empty() && arrivals_.front().position <= commit.position;
         arrivals_.pop_front()) {
      const PlayerId& player = arrivals_.front().player;
      meet(player);
      if (player != viewer_) teammates_.push_back(player);
    }
  }

  bool is_wanted(const Commit& commit) const {
    return meets_conditions(commit, filter_) && (!filter_.party || names(commit, *filter_.party)) &&
           commit.position > filter_.after.value_or(Position{}) &&
           commit.position <= filter_.through.value_or(commit.position);
  }

  Log& log_;
  Filter filter_;
  PlayerId viewer_;
  /// Who comes to share a party with the viewer, in order.
  std::deque<Tracer::Found> arrivals_;
  std::vector<PlayerId> teammates_;
};

/// Keeps the weightiest. Among equals, these are the ones in the middle of the window, or the
/// latest if there is no window. Returns how many it has dropped.
std::int64_t shorten(std::vector<Passage>& story, const Filter& filter) {
  if (story.size() <= most_letter_lines) return 0;
  const auto worth = [&](const Passage* passage) {
    return std::tuple{passage->weight, -distance_from_middle(passage->at, filter), passage};
  };
  std::vector<Passage*> ranked;
  ranked.reserve(story.size());
  for (Passage& passage : story) ranked.push_back(&passage);
  std::ranges::sort(ranked, std::greater{}, worth);
  auto end = ranked.begin() + std::ptrdiff_t{most_letter_lines};
  // Some of the comings and goings would mislead more than none.
  if (const Weight cut = (*end)->weight; cut < Weight::setback && cut < ranked.front()->weight)
    end = std::ranges::find(ranked, cut, &Passage::weight);
  for (Passage* dropped : std::span{end, ranked.end()}) dropped->text.clear();
  return static_cast<std::int64_t>(
      std::erase_if(story, [](const Passage& passage) { return passage.text.empty(); }));
}

/// `Sunday 1 March 2026`
std::string date_in_words(Time time, const TimeZone& zone) {
  return fmt::format("{} {}", zone.format(time, "%A"), trimmed(zone.format(time, "%e %B %Y")));
}

std::string moment_in_words(Time time, const TimeZone& zone) {
  return fmt::format("{} on {}", zone.format(time, "%R"), date_in_words(time, zone));
}

/// With a space before it, unless it is empty.
std::string window_in_words(const Filter& filter, const TimeZone& zone) {
  const auto& since = filter.since;
  const auto& until = filter.until;
  if (!until) return since ? " since " + moment_in_words(*since, zone) : "";
  if (!since) return " up to " + moment_in_words(*until, zone);
  const bool is_one_day = zone.format(*since, "%F") == zone.format(*until, "%F");
  return fmt::format(" between {} and {}",
                     is_one_day ? zone.format(*since, "%R") : moment_in_words(*since, zone),
                     moment_in_words(*until, zone));
}

std::string introduction(Log& log, const Filter& filter, const TimeZone& zone, bool has_story) {
  const bool is_narrowed =
      filter.refused || filter.party || filter.after || filter.through || asks_for_content(filter);
  const std::string window = window_in_words(filter, zone);
  std::string text = has_story
                         ? fmt::format("Here is {}what our records show about your parties{}.",
                                       is_narrowed ? "a part of " : "", window)
                         : fmt::format("We found nothing {}to report about your parties{}.",
                                       is_narrowed ? "of that kind " : "", window);
  if (const Extent extent = extent_of(log);
      extent.first > Position{1} && filter.since < extent.first_at)
    text += fmt::format(" Our records go back only to {}.", moment_in_words(extent.first_at, zone));
  if (has_story || !window.empty()) text += fmt::format(" Times are in {}.", zone.name());
  return text;
}

std::vector<Letter::Day> days_of(const std::vector<Passage>& story, const TimeZone& zone) {
  std::vector<Letter::Day> days;
  for (const Passage& passage : story) {
    if (std::string date = date_in_words(passage.at, zone);
        days.empty() || days.back().date != date)
      days.push_back({std::move(date)});
    days.back().lines.push_back({zone.format(passage.at, "%R"), printable(passage.text)});
  }
  return days;
}

}  // namespace

Letter letter_of(Log& log, const Filter& filter, const TimeZone& zone, const Progress& progress) {
  if (!filter.player)
    throw InputError("a report to share needs the player to whom it will be sent");
  Recollection seen{log, filter, *filter.player};
  try {
    seen.read(progress);
  } catch (const DamageError& damage) {
    seen.damage = damage;
  }
  std::vector<Passage> story = story_of(seen.scenes, seen.people, zone);
  const std::int64_t left_out = shorten(story, filter);

  Letter letter{.days = days_of(story, zone), .damage = seen.damage};
  const std::string name = seen.people.name_of(*filter.player);
  letter.opening = {name.empty() ? "Hello," : printable(fmt::format("Hello {},", name)),
                    introduction(log, filter, zone, !story.empty())};
  if (!seen.first_teammates.empty()) {
    letter.opening.push_back(printable(fmt::format("At the start, you were in a party with {}.",
                                                   seen.people.called(seen.first_teammates))));
  }
  if (left_out > 0) {
    letter.closing.push_back(
        fmt::format("To keep this short, we have left out {}.", counted(left_out, "other event")));
    letter.omitted = fmt::format("Left out, to keep the letter short: {}. Narrow it by time.",
                                 counted(left_out, "event"));
  }
  if (seen.damage) {
    letter.closing.emplace_back("We could not read all of our records, so there may be more.");
  } else if (story.empty()) {
    letter.omitted = seen.has_commits ? "The game showed them nothing that a letter tells of."
                                      : explain_empty_history(log, filter, zone);
  }
  letter.closing.insert(letter.closing.end(), {"If this is not what you saw, please reply with the "
                                               "day and the time, and we will look again.",
                                               "Player support"});
  return letter;
}

std::string to_text(const Letter& letter) {
  std::vector<std::string> paragraphs = letter.opening;
  for (const auto& [date, lines] : letter.days) {
    std::string& day = paragraphs.emplace_back(date);
    for (const auto& [time, text] : lines) day += fmt::format("\n{}  {}", time, text);
  }
  paragraphs.insert(paragraphs.end(), letter.closing.begin(), letter.closing.end());
  return fmt::format("{}\n", fmt::join(paragraphs, "\n\n"));
}

}  // namespace partylog
