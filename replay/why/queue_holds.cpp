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

}  // namespace

std::string cite_holds(const ExplanationContext& context, const Entry& entry) {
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

}  // namespace partylog
