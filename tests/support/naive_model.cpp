#include "tests/support/naive_model.hpp"

#include <algorithm>
#include <iterator>
#include <variant>

namespace partylog::test {
namespace {

constexpr std::optional<Reason> accepted{};

template <class... Commands>
bool is(const Request& request) {
  return (std::holds_alternative<Commands>(request.command) || ...);
}

template <class T>
bool fits(const std::optional<T>& wanted, const T& actual) {
  return !wanted || *wanted == actual;
}

template <class Map, class Predicate>
void erase_values(Map& map, Predicate doomed) {
  std::erase_if(map, [&](const auto& entry) { return doomed(entry.second); });
}

}  // namespace

bool NaiveModel::has(const Roster& party, const PlayerId& player) {
  return std::ranges::count(party.members, player) > 0;
}

bool NaiveModel::stale(const Request& request, const Roster* party) {
  return request.expected_version &&
         (party == nullptr || party->version != *request.expected_version);
}

NaiveModel::NaiveModel(Rules rules) : rules_(std::move(rules)) {}

std::optional<Reason> NaiveModel::run(const Request& request, const Facts& facts, Time at) {
  now_ = at;
  if (is<Resume>(request)) {
    resume();
    return accepted;
  }
  while (const auto timer = next_due()) {
    fire(*timer);
    end_commit();
  }
  if (is<Tick>(request)) return accepted;
  if (const Verdict refusal = check_actor(request)) return refusal;
  const Verdict verdict = dispatch(request, facts);
  end_commit();
  return verdict;
}

std::vector<NaiveModel::Roster> NaiveModel::parties() const {
  std::vector<Roster> all;
  all.reserve(parties_.size());
  for (const auto& [id, party] : parties_) all.push_back(party);
  return all;
}

std::vector<NaiveModel::Offer> NaiveModel::invites() const {
  std::vector<Offer> all;
  all.reserve(invites_.size());
  for (const auto& [id, pending] : invites_) all.push_back(pending);
  return all;
}

// Commands.

NaiveModel::Verdict NaiveModel::check_actor(const Request& request) {
  const PlayerId& actor = request.actor;
  const Group* party = party_of(actor);
  if (!is<Connect, Disconnect>(request) && !online(actor)) return Reason::not_connected;
  if (request.party && (!party || party->id != *request.party)) return Reason::party_not_found;
  if (is<Leave, Heartbeat, SetMemberData, SetReady>(request) && !party) return Reason::not_in_party;
  if (is<Kick, Promote, Disband, Configure, Approve, Reject, Ban, Unban, SetData, StartReadyCheck>(
          request) &&
      (!party || party->leader != actor)) {
    return Reason::not_leader;
  }
  if (is<Invite>(request) && !may_invite(actor)) {
    return party ? Reason::not_leader : Reason::not_in_party;
  }
  if (!is<Heartbeat, Accept, Decline, Revoke, Enter, AskToJoin, Withdraw>(request) &&
      stale(request, party)) {
    return Reason::stale_version;
  }
  return accepted;
}

NaiveModel::Verdict NaiveModel::dispatch(const Request& request, const Facts& facts) {
  const PlayerId& actor = request.actor;
  const Command* command = &request.command;
  if (const auto* given = std::get_if<Connect>(command)) return connect(actor, *given);
  if (const auto* given = std::get_if<Disconnect>(command)) return disconnect(actor, *given);
  if (const auto* given = std::get_if<Create>(command)) return create(actor, *given);
  if (const auto* given = std::get_if<Invite>(command)) return invite(actor, *given, facts);
  if (const auto* given = std::get_if<Accept>(command)) return accept(request, *given, facts);
  if (const auto* given = std::get_if<Decline>(command)) {
    const Pending* pending = newest_received(actor, {given->invite, given->from, given->party});
    const PlayerId inviter = pending != nullptr ? pending->from : PlayerId{};
    const Verdict verdict = withdraw(request, pending);
    if (!verdict) declined_[{inviter, actor}] = now_ + rules_.invite_cooldown;
    return verdict;
  }
  if (const auto* given = std::get_if<Revoke>(command)) {
    return withdraw(request, newest_revocable(actor, *given));
  }
  if (const auto* given = std::get_if<Kick>(command)) return kick(actor, given->target);
  if (const auto* given = std::get_if<Promote>(command)) return promote(actor, given->target);
  if (is<Heartbeat>(request)) return heartbeat(actor);
  if (is<Leave>(request)) return leave(actor);
  if (is<Disband>(request)) return disband(actor);
  return dispatch_lobby(request, facts);
}

NaiveModel::Verdict NaiveModel::connect(const PlayerId& actor, const Connect& command) {
  Group* party = party_of(actor);
  const bool is_first_back = party != nullptr && first_online(*party) == nullptr;
  players_[actor].sessions.insert(command.session);
  players_[actor].grace_ends.reset();
  players_[actor].must_hand_over.reset();
  if (is_first_back && players_[party->leader].must_hand_over.value_or(Time::max()) <= now_) {
    party->leader = actor;
    party->changed = true;
  }
  if (party != nullptr && party->ready_check_ends && is_all_set(*party)) {
    party->ready_check_ends.reset();
    party->changed = true;
  }
  return accepted;
}

NaiveModel::Verdict NaiveModel::disconnect(const PlayerId& actor, const Disconnect& command) {
  Player& player = players_[actor];
  if (player.sessions.erase(command.session) == 0 || online(actor)) return accepted;
  player.offline_since = now_;
  player.grace_ends = after(now_, rules_.offline_grace);
  player.must_hand_over = after(now_, rules_.leader_timeout);
  if (rules_.offline_grace == Duration::zero()) remove_gone(actor);
  return accepted;
}

NaiveModel::Verdict NaiveModel::heartbeat(const PlayerId& actor) {
  players_[actor].last_heartbeat = now_;
  return accepted;
}

NaiveModel::Verdict NaiveModel::create(const PlayerId& actor, const Create& command) {
  if (party_of(actor)) return Reason::already_in_party;
  Group& party = found_party(actor);
  if (command.max_size) party.max_size = std::min(party.max_size, *command.max_size);
  party.access = command.access.value_or(PartyAccess::invite);
  party.listed = command.listed;
  patch(party.data, command.data);
  patch(party.tags, command.tags);
  return accepted;
}

NaiveModel::Verdict NaiveModel::invite(const PlayerId& actor, const Invite& command,
                                       const Facts& facts) {
  const PlayerId& target = command.target;
  const Group* party = party_of(actor);
  const Group* targets_party = party_of(target);
  Pending* repeat = repeated(actor, target);
  const auto sent =
      std::ranges::count(invites_, actor, [](const auto& entry) { return entry.second.from; });

  if (target == actor) return Reason::self;
  if (party && party->banned.contains(target)) return Reason::banned;
  if (party && party->access == PartyAccess::locked) return Reason::party_locked;
  if (targets_party && targets_party->leader == target && targets_party->banned.contains(actor))
    return Reason::banned;
  if (!rules_.invite_offline && !online(target)) return Reason::no_target;
  if (!rules_.invite_partied && !command.with_party && targets_party && targets_party != party) {
    return Reason::already_in_party;
  }
  if (repeat && rules_.repeat_invite == RepeatInvite::refuse) return Reason::already_invited;
  if (party && full(*party, target)) return Reason::party_full;
  if (party && has(*party, target)) return Reason::already_member;
  if (now_ < declined_[{actor, target}]) return Reason::cooldown;
  if (facts.veto.value_or(false)) return Reason::vetoed;
  if (rules_.friends_only && !facts.friends.value_or(false)) return Reason::not_friends;
  if (facts.attitude.value_or(Attitude::neutral) < rules_.min_attitude) return Reason::attitude;
  if (!repeat && sent >= rules_.max_invites) return Reason::too_many_invites;
  return send(actor, command, repeat);
}

NaiveModel::Verdict NaiveModel::send(const PlayerId& actor, const Invite& command,
                                     Pending* repeat) {
  Group* party = party_of(actor);
  const Deadline expires_at = after(now_, rules_.invite_ttl);
  if (repeat) {
    repeat->expires_at = expires_at;
    repeat->with_party = command.with_party;
    return accepted;
  }
  if (!party && rules_.forms_on == FormsOn::invite) {
    party = &found_party(actor);
    party->provisional = true;
  }
  last_invite_ = last_invite_ + 1;
  invites_[last_invite_] =
      Pending{{last_invite_, actor, command.target, expires_at, command.with_party}};
  if (rules_.forms_on != FormsOn::accept) {
    invites_[last_invite_].owner = party->id;
    party->changed = true;
  }
  return accepted;
}

NaiveModel::Verdict NaiveModel::accept(const Request& request, const Accept& command,
                                       const Facts& facts) {
  const PlayerId& actor = request.actor;
  const Pending* pending = newest_received(actor, command, Dead::passed_over);
  if (!pending) return Reason::no_invite;
  Group* party = destination(*pending);
  if (stale(request, party)) return Reason::stale_version;
  const Pending taken = *pending;
  const bool vetoed = rules_.check_on_entry && facts.veto.value_or(false);
  if (const Verdict refusal = may_join(actor, taken.with_party, party, accepted, vetoed))
    return refusal;
  join(actor, taken.with_party, party, taken.from);
  return accepted;
}

NaiveModel::Verdict NaiveModel::withdraw(const Request& request, const Pending* pending) {
  if (!pending) return Reason::no_invite;
  if (stale(request, destination(*pending))) return Reason::stale_version;
  if (pending->owner) parties_.at(*pending->owner).changed = true;
  const InviteId id = pending->id;
  invites_.erase(id);
  return accepted;
}

NaiveModel::Verdict NaiveModel::leave(const PlayerId& actor) {
  remove_from_party(actor);
  return accepted;
}

NaiveModel::Verdict NaiveModel::kick(const PlayerId& actor, const PlayerId& target) {
  if (target == actor) return Reason::not_leader;
  if (!has(*party_of(actor), target)) return Reason::not_member;
  remove_from_party(target);
  return accepted;
}

NaiveModel::Verdict NaiveModel::promote(const PlayerId& actor, const PlayerId& target) {
  Group& party = *party_of(actor);
  if (!rules_.allow_promote) return Reason::not_allowed;
  if (!has(party, target)) return Reason::not_member;
  if (target == actor) return accepted;
  party.leader = target;
  party.changed = true;
  return accepted;
}

NaiveModel::Verdict NaiveModel::disband(const PlayerId& actor) {
  close(party_of(actor)->id);
  return accepted;
}

void NaiveModel::resume() {
  const Duration grace = std::max(rules_.offline_grace, rules_.reconnect_grace);
  for (auto& [id, player] : players_) {
    if (rules_.require_connection && (online(id) || player.grace_ends)) {
      player.grace_ends = after(now_, grace);
    }
    player.sessions.clear();
    if (rules_.require_connection)
      player.must_hand_over = after(now_, std::max(rules_.leader_timeout, rules_.reconnect_grace));
    // Downtime must evict nobody, so it counts towards neither abandonment nor a missed heartbeat.
    player.offline_since = now_;
    player.last_heartbeat = now_;
  }
}

// Timers and commits.

std::optional<NaiveModel::Timer> NaiveModel::next_due() const {
  std::set<Timer> due;
  const auto consider = [&](Deadline deadline, TimerKind kind, std::int64_t id,
                            const PlayerId& player) {
    if (deadline && *deadline <= now_) due.insert({*deadline, kind, id, player});
  };
  for (const auto& [id, pending] : invites_) {
    consider(pending.expires_at, TimerKind::invite, number(id), {});
  }
  for (const auto& [id, player] : players_) consider(player.grace_ends, TimerKind::grace, 0, id);
  for (const auto& [id, party] : parties_) {
    bool anyone_online = false;
    Time last_seen = Time::min();
    for (const PlayerId& member : party.members) {
      const Player& player = players_.at(member);
      consider(after(player.last_heartbeat, rules_.heartbeat_timeout), TimerKind::heartbeat, 0,
               member);
      if (online(member)) anyone_online = true;
      last_seen = std::max(last_seen, player.offline_since);
    }
    for (const auto& [asker, request] : party.requests)
      consider(request.second, TimerKind::request, number(id), asker);
    consider(party.ready_check_ends, TimerKind::ready_check, number(id), {});
    if (anyone_online)
      consider(players_.at(party.leader).must_hand_over, TimerKind::lead, 0, party.leader);
    if (!anyone_online) {
      consider(after(last_seen, rules_.abandon_after), TimerKind::abandonment, number(id), {});
    }
  }
  if (due.empty()) return std::nullopt;
  return *due.begin();
}

void NaiveModel::fire(const Timer& timer) {
  if (timer.kind == TimerKind::invite) invites_.erase(InviteId{timer.id});
  if (timer.kind == TimerKind::grace) remove_gone(timer.player);
  if (timer.kind == TimerKind::heartbeat) remove_from_party(timer.player);
  if (timer.kind == TimerKind::abandonment) close(PartyId{timer.id});
  if (timer.kind == TimerKind::request) parties_.at(PartyId{timer.id}).requests.erase(timer.player);
  if (timer.kind == TimerKind::ready_check) {
    parties_.at(PartyId{timer.id}).ready_check_ends.reset();
    parties_.at(PartyId{timer.id}).changed = true;
  }
  if (timer.kind == TimerKind::lead) {
    Group& party = *party_of(timer.player);
    party.leader = *first_online(party);
    party.changed = true;
  }
}

void NaiveModel::end_commit() {
  erase_values(parties_, [&](const Group& party) {
    const auto owned = [&](const auto& entry) { return entry.second.owner == party.id; };
    return party.provisional && std::ranges::none_of(invites_, owned);
  });
  for (auto& [id, party] : parties_) {
    if (party.changed) party.version = party.version + 1;
    party.changed = false;
  }
}

// Changes to rosters.

NaiveModel::Group& NaiveModel::found_party(const PlayerId& leader) {
  last_party_ = last_party_ + 1;
  Group& party = parties_[last_party_];
  party.id = last_party_;
  party.leader = leader;
  party.version = Version{0};  // The end of this commit raises it to 1.
  party.max_size = rules_.max_size;
  add_member(party, leader);
  return party;
}

void NaiveModel::add_member(Group& party, const PlayerId& player) {
  party.members.push_back(player);
  clear_readiness(party);
  for (auto& [id, asked] : parties_) asked.requests.erase(player);
  party.changed = true;
  players_[player].last_heartbeat = now_;
}

void NaiveModel::remove_from_party(const PlayerId& player) {
  Group* party = party_of(player);
  if (!party) return;
  std::erase(party->members, player);
  party->member_data.erase(player);
  clear_readiness(*party);
  party->changed = true;
  if (party->leader != player) return;
  if (party->members.empty() || rules_.leader_leaves == LeaderLeaves::close) {
    close(party->id);
    return;
  }
  const PlayerId* heir = first_online(*party);
  party->leader = heir ? *heir : party->members.front();
}

void NaiveModel::remove_gone(const PlayerId& player) {
  players_[player].grace_ends.reset();
  for (auto& [id, party] : parties_) party.requests.erase(player);
  erase_values(invites_, [&](const Pending& pending) {
    return pending.from == player || pending.to == player;
  });
  remove_from_party(player);
}

void NaiveModel::close(PartyId id) {
  const Group* party = &parties_.at(id);
  erase_values(invites_, [&](const Pending& pending) { return destination(pending) == party; });
  parties_.erase(id);
}

// Look-ups.

bool NaiveModel::online(const PlayerId& player) const {
  if (!rules_.require_connection) return true;
  return players_.contains(player) && !players_.at(player).sessions.empty();
}

bool NaiveModel::may_invite(const PlayerId& player) {
  const Group* party = party_of(player);
  if (!party) return rules_.forms_on != FormsOn::create;
  return rules_.who_invites == WhoInvites::member || party->leader == player;
}

int NaiveModel::seats_taken(const Group& party, const std::vector<PlayerId>& newcomers) const {
  auto taken = static_cast<int>(party.members.size());
  for (const auto& [id, pending] : invites_) {
    if (rules_.invites_hold_seats && pending.owner == party.id &&
        std::ranges::count(newcomers, pending.to) == 0)
      ++taken;
  }
  return taken;
}

bool NaiveModel::full(const Group& party, const PlayerId& newcomer) const {
  return seats_taken(party, {newcomer}) >= party.max_size;
}

const PlayerId* NaiveModel::first_online(const Group& party) const {
  for (const PlayerId& member : party.members) {
    if (online(member)) return &member;
  }
  return nullptr;
}

NaiveModel::Pending* NaiveModel::repeated(const PlayerId& actor, const PlayerId& target) {
  const Group* party = party_of(actor);
  for (auto& [id, pending] : invites_) {
    const bool ours = pending.owner ? party && party->id == *pending.owner : pending.from == actor;
    if (ours && pending.to == target) return &pending;
  }
  return nullptr;
}

NaiveModel::Group* NaiveModel::party_of(const PlayerId& player) {
  for (auto& [id, party] : parties_) {
    if (has(party, player)) return &party;
  }
  return nullptr;
}

NaiveModel::Group* NaiveModel::destination(const Pending& pending) {
  return pending.owner ? &parties_.at(*pending.owner) : party_of(pending.from);
}

const NaiveModel::Pending* NaiveModel::newest_received(const PlayerId& actor,
                                                       const Accept& selector, Dead dead) {
  const Pending* newest = nullptr;
  for (const auto& [id, pending] : invites_) {
    if (dead == Dead::passed_over && !pending.owner && !may_invite(pending.from)) continue;
    const Group* party = destination(pending);
    const bool party_fits = party ? fits(selector.party, party->id) : !selector.party;
    if (pending.to == actor && fits(selector.invite, id) && fits(selector.from, pending.from) &&
        party_fits) {
      newest = &pending;
    }
  }
  return newest;
}

const NaiveModel::Pending* NaiveModel::newest_revocable(const PlayerId& actor,
                                                        const Revoke& selector) {
  const Pending* newest = nullptr;
  for (const auto& [id, pending] : invites_) {
    const bool leads_owner = pending.owner && parties_.at(*pending.owner).leader == actor;
    if ((pending.from == actor || leads_owner) && fits(selector.invite, id) &&
        fits(selector.target, pending.to)) {
      newest = &pending;
    }
  }
  return newest;
}

}  // namespace partylog::test
