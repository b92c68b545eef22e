#include "engine/push/pushes.hpp"

#include <boost/container/flat_set.hpp>
#include <boost/container/small_vector.hpp>

#include "engine/push/describe.hpp"
#include "log/describe/events.hpp"
#include "log/platform/cache_hints.hpp"

namespace partylog {
namespace {

static_assert(std::ranges::all_of(enum_names<Departure>,
                                  [](std::string_view cause) {
                                    return std::ranges::count(enum_names<push::Cause>, cause) == 1;
                                  }),
              "each cause of Left must be a push::Cause");

class Notifier {
 public:
  Notifier(const Commit& commit, const State& state, std::vector<Push>& pushes, PartyCopies& copies)
      : commit_(commit), state_(state), pushes_(pushes), copies_(copies) {}

  void run() {
    for (const Event& event : commit_.events) {
      event_ = &event;
      party_ = event.party ? state_.parties.find(*event.party) : nullptr;
      if (party_ != nullptr && raises_version(event)) sync_members(*party_);
      std::visit([&](const auto& change) { notify_of(change); }, event.change);
    }
    // A change of rules can resize every party, and syncs no player twice. Clearing `synced_` keeps
    // it small.
    const bool is_only_sync = std::holds_alternative<SetRules>(commit_.request.command);
    for (const PartyId id : state_.changed_within_version) {
      if (is_only_sync) synced_.clear();
      if (const Party* party = state_.parties.find(id)) sync_members(*party);
    }
  }

 private:
  template <class Content>
  void send(const PlayerId& to, Content&& content) {
    pushes_.emplace_back(to, commit_.position, std::forward<Content>(content));
  }

  void sync_members(const Party& party) {
    if (std::exchange(last_synced_, &party) == &party) return;
    for (const Member& member : party.members) sync(member.id, &party);
  }

  /// Does nothing if the commit has sent `player` a `sync` already.
  void sync(const PlayerId& player, const Party* party, push::Sync content = {}) {
    if (!synced_.insert({cached_hash(player), player}).second) return;
    if (party != nullptr) content.party = copies_.of(*party);
    send(player, std::move(content));
  }

  void offer(const PendingInvite& invite) {
    push::Invited invited{state_.shown(invite), state_.player(invite.from).name.str()};
    if (invite.expires_at) invited.time_left = *invite.expires_at - commit_.at;
    send(invite.to, std::move(invited));
  }

  void sync_invite(const PlayerId& to, const PendingInvite& invite) {
    send(to, push::InviteSync{invite.id, state_.shown(invite)});
  }

  /// An invite that follows its inviter leads elsewhere once they have moved.
  void sync_invites_following(const Player& inviter) {
    for (const PendingInvite* invite : inviter.sent) {
      if (invite->party) continue;
      sync_invite(invite->from, *invite);
      sync_invite(invite->to, *invite);
    }
  }

  void sync_ticket(const PlayerId& player) {
    const Ticket* ticket = state_.player(player).ticket;
    send(player, push::TicketSync{ticket != nullptr ? std::optional{*ticket} : std::nullopt});
  }

  void hand_off(const Ticket& ticket) {
    send(ticket.player, push::Matched{ticket.id, ticket.match, ticket.token, ticket.data});
  }

  void sync_match(const PlayerId& player) {
    send(player, push::MatchSync{state_.match_as_seen_by(state_.player(player))});
  }

  /// Does nothing if the match has ended, or if the commit has told its players already.
  void sync_players_of(const std::string& id) {
    const LiveMatch* match = state_.matches.find(id);
    if (match == nullptr || std::exchange(has_synced_match_, true)) return;
    for (const Seat& seat : match->seats) sync_match(seat.player);
  }

  void push_presence() {
    if (party_ == nullptr) return;
    push::Presence presence{party_->id, party_->version, party_->presence_sequence};
    for (const Member& member : party_->members) {
      if (member.online) presence.online.push_back(member.id);
    }
    for (const PlayerId& player : presence.online) send(player, presence);
  }

