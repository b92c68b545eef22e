#include "replay/history/shown.hpp"

namespace partylog {
namespace {

template <class Kind, class... Kinds>
constexpr bool is_one_of = (std::is_same_v<Kind, Kinds> || ...);

class Viewer {
 public:
  Viewer(const PlayerId& viewer, std::optional<PartyId> party, const Event& event)
      : viewer_(viewer), event_(event), is_member_(party && party == event.party) {}

  template <class Kind>
  std::optional<json::object> operator()(const Kind& change) const {
    if constexpr (is_one_of<Kind, Connected, Disconnected, Gone, RefusalsCounted, Created, CodeUsed,
                            HandoffEnded, JoinRequested, MemberDataChanged>) {
      return whole_if(change.player == viewer_);
    } else if constexpr (is_one_of<Kind, WentOffline, Returned, Joined>) {
      return change.player == viewer_ ? whole_if(true) : only_who(name_of(event_), change.player);
    } else if constexpr (is_one_of<Kind, Promoted, Disbanded, Configured, DataChanged,
                                   SettingsChanged, ReadyCheckStarted, ReadyCheckEnded, Released,
                                   Banned, Unbanned, Suggested>) {
      return whole_if(is_member_);
    } else if constexpr (is_one_of<Kind, Invited, InviteRenewed>) {
      return whole_if(change.from == viewer_ || change.to == viewer_);
    } else {
      return std::nullopt;
    }
  }

  /// Whether an inviter hears of a decline depends on the rules of the time.
  std::optional<json::object> operator()(const InviteEnded& ended) const {
    return whole_if(ended.to == viewer_ ||
                    (ended.from == viewer_ && ended.cause != InviteEnd::declined));
  }

  // The other members see that somebody has left, but not why.
  std::optional<json::object> operator()(const Left& left) const {
    return left.player == viewer_ ? whole_if(true) : only_who("Left", left.player);
  }
  std::optional<json::object> operator()(const Kicked& kicked) const {
    const bool is_involved = kicked.player == viewer_ || kicked.by == viewer_;
    return is_involved ? whole_if(true) : only_who("Left", kicked.player);
  }

  std::optional<json::object> operator()(const ReadinessChanged& changed) const {
    if (changed.player == viewer_) return whole_if(true);
    return as_if(is_member_, ReadinessChanged{changed.player, changed.ready});
  }

  std::optional<json::object> operator()(const RequestEnded& ended) const {
    return as_if(ended.player == viewer_, RequestEnded{ended.player, {}, ended.cause});
  }

  /// Other players share a source.
  std::optional<json::object> operator()(const CodeMissed& missed) const {
    return as_if(missed.player == viewer_, CodeMissed{missed.player, missed.by_player});
  }

  std::optional<json::object> operator()(Queued queued) const {
    std::erase_if(queued.tickets, [&](const TicketHolder& held) { return held.player != viewer_; });
    return as_if(!queued.tickets.empty(), queued);
  }
  std::optional<json::object> operator()(Matched matched) const {
    std::erase_if(matched.handoffs, [&](const Handoff& held) { return held.player != viewer_; });
    return as_if(!matched.handoffs.empty(), matched);
  }
  std::optional<json::object> operator()(const QueueEnded& ended) const {
    return whole_if(std::ranges::count(ended.players, viewer_) > 0);
  }

 private:
  std::optional<json::object> whole_if(bool is_shown) const {
    return as_if(is_shown, event_.change);
  }

  std::optional<json::object> as_if(bool is_shown, Change change) const {
    if (!is_shown) return std::nullopt;
    return event_json({std::move(change), event_.party});
  }

  std::optional<json::object> only_who(std::string_view type, const PlayerId& player) const {
    if (!is_member_) return std::nullopt;
    return json::object{{"type", type}, {"player", player.str()}, {"party", as_json(event_.party)}};
  }

  const PlayerId& viewer_;
  const Event& event_;
  bool is_member_;
};

}  // namespace

std::optional<json::object> shown_to(const PlayerId& viewer, std::optional<PartyId> party,
                                     const Event& event) {
  return std::visit(Viewer{viewer, party, event}, event.change);
}

Refusal as_shown(Refusal refusal) {
  using enum Reason;
  Reason& reason = refusal.reason;
  if (reason == vetoed || reason == not_friends || reason == attitude) reason = not_allowed;
  if (reason == party_private) reason = party_not_found;
  return refusal;
}

}  // namespace partylog
