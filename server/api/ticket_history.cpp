#include "server/api/ticket_history.hpp"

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

TicketHistory::TicketHistory(const State& state) {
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
    if (const auto* updated = event.as<MatchDataChanged>()) {
      const LiveMatch& live = *state.matches.find(updated->match);
      if (const std::shared_ptr<FormedMatch> formed = known_as(live))
        formed->data = or_empty(live.data);
    }
  }
  if (commit.retry_until) note_request_id(commit);
  forget_by(commit.at);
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
  return std::make_shared<FormedMatch>(FormedMatch{
      matched.match, state.time, live != nullptr ? or_empty(live->data) : matched.data});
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
