#include "server/api/sessions/session_registry.hpp"

#include "engine/push/pushes.hpp"
#include "server/integers.hpp"

namespace partylog::server {
namespace {

/// Gives the members of a party one `SharedPush`. Their pushes come one after another.
class Sharing {
 public:
  Notice notice_for(const Push& push, bool is_opening) {
    const auto* sync = push.as<push::Sync>();
    const auto* presence = push.as<push::Presence>();
    if (presence == nullptr && (sync == nullptr || !sync->party || sync->reset))
      return notice::Pushed{push, is_opening};
    const std::pair content{push.content.index(),
                            presence != nullptr ? presence->party : sync->party->id};
    if (std::exchange(content_, content) != content) last_ = std::make_shared<SharedPush>(push);
    return notice::PartyState{last_};
  }

 private:
  std::pair<std::size_t, PartyId> content_;
  std::shared_ptr<SharedPush> last_;
};

}  // namespace

void SessionRegistry::add(const PlayerId& player, Registration registration) {
  by_player_[player].push_back(registration);
}

void SessionRegistry::remove(const PlayerId& player, SinkId sink) {
  const auto found = by_player_.find(player);
  if (found == by_player_.end()) return;
  Registrations& own = found->second;
  own.erase(std::ranges::remove(own, sink, &Registration::sink).begin(), own.end());
  if (own.empty()) by_player_.erase(found);
}

void SessionRegistry::remove_edge(SinkId link) {
  std::erase_if(edges_, [&](const auto& edge) { return edge.second == link; });
}

void SessionRegistry::add_notices(const CommitContext& context,
                                  std::vector<AddressedNotice>& notices) {
  if (by_player_.empty()) return;
  const Commit& commit = context.commit;
  add_session_changes(context, notices);
  // Only a writer's first commit names its release.
  if (!commit.release.empty()) add_resyncs(context, notices);

  add_pushes(commit, context.state, pushes_);
  const auto* connect = std::get_if<Connect>(&commit.request.command);
  const std::optional<SinkId> opened =
      connect != nullptr ? sink_of(connect->session) : std::nullopt;
  Sharing sharing;
  for (const Push& push : pushes_) {
    for (const auto [sink, protocol] : sessions_of(push.to)) {
      const bool is_opening = sink == opened;
      // The pushes that bring a new device up to date do not go to the player's other devices.
      if (connect != nullptr && commit.request.actor == push.to && !is_opening) continue;
      if (protocol->notices_for == nullptr) {
        notices.emplace_back(sink, sharing.notice_for(push, is_opening));
        continue;
      }
      for (Notice& notice : protocol->notices_for(push, context)) {
        if (auto* message = std::get_if<notice::Message>(&notice)) message->is_opening = is_opening;
        notices.emplace_back(sink, std::move(notice));
      }
    }
  }
  pushes_.clear();
}

void SessionRegistry::end_those_not_in(const State& state) const {
  for (const auto& [player, own] : by_player_) {
    for (const Registration& each : own) {
      if (!state.player(player).sessions.has(session_name(node_, each.sink)))
        deliver({each.sink, notice::Ended{}});
    }
  }
}

void SessionRegistry::tell_edges(const Notice& notice) const {
  for (const auto& [node, link] : edges_) deliver({link, notice});
}

void SessionRegistry::relay(const Player& sender, const SharedBytes& message,
                            const State& state) const {
  std::map<SinkId, std::vector<PlayerId>> by_link;
  for (const Member& member : sender.party->members) {
    if (member.id == sender.id) continue;
    relay_here(member.id, message);
    if (edges_.empty()) continue;
    for (const std::string& session : state.player(member.id).sessions.all()) {
      for (auto [edge, end] = edges_.equal_range(node_of(session)); edge != end; ++edge) {
        std::vector<PlayerId>& to = by_link[edge->second];
        if (to.empty() || to.back() != member.id) to.push_back(member.id);
      }
    }
  }
  for (auto& [link, to] : by_link) deliver({link, notice::Relayed{std::move(to), message}});
}

void SessionRegistry::relay_here(const PlayerId& player, const SharedBytes& message) const {
  for (const auto [sink, protocol] : sessions_of(player)) {
    if (protocol->takes_party_messages) deliver({sink, notice::Droppable{{.shared = message}}});
  }
}

std::span<const SessionRegistry::Registration> SessionRegistry::sessions_of(
    const PlayerId& player) const {
  const auto found = by_player_.find(player);
  if (found == by_player_.end()) return {};
  return {found->second.data(), found->second.size()};
}

std::optional<SinkId> SessionRegistry::sink_of(std::string_view session) const {
  if (node_of(session) != node_) return std::nullopt;
  return SinkId{id_from(session.substr(node_.size() + 1))};
}

void SessionRegistry::add_session_changes(const CommitContext& context,
                                          std::vector<AddressedNotice>& notices) const {
  const auto add = [&](const auto* change, const Notice& notice) {
    if (change == nullptr) return;
    const std::optional<SinkId> meant = sink_of(change->session);
    for (const Registration& each : sessions_of(change->player)) {
      if (each.sink == meant) notices.emplace_back(each.sink, notice);
    }
  };
  const auto add_for_all = [&](const Notice& notice) {
    for (const auto& [player, own] : by_player_) {
      for (const Registration& each : own) notices.emplace_back(each.sink, notice);
    }
  };
  const notice::HeartbeatTimeout beats{context.state.rules.heartbeat_timeout};
  for (const Event& event : context.commit.events) {
    add(event.as<Connected>(), notice::Opened{});
    if (beats.timeout != never) add(event.as<Connected>(), beats);
    add(event.as<Disconnected>(), notice::Ended{});
    if (is_any<RulesChanged>(event)) add_for_all(beats);
    if (is_any<Resumed>(event)) add_for_all(notice::Ended{});
  }
}

void SessionRegistry::add_resyncs(const CommitContext& context,
                                  std::vector<AddressedNotice>& notices) const {
  for (const auto& [player, own] : by_player_) {
    const PartyRecord* party = context.state.player(player).party;
    for (const auto [sink, protocol] : own) {
      if (party == nullptr || protocol->resync == nullptr) continue;
      for (Notice& notice : protocol->resync(*party, context))
        notices.emplace_back(sink, std::move(notice));
    }
  }
}

}  // namespace partylog::server
