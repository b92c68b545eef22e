#include "replay/history/roster.hpp"

#include "log/describe/events.hpp"
#include "projections/snapshot/rebuild.hpp"
#include "replay/history/mentions.hpp"

namespace partylog {
namespace {

/// The last restart before `position` that took everyone offline, from `since` on.
std::optional<Commit> last_disconnection_of_all(Log& log, Index& index, Position position,
                                                Time since) {
  const auto disconnects = [](const Commit& commit) {
    return std::ranges::any_of(commit.events, [](const Event& event) {
      return is_any<Resumed>(event) && event.as<Resumed>()->offline;
    });
  };
  Mentions host{log, index, HostChange{}, base_of(log).head.position};
  const Commit* found = host.last_of_kind(has_event<is_any<Resumed>>, position, disconnects, since);
  return found != nullptr ? std::optional{*found} : std::nullopt;
}

/// Reads a player's commits backwards from `position`, until one tells or is over a day older.
class StatusLookup {
 public:
  StatusLookup(Log& log, Index& index, const PlayerId& player, Position position)
      : log_(log),
        index_(index),
        player_(player),
        position_(position),
        base_(base_of(log).head.position),
        since_(time_near(log, position) - std::chrono::days{1}),
        own_(log, index, player, base_) {}

  bool is_offline() {
    // Only a player who is online can ask for these, which is usually much nearer than `Connected`.
    const Commit* last = last_with([&](const Commit& commit, const Event& event) {
      return is_any<Connected, WentOffline, Gone>(event)
                 ? names(event, player_)
                 : is_any<JoinRequested, Invited, Queued, ReadinessChanged>(event) &&
                       commit.request.actor == player_;
    });
    const auto restart =
        last_disconnection_of_all(log_, index_, position_, last != nullptr ? last->at : since_);
    return (restart && (last == nullptr || last->position < restart->position)) ||
           status_after(last).is_offline;
  }

  bool is_queued() {
    // Nobody stays queued through a change of party.
    return status_after(last_with([&](const Commit& /*commit*/, const Event& event) {
             const PlayerId* arrival = arrival_by(event);
             return (is_any<Queued, QueueEnded, Matched, Gone>(event) && names(event, player_)) ||
                    removes(event, player_) || (arrival != nullptr && *arrival == player_);
           }))
        .is_queued;
  }

 private:
  const Commit* last_with(const std::function<bool(const Commit&, const Event&)>& tells) {
    return own_.last_before(position_, [&](const Commit& commit) {
      return commit.at < since_ ||
             std::ranges::any_of(
                 commit.events, [&](const Event& event) { return tells(commit, event); });
    });
  }

  /// As far as `commit` tells; if that is null, at the log's base.
  PlayerStatus status_after(const Commit* commit) const {
    PlayerStatus status;
    if (commit != nullptr) {
      for (const Event& event : commit->events) status.follow(event, player_);
    } else if (base_ > Position{}) {
      const Projection first = beginning_of(log_);
      const Player& then = first.state->player(player_);
      status = {then.absence != nullptr, then.is_queued()};
    }
    return status;
  }

  Log& log_;
  Index& index_;
  const PlayerId& player_;
  Position position_;
  Position base_;
  Time since_;
  Mentions own_;
};

}  // namespace

void PlayerStatus::follow(const Event& event, const PlayerId& player) {
  if (const auto* resumed = event.as<Resumed>()) is_offline = is_offline || resumed->offline;
  if (!names(event, player)) return;
  if (is_any<Connected, Returned, WentOffline, Gone>(event))
    is_offline = is_any<WentOffline, Gone>(event);
  if (is_any<Queued, QueueEnded, Matched>(event)) is_queued = is_any<Queued>(event);
}

PlayerStatus status_before(Log& log, Index& index, const PlayerId& player, Position position) {
  StatusLookup lookup{log, index, player, position};
  return {lookup.is_offline(), lookup.is_queued()};
}

Roster::Roster(Log& log, Index& index, PartyId party, Position position)
    : log_(log), index_(index), party_(party) {
  std::map<Position, const Commit*> life;
  Mentions mentions{log, index, party, base_of(log).head.position};
  const Commit* creation = mentions.last_before(position, [&](const Commit& commit) {
    life[commit.position] = &commit;
    return std::ranges::any_of(commit.events, [&](const Event& event) {
      return event.party == party && is_any<Created>(event);
    });
  });
  if (creation == nullptr) seat_those_of_the_base();
  const auto restart = last_disconnection_of_all(log, index, position,
                                                 creation != nullptr ? creation->at : Time::min());
  if (restart) life[restart->position] = &*restart;
  for (const auto& entry : life) follow(*entry.second);
}

void Roster::follow(const Commit& commit) {
  for (const Event& event : commit.events) {
    for (auto& [player, seat] : seats_) seat.status.follow(event, player);
    if (event.party != party_) continue;
    if (const auto removal = removal_by(event)) seats_.erase(*removal->player);
    if (const PlayerId* arrival = arrival_by(event)) {
      // Others can seat a player who is offline, as by approving their request.
      const bool is_offline = *arrival != commit.request.actor &&
                              StatusLookup{log_, index_, *arrival, commit.position}.is_offline();
      seats_[*arrival] = {commit.at, {.is_offline = is_offline}};
    }
    if (const auto* created = event.as<Created>()) leader_ = created->player;
    if (const auto* promoted = event.as<Promoted>()) leader_ = promoted->player;
  }
}

void Roster::seat_those_of_the_base() {
  const Projection base = beginning_of(log_);
  const Party* party = base.state->parties.find(party_);
  if (party == nullptr) return;
  leader_ = party->leader;
  for (const Member& member : party->members)
    seats_[member.id] = {member.joined_at,
                         {!member.online, base.state->player(member.id).is_queued()}};
}

}  // namespace partylog
