#include <partylog/projections/view.hpp>

#include "projections/finding.hpp"
#include "projections/snapshot/snapshot.hpp"
#include "projections/waits.hpp"

namespace partylog {
namespace {

std::vector<PendingInvite> with_destinations(const State& state, const auto& invites) {
  std::vector<PendingInvite> shown;
  shown.reserve(invites.size());
  for (const PendingInvite* invite : invites) shown.push_back(state.shown(*invite));
  return shown;
}

Party as_invitees_see(Party party) {
  for (Member& member : party.members) {
    member = {.id = member.id, .name = member.name, .online = false, .joined_at = member.joined_at};
  }
  party.suggested.clear();
  party.presence_sequence = 0;
  party.data.reset();
  party.host_data.reset();
  party.requests.clear();
  party.banned.clear();
  party.ready_check_ends_at.reset();
  return party;
}

}  // namespace

Cursor View::cursor() const { return {state_->log, state_->position, state_->time}; }

Time View::time() const { return state_->time; }

const Rules& View::rules() const { return state_->rules; }

const Party* View::party_of(std::string_view player) const { return state_->player(player).party; }

const Party* View::party(PartyId id) const { return state_->parties.find(id); }

bool View::same_party(std::string_view player, std::string_view other) const {
  // A game asks this for each shot, so the two look-ups wait for memory together.
  const Table<Player>& players = state_->players;
  const HashedText first{player};
  const HashedText second{other};
  const Player* likely_first = players.find_by_hash(first);
  const Player* likely_second = players.find_by_hash(second);
  if (likely_first == nullptr || likely_second == nullptr) return false;
  prefetch_id(likely_first->id);
  prefetch_id(likely_second->id);
  return players.find_if(first, [&](const Player& member) {
    const auto is_fellow = [&](const Player& fellow) { return fellow.party == member.party; };
    return member.party != nullptr && players.find_if(second, is_fellow) != nullptr;
  }) != nullptr;
}

bool View::is_online(std::string_view player) const {
  return !rules().require_connection || !state_->player(player).sessions.empty();
}

const Ticket* View::ticket_of(std::string_view player) const {
  return state_->player(player).ticket;
}

const Suspension* View::suspension_of(std::string_view player) const {
  return state_->suspensions.find(player);
}

std::optional<MatchView> View::match_of(std::string_view player) const {
  return state_->match_as_seen_by(state_->player(player));
}

const LiveMatch* View::match(std::string_view id) const { return state_->matches.find(id); }

std::vector<const LiveMatch*> View::matches() const { return state_->matches.sorted(); }

std::vector<QueueStatus> View::queues() const {
  std::vector<QueueStatus> all;
  for (const auto& queue : rules().queues) {
    QueueStatus& status = all.emplace_back(QueueStatus{queue.first});
    if (const auto found = state_->waiting.find(status.name); found != state_->waiting.end())
      status.waiting = found->second;
    if (const RecentWaits* recent = state_->recent_waits.find(status.name))
      status.median_wait = Waits{recent->waits}.percentile(50);
  }
  return all;
}

std::vector<PlayerId> View::members(std::string_view player) const {
  const Party* party = party_of(player);
  if (party == nullptr) return {PlayerId{player}};
  std::vector<PlayerId> ids;
  ids.reserve(party->members.size());
  for (const Member& member : party->members) ids.push_back(member.id);
  return ids;
}

std::optional<Party> View::party_as_seen_by(std::string_view player, PartyId id) const {
  const Party* party = this->party(id);
  if (party == nullptr) return std::nullopt;
  if (party->has(player)) return *party;
  for (const PendingInvite* invite : state_->player(player).received) {
    if (state_->destination(*invite) == party) return as_invitees_see(*party);
  }
  return std::nullopt;
}

std::vector<Listing> View::find(const PartySearch& search) const {
  validate(search);
  const std::shared_ptr<const Blocks> blocks = blocks_.lock();
  return find_parties(*state_, search, blocked_for(search.player, search.blocked, blocks.get()));
}

std::vector<PendingInvite> View::invites_to(std::string_view player) const {
  return with_destinations(*state_, state_->player(player).received);
}

std::vector<PendingInvite> View::invites_from(std::string_view player) const {
  return with_destinations(*state_, state_->player(player).sent);
}

std::vector<PendingInvite> View::invites() const {
  return with_destinations(*state_, state_->invites.sorted());
}

std::vector<const Party*> View::parties() const {
  const auto records = state_->parties.sorted();
  return {records.begin(), records.end()};
}

std::vector<const Entry*> View::entries() const {
  std::vector<const Entry*> entries = state_->entries.sorted();
  std::erase_if(entries, [&](const Entry* entry) { return !state_->can_match(*entry); });
  return entries;
}

std::string View::digest() const { return to_hex(digest_of(*state_)); }

}  // namespace partylog
