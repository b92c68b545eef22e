#include "engine/push/pushes.hpp"

#include <boost/container/flat_set.hpp>
#include <boost/container/small_vector.hpp>

#include "log/describe/events.hpp"

namespace partylog {
namespace {

class Notifier {
 public:
  Notifier(const Commit& commit, const State& state, std::vector<Push>& pushes)
      : commit_(commit), state_(state), pushes_(pushes) {}

  void run() {
    for (const Event& event : commit_.events) {
      party_ = event.party ? state_.parties.find(*event.party) : nullptr;
      if (party_ != nullptr && raises_version(event)) {
        for (const Member& member : party_->members) sync(member.id, party_);
      }
      std::visit([&](const auto& change) { notify_of(change); }, event.change);
    }
  }

 private:
  void send(const PlayerId& to, auto content) {
    pushes_.push_back({to, commit_.position, std::move(content)});
  }

  void sync(const PlayerId& player) { sync(player, state_.player(player).party); }

  void sync(const PlayerId& player, const Party* party) {
    if (!synced_.insert({cached_hash(player), player}).second) return;
    if (party != nullptr && (!copy_ || copy_->id != party->id))
      copy_ = std::make_shared<Party>(*party);
    send(player, push::Sync{party != nullptr ? copy_ : nullptr});
  }

  void offer(const PendingInvite& invite) {
    push::Invited invited{invite, state_.player(invite.from).name};
    if (const Party* destination = state_.destination(invite))
      invited.invite.party = destination->id;
    if (invite.expires_at) invited.time_left = *invite.expires_at - commit_.at;
    send(invite.to, std::move(invited));
  }

  void push_presence() {
    if (party_ == nullptr) return;
    push::Presence presence{party_->id, party_->version, party_->presence_sequence};
    for (const Member& member : party_->members) {
      if (member.online) presence.online.push_back(member.id);
    }
    for (const PlayerId& player : presence.online) send(player, presence);
  }

  template <class Kind>
  void notify_of(const Kind& change) {
    if constexpr (traits_for<Kind>.roster == RosterEffect::player_departs)
      sync(*removal_in(change).player);
    if constexpr (traits_for<Kind>.push == PushEffect::own_push) on(change);
  }

  // There is one handler for each event whose description says `own_push`.
  void on(const WentOffline& /*went*/) { push_presence(); }
  void on(const Returned& /*returned*/) { push_presence(); }
  void on(const Invited& invited) { offer(*state_.invites.find(invited.invite)); }
  void on(const Suggested& suggested) {
    send(party_->leader, push::Suggested{suggested.player, suggested.by});
  }

  void on(const Connected& connected) {
    sync(connected.player);
    for (const PendingInvite* invite : state_.player(connected.player).received) offer(*invite);
  }

  void on(const InviteEnded& ended) {
    const push::InviteEnded news{ended.invite, ended.from, ended.to, ended.cause};
    send(ended.to, news);
    if (ended.cause != InviteEnd::declined || state_.rules.notify_decline) send(ended.from, news);
  }

  void on(const QueueEnded& ended) {
    for (const PlayerId& player : ended.players)
      send(player, push::QueueEnded{ended.entry, ended.cause});
  }

  void on(const Matched& matched) {
    for (const auto& [ticket, player, token] : matched.handoffs) {
      send(player, push::Matched{ticket, matched.match, token});
    }
  }

  const Commit& commit_;
  const State& state_;
  std::vector<Push>& pushes_;
  const Party* party_ = nullptr;  // The current event's party, unless it has closed.
  std::shared_ptr<const Party> copy_;
  /// The hash comes first, so that comparing seldom reads the text.
  boost::container::small_flat_set<std::pair<std::uint32_t, std::string_view>, 8> synced_;
};

}  // namespace

void add_pushes(const Commit& commit, const State& state, std::vector<Push>& pushes) {
  Notifier{commit, state, pushes}.run();
}

}  // namespace partylog