  /// The other member whose command took `player` out of the party, if that is what it was for.
  std::optional<PlayerId> remover_of(const PlayerId& player) const {
    const Request& request = commit_.request;
    const auto is_own_departure = [&](const Event& event) {
      return event.party == event_->party && removes(event, request.actor);
    };
    const bool was_meant =
        event_->as<Kicked>() != nullptr || (!std::holds_alternative<Disconnect>(request.command) &&
                                            std::ranges::any_of(commit_.events, is_own_departure));
    return was_meant && request.actor != player ? std::optional{request.actor} : std::nullopt;
  }

  void tell_of(const Removal& removal) {
    const PlayerId& id = *removal.player;
    const Player& player = state_.player(id);
    if (player.party != nullptr) {
      sync(id, player.party);
      return;
    }
    const auto* const named = std::ranges::find(enum_names<push::Cause>, removal.cause);
    const auto cause = static_cast<push::Cause>(named - enum_names<push::Cause>.begin());
    sync(id, nullptr, {.cause = cause, .by = remover_of(id)});
    sync_invites_following(player);
  }

  template <class Kind>
  void notify_of(const Kind& change) {
    if constexpr (traits_for<Kind>.roster == RosterEffect::player_departs)
      tell_of(removal_in(change));
    if constexpr (traits_for<Kind>.roster == RosterEffect::player_arrives)
      sync_invites_following(state_.player(change.player));
    if constexpr (traits_for<Kind>.push == PushEffect::own_push) on(change);
  }

  // There is one handler for each event whose description says `own_push`.
  void on(const WentOffline& /*went*/) { push_presence(); }
  void on(const Returned& /*returned*/) { push_presence(); }
  void on(const Suggested& suggested) {
    send(party_->leader, push::Suggested{suggested.player, suggested.by});
  }

  void on(const Connected& connected) {
    const Player& player = state_.player(connected.player);
    sync(player.id, player.party, {.reset = true});
    for (const PendingInvite* invite : player.received) offer(*invite);
    for (const PendingInvite* invite : player.sent) sync_invite(player.id, *invite);
    const Ticket* ticket = player.ticket;
    if (ticket == nullptr) return;
    sync_ticket(player.id);
    if (!player.is_queued()) hand_off(*ticket);
    if (state_.match_of(player) != nullptr) sync_match(player.id);
  }

  void on(const Invited& invited) {
    const PendingInvite& invite = *state_.invites.find(invited.invite);
    offer(invite);
    sync_invite(invite.from, invite);
  }

  void on(const InviteRenewed& renewed) {
    const PendingInvite& invite = *state_.invites.find(renewed.invite);
    sync_invite(invite.to, invite);
    sync_invite(invite.from, invite);
  }

  void on(const InviteEnded& ended) {
    push::InviteEnded news{ended.invite, ended.from, ended.to, ended.cause};
    send(ended.to, news);
    const bool is_silent = ended.cause == InviteEnd::declined && !state_.rules.notify_decline;
    is_silent ? send(ended.from, push::InviteSync{ended.invite})
              : send(ended.from, std::move(news));
  }

  void on(const JoinRequested& asked) {
    send(party_->leader, push::JoinRequested{asked.player, state_.player(asked.player).name.str(),
                                             asked.with_party, asked.expires_at});
  }

  void on(const RequestEnded& ended) {
    const push::RequestEnded news{event_->party.value(), ended.player, ended.cause};
    send(ended.player, news);
    send(ended.leader, news);
  }

  void on(const ReadyCheckEnded& ended) {
    const push::ReadyCheckEnded news{ended.cause, ended.waiting_for};
    if (party_ != nullptr) {
      for (const Member& member : party_->members) send(member.id, news);
      return;
    }
    // The party has closed, so its members are those whom the commit removed.
    for (const Event& event : commit_.events) {
      if (const auto removal = removal_by(event); removal && event.party == event_->party)
        send(*removal->player, news);
    }
  }

  void on(const Queued& queued) {
    for (const TicketHolder& holder : queued.tickets) sync_ticket(holder.player);
  }

