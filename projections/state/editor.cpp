#include "projections/state/editor.hpp"

#include <utility>

#include <partylog/log/errors.hpp>
#include <partylog/log/limits.hpp>

#include "log/text/text.hpp"

namespace partylog {
namespace {

Timer timer_of(TimerKind kind, Counter auto id) { return {.kind = kind, .id = number(id)}; }

Timer timer_of(const Party& party, const JoinRequest& request) {
  return {.kind = TimerKind::request, .id = number(party.id), .player = request.player};
}

}  // namespace

void Editor::require(bool holds, const char* otherwise) const {
  if (!holds) throw DamageError(state_.position, otherwise);
}

template <class Record>
Record& Editor::insert(Table<Record>& table, Record&& record) {
  Record* inserted = table.insert(std::forward<Record>(record));
  require(inserted != nullptr, "an id is used twice");
  return *inserted;
}

void Editor::move_timer(Deadline from, Deadline to, Timer timer) {
  if (from) {
    timer.due = *from;
    state_.timers.erase(timer);
  }
  if (to) {
    timer.due = *to;
    state_.timers.insert(std::move(timer));
  }
}

void Editor::watch_absences(PartyRecord& party) {
  std::optional<Timer> abandonment;
  if (const Deadline due = abandonment_of(state_, party))
    abandonment = {*due, TimerKind::abandonment, number(party.id)};
  state_.timers.set(party.abandonment, std::move(abandonment));

  std::optional<Timer> hand_over;
  const auto leader = std::ranges::find(party.members, party.leader, &Member::id);
  const bool is_away = leader != party.members.end() && !leader->online;
  if (const Deadline due = is_away ? hand_over_of(state_.player(party.leader)) : Deadline{})
    hand_over = {.due = *due, .kind = TimerKind::lead, .player = party.leader};
  state_.timers.set(party.hand_over, std::move(hand_over));
}

Player& Editor::player(const PlayerId& id) {
  Player* player = state_.players.edit(id);
  if (player == nullptr) player = state_.players.insert({.id = id});
  touched_.push_back(player);
  return *player;
}

PartyRecord& Editor::party(std::optional<PartyId> id) {
  return existing(id ? state_.parties.edit(*id) : nullptr);
}

Member* Editor::member(const Player& player) {
  if (player.party == nullptr) return nullptr;
  return &*std::ranges::find(party(player.party->id).members, player.id, &Member::id);
}

Player& Editor::add(Player record) { return insert(state_.players, std::move(record)); }

void Editor::add(PartyRecord record) {
  PartyRecord& party = insert(state_.parties, std::move(record));
  party.members.shrink_to_fit();
  for (Member& member : party.members) {
    Player& seated = player(member.id);
    require(std::exchange(seated.party, &party) == nullptr, "a player is in two parties");
    member.id = seated.id;
    if (party.leader == seated.id) party.leader = seated.id;
  }
  for (JoinRequest& request : std::exchange(party.requests, {}))
    add_request(party, std::move(request));
  set_ready_check(party, std::exchange(party.ready_check_ends_at, {}));
  if (party.listed) index(party);
  watch_absences(party);
}

void Editor::add(PendingInvite record) {
  const Deadline expires_at = std::exchange(record.expires_at, std::nullopt);
  InviteRecord& invite = insert(state_.invites, {{std::move(record)}});
  invite.sender = &player(invite.from);
  invite.target = &player(invite.to);
  invite.from = invite.sender->id;
  invite.to = invite.target->id;
  invite.sender->sent.add(&invite);
  invite.target->received.add(&invite);
  if (invite.party) {
    PartyRecord& owner = party(invite.party);
    owner.invites.add(&invite);
    if (owner.listed) index(owner);
  }
  set_expiry(invite, expires_at);
}

void Editor::add(JoinCode record) {
  JoinCode& code = insert(state_.codes, std::move(record));
  require(std::exchange(party(code.party).code, &code) == nullptr, "a party has two live codes");
  require(state_.codes_by_hash.emplace(code.hash, &code).second, "two live codes are the same");
  move_timer({}, code.expires_at, timer_of(TimerKind::code, code.id));
}

void Editor::add(Entry record) {
  const Entry& entry = insert(state_.entries, std::move(record));
  move_timer({}, deadline_of(entry), timer_of(TimerKind::entry, entry.id));
  count_waiting(entry, 1);
}

void Editor::add(LiveMatch record) {
  require(0 < record.teams && record.teams <= limits::teams, "a match has no such number of teams");
  const std::vector<Seat> seats = std::exchange(record.seats, {});
  add_seats(insert(state_.matches, std::move(record)), seats);
}

void Editor::add(const Profile& record) {
  remove_profile(record.player);
  insert(state_.profiles, {record.player, record});
}

void Editor::add(RecentWaits record) { insert(state_.recent_waits, std::move(record)); }

void Editor::add(Ticket record) {
  const Ticket& ticket = insert(state_.tickets, std::move(record));
  require(std::exchange(player(ticket.player).ticket, &ticket) == nullptr,
          "a player has two tickets");
  move_timer({}, ticket.handoff_until, timer_of(TimerKind::handoff, ticket.id));
}

void Editor::add(Receipt record) {
  if (record.is_pruned) {
    state_.retries_end = std::max(state_.retries_end, Deadline{record.until});
    state_.pruned_receipts.push_back(std::move(record));
    return;
  }
  Time until = record.until;
  if (const auto* earlier = state_.format_1_receipts.find(record.actor, state_.time)) {
    until = std::max(until, std::ranges::max_element(*earlier, {}, &Receipt::until)->until);
  }
  std::list<Receipt>& kept = state_.format_1_receipts.keep(record.actor, until);
  kept.remove_if([&](const Receipt& receipt) { return receipt.until <= state_.time; });
  // Format 1 had these limits, and its digests depend on them.
  const std::size_t most = record.actor.empty() ? 4096 : 16;
  if (kept.size() == most) kept.pop_front();
  kept.push_back(std::move(record));
}

void Editor::add(const Cooldown& record) {
  state_.cooldowns.keep(record.key(), record.until) = record;
}

void Editor::add(Suspension record) {
  remove_suspension(record.id);
  move_timer({}, record.until, {.kind = TimerKind::suspension, .player = record.id});
  insert(state_.suspensions, std::move(record));
}

void Editor::remove(PartyId id) {
  PartyRecord& closed = party(id);
  require(closed.members.empty() && closed.invites.empty() && closed.code == nullptr &&
              !closed.entry && closed.requests.empty(),
          "a party is disbanded while it holds something");
  set_ready_check(closed, {});
  if (closed.listed) state_.finder.set(id, {});
  state_.parties.erase(id);
}

void Editor::remove(InviteId id) {
  InviteRecord& invite = existing(state_.invites.edit(id));
  invite.sender->sent.remove(&invite);
  invite.target->received.remove(&invite);
  touched_.insert(touched_.end(), {invite.sender, invite.target});
  if (invite.party) party(invite.party).invites.remove(&invite);
  set_expiry(invite, {});
  state_.invites.erase(id);
}

void Editor::remove(CodeId id) {
  const JoinCode& code = existing(state_.codes.find(id));
  party(code.party).code = nullptr;
  state_.codes_by_hash.erase(code.hash);
  move_timer(code.expires_at, {}, timer_of(TimerKind::code, id));
  state_.codes.erase(id);
}

void Editor::remove(EntryId id) {
  const Entry& entry = existing(state_.entries.find(id));
  for (const TicketHolder& holder : entry.tickets) remove(holder.ticket);
  move_timer(deadline_of(entry), {}, timer_of(TimerKind::entry, id));
  count_waiting(entry, -1);
  state_.entries.erase(id);
}

void Editor::remove(TicketId id) {
  const Ticket& ticket = existing(state_.tickets.find(id));
  player(ticket.player).ticket = nullptr;
  move_timer(ticket.handoff_until, {}, timer_of(TimerKind::handoff, id));
  state_.tickets.erase(id);
}

void Editor::remove_profile(const PlayerId& player) {
  if (state_.profiles.size() > 0 && state_.profiles.find(player) != nullptr)
    state_.profiles.erase(player);
}

void Editor::remove_suspension(const PlayerId& player) {
  const Suspension* suspension = state_.suspensions.find(player);
  if (suspension == nullptr) return;
  move_timer(suspension->until, {}, {.kind = TimerKind::suspension, .player = player});
  state_.suspensions.erase(player);
}

void Editor::add_session(Player& player, std::string_view session) const {
  require(is_utf8(session), "a session is not UTF-8");
  player.sessions.add(session);
}

void Editor::seat(PartyRecord& party, const PlayerId& id) {
  Player& joiner = player(id);
  require(std::exchange(joiner.party, &party) == nullptr, "a player is in two parties");
  // Most parties are small and stay so, and doubling would leave a third of their memory unused.
  if (party.members.size() < 8)
    party.members.reserve(std::max<std::size_t>(party.members.size() + 1, 2));
  party.members.push_back({.id = joiner.id,
                           .name = joiner.name.str(),
                           .online = !joiner.absence,
                           .joined_at = state_.time});
  watch_absences(party);
}

void Editor::unseat(PartyRecord& party, const PlayerId& id) {
  require(std::exchange(player(id).party, nullptr) == &party, "an outsider leaves a party");
  party.members.erase(std::ranges::find(party.members, id, &Member::id));
  party.last_to_leave = cached_hash(id);
  watch_absences(party);
}

void Editor::promote(PartyRecord& party, const PlayerId& id) {
  party.leader = player(id).id;
  watch_absences(party);
}

void Editor::renew(InviteId id, Deadline expires_at, bool with_party) {
  InviteRecord& invite = existing(state_.invites.edit(id));
  invite.with_party = with_party;
  set_expiry(invite, expires_at);
}

void Editor::add_request(PartyRecord& party, JoinRequest request) {
  require(party.request_of(request.player) == nullptr, "a player asks to join twice");
  request.player = player(request.player).id;
  std::vector<PartyId>& asked = state_.asked[request.player];
  asked.insert(std::ranges::upper_bound(asked, party.id), party.id);
  move_timer({}, request.expires_at, timer_of(party, request));
  party.requests.push_back(std::move(request));
}

void Editor::remove_request(PartyRecord& party, const PlayerId& id) {
  const JoinRequest& request = existing(party.request_of(id));
  move_timer(request.expires_at, {}, timer_of(party, request));
  party.requests.erase(party.requests.begin() + (&request - party.requests.data()));
  std::vector<PartyId>& asked = state_.asked.at(player(id).id);
  std::erase(asked, party.id);
  if (asked.empty()) state_.asked.erase(id);
}

void Editor::set_ready_check(PartyRecord& party, Deadline ends_at) {
  move_timer(std::exchange(party.ready_check_ends_at, ends_at), ends_at,
             timer_of(TimerKind::ready_check, party.id));
}

void Editor::hold(EntryId id, std::string_view match, Deadline confirm_by) {
  Entry& entry = existing(state_.entries.edit(id));
  const Deadline before = deadline_of(entry);
  entry.match = match;
  entry.confirm_by = confirm_by;
  move_timer(before, deadline_of(entry), timer_of(TimerKind::entry, id));
}

void Editor::add_seats(LiveMatch& match, const std::vector<Seat>& seats) const {
  for (const Seat& seat : seats)
    require(0 <= seat.team && seat.team < match.teams, "a seat is in no team");
  match.seats.insert(match.seats.end(), seats.begin(), seats.end());
}

void Editor::count_waiting(const Entry& entry, int sign) {
  if (!entry.queue().empty())
    state_.waiting[entry.settings->queue] += sign * static_cast<int>(entry.tickets.size());
}

void Editor::index(const PartyRecord& party) {
  state_.finder.set(party.id, finder_keys_of(party, state_.rules));
}

void Editor::set_expiry(InviteRecord& invite, Deadline expires_at) {
  if (invite.expires_at) state_.timers.erase(invite);
  invite.expires_at = expires_at;
  if (expires_at) state_.timers.insert(invite);
}

void Editor::set_absence(Player& player, const std::optional<Absence>& absence) {
  if (!player.absence && !absence) return;
  touched_.push_back(&player);
  move_timer(player.absence ? player.absence->gone_at : Deadline{},
             absence ? absence->gone_at : Deadline{},
             {.kind = TimerKind::grace, .player = player.id});
  player.absence = absence ? std::make_unique<Absence>(*absence) : nullptr;
  if (Member* seat = member(player)) {
    const bool online = !player.absence;
    PartyRecord& own = party(player.party->id);
    if (std::exchange(seat->online, online) != online) ++own.presence_sequence;
    watch_absences(own);
    if (own.listed) index(own);
  }
}

void Editor::forget_idle_players() {
  const auto holders = std::ranges::partition(
      touched_, [&](const Player* player) { return state_.is_forgettable(*player); });
  std::sort(touched_.begin(), holders.begin(), std::less{});
  std::for_each(touched_.begin(), std::unique(touched_.begin(), holders.begin()),
                [&](const Player* idle) { state_.players.erase(idle->id); });
  touched_.clear();
}

}  // namespace partylog
