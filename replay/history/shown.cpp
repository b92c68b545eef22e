#include "replay/history/shown.hpp"

#include <fmt/ranges.h>

#include "replay/history/search.hpp"

namespace partylog {
namespace {

bool is_sent_home(const Event& event) {
  const auto* left = event.as<Left>();
  return left != nullptr && left->cause == Departure::party_closed;
}

class Viewer {
 public:
  Viewer(const PlayerId& viewer, std::optional<PartyId> party, const Event& event)
      : viewer_(viewer), event_(event), is_member_(party && party == event.party) {}

  template <class Kind>
  std::optional<ShownEvent> operator()(const Kind& change) const {
    if constexpr (is_one_of<Kind, Connected, Disconnected, Gone, Created, CodeUsed, HandoffEnded,
                            JoinRequested, MemberDataChanged, GraceChanged, MatchConfirmed,
                            MatchEntered, MatchLeft, Suspended, Unsuspended>) {
      return whole_if(change.player == viewer_);
    } else if constexpr (is_one_of<Kind, WentOffline, Returned, Joined>) {
      return change.player == viewer_ ? whole_if(true) : only_who(Kind{change.player});
    } else if constexpr (is_one_of<Kind, Promoted, Disbanded, Configured, DataChanged,
                                   SettingsChanged, ReadyCheckStarted, ReadyCheckEnded, Released,
                                   Banned, Unbanned, Suggested>) {
      return whole_if(is_member_);
    } else if constexpr (is_one_of<Kind, QueueEnded, EntryHeld, EntryReturned>) {
      return whole_if(std::ranges::count(change.players, viewer_) > 0);
    } else if constexpr (is_one_of<Kind, Invited, InviteRenewed>) {
      return whole_if(change.from == viewer_ || change.to == viewer_);
    } else {
      return std::nullopt;
    }
  }

  std::optional<ShownEvent> operator()(const Resumed& /*resumed*/) const {
    return as_if(true, Resumed{});
  }

  std::optional<ShownEvent> operator()(const RefusalsCounted& counted) const {
    std::map<Reason, RefusalCount> merged;
    for (const RefusalCount& count : counted.counts) {
      RefusalCount& sum = merged[as_shown(count.reason)];
      sum = {as_shown(count.reason), sum.count + count.count,
             sum.first_at ? std::min(sum.first_at, count.first_at) : count.first_at,
             std::max(sum.last_at, count.last_at)};
    }
    RefusalsCounted shown{counted.player, counted.since};
    for (const auto& by_reason : merged) shown.counts.push_back(by_reason.second);
    return as_if(counted.player == viewer_, std::move(shown));
  }

  /// Whether an inviter hears of a decline depends on the rules of the time.
  std::optional<ShownEvent> operator()(const InviteEnded& ended) const {
    return whole_if(ended.to == viewer_ ||
                    (ended.from == viewer_ && ended.cause != InviteEnd::declined));
  }

  // The other members see that somebody has left, but not why. When a party closes or merges, they
  // see that, and nobody leave.
  std::optional<ShownEvent> operator()(const Left& left) const {
    if (left.player == viewer_) return whole_if(true);
    if (is_sent_home(event_) || left.cause == Departure::merged) return std::nullopt;
    return only_who(Left{left.player});
  }
  std::optional<ShownEvent> operator()(const Kicked& kicked) const {
    const bool is_involved = kicked.player == viewer_ || kicked.by == viewer_;
    return is_involved ? whole_if(true) : only_who(Left{kicked.player});
  }

  std::optional<ShownEvent> operator()(const ReadinessChanged& changed) const {
    if (changed.player == viewer_) return whole_if(true);
    return as_if(is_member_, ReadinessChanged{changed.player, changed.ready});
  }

  std::optional<ShownEvent> operator()(const RequestEnded& ended) const {
    return as_if(ended.player == viewer_, RequestEnded{ended.player, {}, ended.cause});
  }

  /// Other players share a source.
  std::optional<ShownEvent> operator()(const CodeMissed& missed) const {
    return as_if(missed.player == viewer_, CodeMissed{missed.player, missed.by_player});
  }

