#include "engine/transient/heartbeats.hpp"

#include "log/describe/events.hpp"

namespace partylog {

void Heartbeats::restart(const State& state, Time now) {
  by_player_.clear();
  timers_.clear();
  for (auto& [player, vouched] : vouched_) vouched.due.reset();
  running_ = state.rules.heartbeat_timeout != never;
  if (!running_) return;
  state.parties.for_each([&](const Party& party) {
    for (const Member& member : party.members) beat(member.id, state, now);
  });
}

void Heartbeats::beat(const PlayerId& member, const State& state, Time now) {
  if (!running_) return;
  const Player& player = state.player(member);
  set(member, player.party == nullptr || player.is_playing() ? Deadline{}
                                                             : now + state.rules.heartbeat_timeout);
}

void Heartbeats::observe(const Commit& commit, const State& state) {
  if (running_ != (state.rules.heartbeat_timeout != never)) {
    restart(state, commit.at);
    return;
  }
  if (!running_) return;
  for (const Event& event : commit.events) {
    if (event.as<Resumed>() != nullptr) restart(state, commit.at);
    if (const PlayerId* player = arrival_by(event)) beat(*player, state, commit.at);
    if (const auto* matched = event.as<Matched>(); matched != nullptr && !matched->queue.empty()) {
      for (const Handoff& handoff : matched->handoffs) set(handoff.player, {});
    }
    if (const auto* ended = event.as<HandoffEnded>(); ended != nullptr && ends_a_seat(ended->cause))
      beat(ended->player, state, commit.at);
    if (const auto removal = removal_by(event)) set(*removal->player, {});
  }
}

void Heartbeats::vouch_for(const PlayerId& player) {
  if (const auto known = vouched_.find(player); known != vouched_.end()) {
    ++known->second.vouchers;
    return;
  }
  const auto timer = by_player_.find(player);
  const Deadline due = timer != by_player_.end() ? timer->second->due : Deadline{};
  set(player, {});
  vouched_[player] = {1, due};
}

void Heartbeats::stop_vouching(const PlayerId& player, Time last_beat, const Rules& rules) {
  const auto found = vouched_.find(player);
  if (found == vouched_.end()) return;
  Deadline& due = found->second.due;
  if (due) due = std::max(*due, last_beat + rules.heartbeat_timeout);
  if (--found->second.vouchers > 0) return;
  const Deadline last = due;
  vouched_.erase(found);
  set(player, last);
}

Deadline Heartbeats::due(std::string_view member, const Rules& rules, Time now) const {
  if (const auto found = by_player_.find(member); found != by_player_.end())
    return found->second->due;
  const auto found = vouched_.empty() ? vouched_.end() : vouched_.find(PlayerId{member});
  return found != vouched_.end() && found->second.due ? now + rules.heartbeat_timeout : Deadline{};
}

void Heartbeats::set(const PlayerId& player, Deadline due) {
  if (const auto found = vouched_.empty() ? vouched_.end() : vouched_.find(player);
      found != vouched_.end()) {
    found->second.due = due;
    return;
  }
  if (const auto found = by_player_.find(player); found != by_player_.end()) {
    const auto timer = found->second;
    by_player_.erase(found);
    timers_.erase(timer);
  }
  if (!due) return;
  const auto timer =
      timers_.insert(timers_.end(), {.due = *due, .kind = TimerKind::heartbeat, .player = player});
  by_player_.emplace(timer->player, timer);
}

}  // namespace partylog
