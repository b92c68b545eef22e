#include <map>

#include "replay/why/context.hpp"

namespace partylog {
namespace {

/// The commits since `entry` was queued in which one of its players went offline or came back.
std::map<Position, const Commit*> changes_of_presence(const ExplanationContext& context,
                                                      const Entry& entry) {
  std::map<Position, const Commit*> changes;
  Position queued{};
  const auto note_until_queued = [&](const Commit& commit) {
    if (has_event<is_any<Queued>>(commit) && names(commit, entry.id)) queued = commit.position;
    if (commit.position > queued) changes[commit.position] = &commit;
    return commit.position <= queued;
  };
  const Mention own = entry.party ? Mention{*entry.party} : Mention{entry.tickets.front().player};
  for (const Mention& mention : {own, Mention{HostChange{}}}) {
    context.cache.of(mention).last_of_kind(
        has_event<is_any<Queued, WentOffline, Returned, Resumed>>, context.commit.position,
        note_until_queued, entry.queued_at);
  }
  return changes;
}

/// Follows who in an entry is offline.
class Absences {
 public:
  explicit Absences(const Entry& entry) : entry_(entry), now_(entry.queued_at) {}

  struct Longest {
    Duration length{-1};
    PlayerId player{};
    /// The commit that made them offline; null if nobody was.
    const Commit* start = nullptr;
  };

  void follow(const Commit& commit) {
    move_to(commit.at);
    for (const Event& event : commit.events) {
      if (const auto* went = event.as<WentOffline>()) offline_.emplace(went->player, &commit);
      if (const auto* back = event.as<Returned>()) offline_.erase(back->player);
      if (const auto* resumed = event.as<Resumed>(); resumed == nullptr || !resumed->offline)
        continue;
      for (const TicketHolder& holder : entry_.tickets) offline_.emplace(holder.player, &commit);
    }
  }

  void move_to(Time time) {
    if (!offline_.empty()) total_ += time - now_;
    now_ = time;
    for (const auto& [player, start] : offline_) {
      if (time - start->at > longest_.length) longest_ = {time - start->at, player, start};
    }
  }

  /// For how long anybody was offline.
  Duration total() const { return total_; }
  bool is_anybody_offline() const { return !offline_.empty(); }
  const Longest& longest() const { return longest_; }

 private:
  const Entry& entry_;
  Time now_;
  std::map<PlayerId, const Commit*> offline_;
  Duration total_{};
  Longest longest_;
};

/// The matcher's notes on `entry`, oldest first.
std::vector<const Commit*> notes_about(const ExplanationContext& context, const Entry& entry) {
  std::vector<const Commit*> notes;
  const auto keep_until_queued = [&](const Commit& commit) {
    if (!names(commit.events, entry.id)) return false;
    if (has_event<is_any<Queued>>(commit)) return true;
    notes.insert(notes.begin(), &commit);
    return false;
  };
  context.cache.of(context.player)
      .last_of_kind(has_event<is_any<Queued, EntryWaited>>, context.commit.position,
                    keep_until_queued, entry.queued_at);
  return notes;
}

/// Each obstacle counts until the next, and the first from when the entry was queued. It is told
/// with its last figures.
std::string cite_obstacles(const ExplanationContext& context, const Entry& entry) {
  const std::vector<const Commit*> notes =
      entry.queue().empty() ? std::vector<const Commit*>{} : notes_about(context, entry);
  if (notes.empty()) return {};
  // Any detail would tell of ratings, or that somebody has blocked them.
  if (context.say.is_for_player())
    return "; no suitable match could be made of the players who were waiting";
  struct Stretch {
    Duration length{};
    const Commit* last = nullptr;
  };
  std::map<Obstacle, Stretch> stretches;
  Time from = entry.queued_at;
  for (std::size_t index = 0; index < notes.size(); ++index) {
    const Time until = index + 1 < notes.size() ? notes[index + 1]->at : context.commit.at;
    Stretch& stretch = stretches[notes[index]->events.front().as<EntryWaited>()->cause];
    stretch = {stretch.length + (until - std::exchange(from, until)), notes[index]};
  }
  std::string text;
  for (const auto& [obstacle, stretch] : stretches) {
    text += fmt::format("; for {}, {} (#{})", roughly(stretch.length),
                        obstacle_in(*stretch.last->events.front().as<EntryWaited>()),
                        stretch.last->position);
  }
  return text;
}

std::string cite_absences(const ExplanationContext& context, const Entry& entry) {
  if (context.rules.match_offline) return {};
  Absences absences{entry};
  for (const auto& change : changes_of_presence(context, entry)) absences.follow(*change.second);
  absences.move_to(context.commit.at);
  if (absences.total() == Duration{} && !absences.is_anybody_offline()) return {};
  const auto& [length, player, start] = absences.longest();
  return context.say.format(
      "; for {} of that it could not be matched (match_offline), as {} was offline for {} from {} "
      "(#{})",
      roughly(absences.total()), player, roughly(length), context.say.time(start->at),
      start->position);
}

}  // namespace

std::string cite_holds(const ExplanationContext& context, const Entry& entry) {
  return cite_obstacles(context, entry) + cite_absences(context, entry);
}

}  // namespace partylog