  std::optional<ShownEvent> operator()(Queued queued) const {
    std::erase_if(queued.tickets, [&](const TicketHolder& held) { return held.player != viewer_; });
    return as_if(!queued.tickets.empty(), queued);
  }
  std::optional<ShownEvent> operator()(Matched matched) const {
    std::erase_if(matched.handoffs, [&](const Handoff& held) { return held.player != viewer_; });
    return as_if(!matched.handoffs.empty(), matched);
  }

 private:
  std::optional<ShownEvent> whole_if(bool is_shown) const { return as_if(is_shown, event_.change); }

  std::optional<ShownEvent> as_if(bool is_shown, Change change) const {
    if (!is_shown) return std::nullopt;
    return ShownEvent{{std::move(change), event_.party}};
  }

  std::optional<ShownEvent> only_who(Change change) const {
    if (!is_member_) return std::nullopt;
    return ShownEvent{{std::move(change), event_.party}, true};
  }

  const PlayerId& viewer_;
  const Event& event_;
  bool is_member_;
};

json::object event_json(const ShownEvent& shown) {
  json::object object = event_json(shown.event);
  if (shown.is_only_who) object.erase("cause");
  return object;
}

std::string clause(const ShownEvent& shown, const Narrator& say) {
  if (const auto* went = shown.is_only_who ? shown.event.as<WentOffline>() : nullptr)
    return say.format("{} went offline", went->player);
  if (const auto* back = shown.is_only_who ? shown.event.as<Returned>() : nullptr)
    return say.format("{} was back online", back->player);
  return say.clause(shown.event);
}

}  // namespace

std::optional<ShownEvent> shown_to(const PlayerId& viewer, std::optional<PartyId> party,
                                   const Event& event) {
  return std::visit(Viewer{viewer, party, event}, event.change);
}

std::optional<ShownCommit> shown_to(const PlayerId& viewer, std::optional<PartyId> party,
                                    const Commit& commit) {
  ShownCommit shown{commit.at};
  if (commit.request.actor == viewer) {
    shown.request = commit.request;
    shown.request->origin.clear();
    shown.refusal = commit.refusal;
    if (shown.refusal) shown.refusal->reason = as_shown(shown.refusal->reason);
  }
  for (const Event& event : commit.events) {
    if (auto seen = shown_to(viewer, party, event)) shown.events.push_back(*std::move(seen));
    // Whom a party sends home sees it close.
    if (!is_sent_home(event)) party = party_after(event, viewer, party);
  }
  if (!shown.request && shown.events.empty()) return std::nullopt;
  return shown;
}

PlayerId disbander_in(const Commit& commit) {
  const bool has_disbanded =
      !commit.refusal && std::holds_alternative<Disband>(commit.request.command);
  return has_disbanded ? commit.request.actor : PlayerId{};
}

Reason as_shown(Reason reason) {
  using enum Reason;
  if (reason == vetoed || reason == not_friends || reason == attitude) return not_allowed;
  return reason == party_private ? party_not_found : reason;
}

json::object shown_json(const ShownCommit& commit) {
  json::object line{{"at", to_string(commit.at)}};
  if (commit.request) {
    line["command"].emplace_object() = request_json(*commit.request);
    add_outcome(line, commit.refusal);
  }
  json::array& events = line["events"].emplace_array();
  for (const ShownEvent& event : commit.events) events.emplace_back(event_json(event));
  return line;
}

std::string to_sentence(const ShownCommit& commit, const Narrator& say) {
  std::vector<std::string> clauses;
  if (commit.request && commit.refusal) {
    clauses.push_back(fmt::format("{}: {}", say.tried(*commit.request), commit.refusal->reason));
  } else if (commit.request && commit.events.empty()) {
    clauses.push_back(
        say.format("{} asked to {}", commit.request->actor, attempt(*commit.request)));
  }
  for (const ShownEvent& event : commit.events) clauses.push_back(clause(event, say));
  return printable(fmt::to_string(fmt::join(clauses, "; ")));
}

}  // namespace partylog
