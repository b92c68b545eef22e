#pragma once

#include <algorithm>

#include <partylog/client/types.hpp>

namespace partylog::client {

/// What the server has told one player.
class PlayerState {
 public:
  bool is_known = false;
  std::optional<Ticket> ticket;
  std::optional<MatchView> match;
  /// By id.
  std::vector<PendingInvite> invites;

  const std::optional<Party>& party() const { return std::get_if<push::Sync>(&sync_)->party; }
  /// The last one, with the party as it is now. Showing it to a listener therefore copies nothing.
  const Push& sync() const { return sync_; }

  /// False unless the change builds on the party that is here.
  bool apply(Change&& change) {
    std::optional<Party>& old = own_party();
    Party& next = change.party;
    if (!old || old->id != next.id || old->version != change.since) return false;
    std::vector<Member> members = std::move(old->members);
    std::erase_if(members, [&](const Member& member) { return has(change.left, member.id); });
    for (Member& member : next.members) {
      const auto place = std::ranges::find(members, member.id, &Member::id);
      if (place == members.end()) {
        members.push_back(std::move(member));
        continue;
      }
      patch(member.data, place->data);
      patch(member.host_data, place->host_data);
      *place = std::move(member);
    }
    next.members = std::move(members);
    if (change.offline) {
      for (Member& member : next.members) member.online = !has(*change.offline, member.id);
    }
    patch(next.data, old->data);
    patch(next.host_data, old->host_data);
    patch(next.tags, old->tags);
    sync_ = push::Sync{.party = std::move(next)};
    return true;
  }

  void apply(push::Sync&& sync) {
    if (sync.reset) {
      invites.clear();
      ticket.reset();
      match.reset();
    }
    is_known = true;
    sync_ = std::move(sync);
  }

  // Each of these returns whether the push is of a kind that changes the state.

  bool note(const push::Presence& presence) {
    if (!party() || party()->id != presence.party) return true;
    std::vector<std::string_view> online(presence.online.begin(), presence.online.end());
    std::ranges::sort(online);
    for (Member& member : own_party()->members)
      member.online = std::ranges::binary_search(online, member.id);
    return true;
  }
  bool note(const push::Invited& invited) { return set_invite(invited.invite.id, invited.invite); }
  bool note(const push::InviteSync& sync) { return set_invite(sync.id, sync.invite); }
  bool note(const push::InviteEnded& ended) { return set_invite(ended.invite.id, {}); }
  bool note(const push::TicketSync& sync) {
    ticket = sync.ticket;
    return true;
  }
  bool note(const push::MatchSync& sync) {
    match = sync.match;
    return true;
  }
  bool note(const push::MatchConfirmed& confirmed) {
    if (match) match->confirmed = confirmed.confirmed;
    return true;
  }
  bool note(const auto& /*other*/) { return false; }

 private:
  using TextMap = std::map<std::string, std::string>;

  static bool has(const std::vector<std::string>& ids, const std::string& id) {
    return std::ranges::find(ids, id) != ids.end();
  }

  /// Makes `changes` the whole map, at the cost of `old`.
  static void patch(TextMap& changes, TextMap& old) {
    changes.merge(old);
    std::erase_if(changes, [](const auto& item) { return item.second.empty(); });
  }

  std::optional<Party>& own_party() { return std::get_if<push::Sync>(&sync_)->party; }

  bool set_invite(InviteId id, const std::optional<PendingInvite>& invite) {
    std::erase_if(invites, [&](const PendingInvite& each) { return each.id == id; });
    if (invite)
      invites.insert(std::ranges::lower_bound(invites, id, {}, &PendingInvite::id), *invite);
    return true;
  }

  Push sync_{push::Sync{}};
};

}  // namespace partylog::client