  void on(const QueueEnded& ended) {
    for (const PlayerId& player : ended.players) {
      send(player, push::QueueEnded{ended.entry, ended.cause, ended.by});
      sync_ticket(player);
    }
  }

  void on(const Matched& matched) {
    for (const Handoff& handoff : matched.handoffs) {
      hand_off(*state_.tickets.find(handoff.ticket));
      sync_ticket(handoff.player);
    }
  }

  void on(const HandoffRedacted& redacted) { sync_ticket(redacted.player); }

  void on(const HandoffEnded& ended) {
    if (ended.cause != HandoffEnd::requeued) sync_ticket(ended.player);
  }

  void on(const MatchFormed& formed) { sync_players_of(formed.match); }
  void on(const MatchStarted& started) { sync_players_of(started.match); }
  void on(const MatchDataChanged& updated) { sync_players_of(updated.match); }
  void on(const MatchFilled& filled) { sync_players_of(filled.match); }

  void on(const MatchLeft& left) {
    sync_match(left.player);
    sync_players_of(left.match);
  }

  void on(const MatchConfirmed& confirmed) {
    const LiveMatch& match = *state_.matches.find(confirmed.match);
    if (match.state == MatchState::playing) return;
    const auto count = static_cast<int>(std::ranges::count_if(match.seats, &Seat::confirmed));
    for (const Seat& seat : match.seats) {
      seat.player == confirmed.player ? sync_match(seat.player)
                                      : send(seat.player, push::MatchConfirmed{match.id, count});
    }
  }

  /// Its players are those whose seats or entries the commit has ended or returned.
  void on(const MatchEnded& ended) {
    if (ended.cause == MatchEnd::abandoned) return;
    const auto tell = [&](const PlayerId& player) {
      send(player, push::MatchEnded{ended.match, ended.cause, ended.data});
      sync_match(player);
    };
    for (const Event& event : commit_.events) {
      if (const auto* seat = event.as<HandoffEnded>()) tell(seat->player);
      if (const auto* entry = event.as<QueueEnded>()) std::ranges::for_each(entry->players, tell);
      if (const auto* entry = event.as<EntryReturned>())
        std::ranges::for_each(entry->players, tell);
    }
  }

  const Commit& commit_;
  const State& state_;
  std::vector<Push>& pushes_;
  PartyCopies& copies_;
  const Event* event_ = nullptr;
  const Party* party_ = nullptr;  // The current event's party, unless it has closed.
  const Party* last_synced_ = nullptr;
  bool has_synced_match_ = false;
  /// The hash comes first, so that comparing seldom reads the text.
  boost::container::small_flat_set<std::pair<std::uint32_t, std::string_view>, 8> synced_;
};

}  // namespace

std::shared_ptr<const Party> PartyCopies::of(const Party& party) {
  if (!std::exchange(has_first_, true)) {
    if (!first_) first_ = std::make_shared<Party>();
    *first_ = party;
  }
  if (first_->id == party.id) return first_;
  if (!latest_ || latest_->id != party.id) latest_ = std::make_shared<Party>(party);
  return latest_;
}

void PartyCopies::clear() {
  constexpr std::size_t most_members = 8;
  if (!std::exchange(has_first_, false)) return;
  latest_.reset();
  // Destroying the temporary puts this after whatever another thread did with its own pointer.
  const bool is_kept = std::shared_ptr{first_}.use_count() > 2;
  if (is_kept || first_->members.capacity() > most_members) {
    first_.reset();
    return;
  }
  first_->members.clear();
  *first_ = {.members = std::move(first_->members)};
}

void PartyCopies::prefetch_party() const {
  if (first_) prefetch_memory(first_.get());
}

void PartyCopies::prefetch_members() const {
  if (first_) prefetch_memory(first_->members.data(), first_->members.capacity());
}

void add_pushes(const Commit& commit, const State& state, std::vector<Push>& pushes,
                PartyCopies& copies) {
  Notifier{commit, state, pushes, copies}.run();
}

}  // namespace partylog
