#include "server/api/ticket_history.hpp"

#include "log/describe/describe.hpp"
#include "projections/state/player_set.hpp"
#include "projections/state/text_map.hpp"
#include "server/limits.hpp"

namespace partylog::server {
namespace {

/// No player id holds a line break.
std::string key_of(const PlayerId& player, std::string_view stem) {
  return (player.str() + '\n').append(stem);
}

}  // namespace

const QueuedPlayer* EntryHistory::find_player(const PlayerId& player) const {
  const auto found = std::ranges::find(players, player, &QueuedPlayer::player);
  return found == players.end() ? nullptr : &*found;
}

TicketHistory::TicketHistory(const State& state)
    : erasures_(state.erasures.begin(), state.erasures.end()) {
  state.entries.for_each([&](const Entry& entry) { begin(entry, state); });
}

void TicketHistory::observe(const Commit& commit, const State& state) {
  std::shared_ptr<FormedMatch> match;
  for (const Event& event : commit.events) {
    if (const auto* queued = event.as<Queued>()) begin(*state.entries.find(queued->entry), state);
    if (const auto* ended = event.as<QueueEnded>())
      finish(ended->entry, commit.at).end = ended->cause;
    if (const auto* matched = event.as<Matched>()) {
      if (!match) match = formed_by(*matched, state);
      EntryHistory& entry_history = finish(matched->entry, commit.at);
      std::ranges::copy(entry_history.players, std::back_inserter(match->players));
      entry_history.match = match;
    }
    update_match(event, state);
    if (const auto* requested = event.as<ErasureRequested>())
      erasures_.push_back({commit.position, requested->players});
    if (const auto* forgotten = event.as<Forgotten>()) erase(forgotten->through, state);
  }
  if (const LiveMatch* live = match ? state.matches.find(match->id) : nullptr)
    add_earlier_players(*match, *live, state);
  if (commit.retry_until) note_request_id(commit);
  forget_by(commit.at);
}

void TicketHistory::add_earlier_players(FormedMatch& formed, const LiveMatch& live,
                                        const State& state) {
  for (const Seat& seat : live.seats) {
    const Player& player = state.player(seat.player);
    if (player.ticket == nullptr ||
        std::ranges::count(formed.players, seat.player, &QueuedPlayer::player) > 0)
      continue;
    const auto party = player.party != nullptr ? std::optional{player.party->id} : std::nullopt;
    formed.players.push_back({seat.player, player.ticket->id, seat.entry, party, live.region, {}});
  }
}

void TicketHistory::update_match(const Event& event, const State& state) {
  if (const auto* redacted = event.as<HandoffRedacted>()) {
    if (const EntryHistory* entry = entry_with(redacted->ticket, state.time);
        entry && entry->match) {
      entry->match->id = redacted->match;
      if (state.matches.find(redacted->match) == nullptr) entry->match->data = redacted->data;
    }
  }
  if (!is_any<MatchDataChanged, MatchLeft>(event)) return;
  const LiveMatch* live = state.matches.find(match_in(event.change));
  const std::shared_ptr<FormedMatch> formed = live != nullptr ? known_as(*live) : nullptr;
  if (!formed) return;
  formed->data = or_empty(live->data);
  if (const auto* left = event.as<MatchLeft>())
    std::erase_if(formed->players, [&](const auto& each) { return each.player == left->player; });
}

void TicketHistory::erase(Position through, const State& state) {
  PlayerSet erased;
  for (; !erasures_.empty() && erasures_.front().position <= through; erasures_.pop_front())
    erased.add(erasures_.front().players);
  const auto is_erased = [&](const QueuedPlayer& each) { return erased.contains(each.player); };
  const auto is_held = [&](const QueuedPlayer& each) {
    return state.tickets.find(each.ticket) != nullptr;
  };
  std::vector<FormedMatch*> matches;
  for (auto& [id, entry] : entries_) {
    const bool met_them = entry.match && std::ranges::any_of(entry.match->players, is_erased);
    if (met_them) matches.push_back(entry.match.get());
    // The erasure has redacted only what the state still holds.
    if ((met_them || std::ranges::any_of(entry.players, is_erased)) &&
        std::ranges::none_of(entry.players, is_held))
      entry.forgotten_at = state.time;
  }
  for (FormedMatch* match : matches) std::erase_if(match->players, is_erased);
}

std::shared_ptr<FormedMatch> TicketHistory::known_as(const LiveMatch& live) const {
  for (const Seat& seat : live.seats) {
    const auto found = entries_.find(seat.entry);
    if (found != entries_.end() && found->second.match) return found->second.match;
  }
  return nullptr;
}

std::shared_ptr<FormedMatch> TicketHistory::formed_by(const Matched& matched,
                                                      const State& state) const {
  const LiveMatch* live = matched.queue.empty() ? nullptr : state.matches.find(matched.match);
  if (std::shared_ptr<FormedMatch> filled = live != nullptr ? known_as(*live) : nullptr)
    return filled;
  return std::make_shared<FormedMatch>(
      FormedMatch{matched.match, live != nullptr ? or_empty(live->data) : matched.data});
}

void TicketHistory::note_request_id(const Commit& commit) {
  const std::string& id = commit.request.request_id;
  const std::string_view stem =
      std::string_view{id}.substr(0, id.find_last_not_of("0123456789") + 1);
  if (!stem.ends_with('/') || stem == id) return;
  request_ids_.keep(key_of(commit.request.actor, stem), commit.retry_until.value()) = id;
}

std::string TicketHistory::last_request_id(const PlayerId& player, const std::string& stem,
                                           Time now) const {
  const std::string* last = request_ids_.find(key_of(player, stem), now);
  return last != nullptr ? *last : stem;
}

const EntryHistory* TicketHistory::find(const auto& index, auto key, Time now) const {
  const auto found = index.find(key);
  if (found == index.end()) return nullptr;
  const EntryHistory& entry_history = entries_.at(found->second);
  return entry_history.forgotten_at && *entry_history.forgotten_at <= now ? nullptr
                                                                          : &entry_history;
}

const EntryHistory* TicketHistory::entry_with(TicketId ticket, Time now) const {
  return find(by_ticket_, ticket, now);
}

const EntryHistory* TicketHistory::last_entry_of(PartyId party, Time now) const {
  return find(by_party_, party, now);
}

void TicketHistory::begin(const Entry& entry, const State& state) {
  EntryHistory& entry_history =
      entries_[entry.id] = {.settings = entry.settings ? *entry.settings : Settings{},
                            .queued_at = entry.queued_at,
                            .expires_at = entry.expires_at};
  for (const auto& [ticket, player] : entry.tickets) {
    entry_history.players.push_back({player, ticket, entry.id, entry.party,
                                     entry_history.settings.region,
                                     queued_properties(entry, player, state.player(player).party)});
    by_ticket_[ticket] = entry.id;
  }
  if (entry.party) by_party_[*entry.party] = entry.id;
}

EntryHistory& TicketHistory::finish(EntryId entry, Time at) {
  finished_.push_back(entry);
  EntryHistory& entry_history = entries_.at(entry);
  entry_history.finished_at = at;
  entry_history.forgotten_at = at + limits::finished_ticket_life;
  return entry_history;
}

void TicketHistory::forget_by(Time now) {
  request_ids_.sweep(now);
  for (; !finished_.empty() && entries_.at(finished_.front()).forgotten_at <= now;
       finished_.pop_front()) {
    const auto entry_history = entries_.extract(finished_.front());
    for (const QueuedPlayer& share : entry_history.mapped().players) {
      by_ticket_.erase(share.ticket);
      const auto latest = by_party_.find(share.party.value_or(PartyId{}));
      if (latest != by_party_.end() && latest->second == share.entry) by_party_.erase(latest);
    }
  }
}

}  // namespace partylog::server
