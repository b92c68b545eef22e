#include "server/sessions/session_registry.hpp"

#include "engine/push/pushes.hpp"

namespace partylog::server {
namespace {

/// What brings a new device up to date is no news to the player's other ones.
bool is_for(const SessionRegistry::Seat& seat, const Push& push, const Request& request) {
  const auto* connect = std::get_if<Connect>(&request.command);
  return connect == nullptr || request.actor != push.to || connect->session == seat.session;
}

}  // namespace

void SessionRegistry::for_each_seat(const PlayerId& player, const auto& visit) const {
  for (auto [seat, end] = seats_.equal_range(player); seat != end; ++seat) visit(seat->second);
}

void SessionRegistry::remove(const PlayerId& player, std::string_view session) {
  const auto [first, end] = seats_.equal_range(player);
  const auto seat =
      std::find_if(first, end, [&](const auto& taken) { return taken.second.session == session; });
  if (seat != end) seats_.erase(seat);
}

std::vector<PendingPush> SessionRegistry::pushes_for(const CommitContext& context) {
  const Commit& commit = context.commit;
  // Only a writer's first commit names its release.
  const bool has_new_owner = !commit.release.empty();
  std::vector<PendingPush> pushes_due;
  if (seats_.empty()) return pushes_due;
  const auto post = [&](const Seat& seat, std::vector<Notice> notices) {
    for (Notice& notice : notices) pushes_due.push_back({seat.sink, std::move(notice)});
  };

  follow_sessions(commit, pushes_due);
  if (has_new_owner) {
    for (const auto& [player, seat] : seats_) {
      if (const PartyRecord* party = context.state.player(player).party)
        post(seat, seat.dialect->resync(*party, context));
    }
  }
  std::vector<Push> pushes;
  add_pushes(commit, context.state, copier_, pushes);
  for (const Push& push : pushes) {
    for_each_seat(push.to, [&](const Seat& seat) {
      if (is_for(seat, push, commit.request)) post(seat, seat.dialect->tell(push, context));
    });
  }
  return pushes_due;
}

void SessionRegistry::follow_sessions(const Commit& commit,
                                      std::vector<PendingPush>& pushes_due) const {
  const auto tell = [&](const auto* change, const Notice& notice) {
    if (change == nullptr) return;
    for_each_seat(change->player, [&](const Seat& seat) {
      if (seat.session == change->session) pushes_due.push_back({seat.sink, notice});
    });
  };
  for (const Event& event : commit.events) {
    tell(event.as<Connected>(), notice::Opened{});
    tell(event.as<Disconnected>(), notice::Ended{});
    if (event.as<Resumed>() == nullptr) continue;
    for (const auto& [player, seat] : seats_) pushes_due.push_back({seat.sink, notice::Ended{}});
  }
}

}  // namespace partylog::server
