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

}  // namespace

std::string cite_holds(const ExplanationContext& context, const Entry& entry) {
  if (context.rules.match_offline) return {};
  // Those who are offline, each with the commit that made them so.
  std::map<PlayerId, const Commit*> offline;
  Duration held{};
  Time last = entry.queued_at;
  std::tuple<Duration, PlayerId, const Commit*> longest{Duration{-1}, {}, nullptr};
  const auto come_back = [&](const PlayerId& player, Time at) {
    const auto away = offline.extract(player);
    if (away && at - away.mapped()->at > std::get<Duration>(longest))
      longest = {at - away.mapped()->at, player, away.mapped()};
  };
  for (const auto& [position, commit] : changes_of_presence(context, entry)) {
    held += offline.empty() ? Duration{} : commit->at - last;
    last = commit->at;
    for (const Event& event : commit->events) {
      if (const auto* went = event.as<WentOffline>()) offline.emplace(went->player, commit);
      if (const auto* back = event.as<Returned>()) come_back(back->player, commit->at);
      if (const auto* resumed = event.as<Resumed>(); resumed == nullptr || !resumed->offline)
        continue;
      for (const TicketHolder& holder : entry.tickets) offline.emplace(holder.player, commit);
    }
  }
  const bool is_held_now = !offline.empty();
  held += is_held_now ? context.commit.at - last : Duration{};
  for (const TicketHolder& holder : entry.tickets) come_back(holder.player, context.commit.at);
  const auto& [length, player, since] = longest;
  if ((held == Duration{} && !is_held_now) || since == nullptr) return {};
  return context.say.format(
      "; for {} of that it could not be matched (match_offline), as {} was offline for {} from {} "
      "(#{})",
      roughly(held), player, roughly(length), context.say.time(since->at), since->position);
}

}  // namespace partylog
