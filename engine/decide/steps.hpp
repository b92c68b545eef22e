#pragma once

// What several commands have in common.

#include "engine/decide/draft.hpp"

namespace partylog {

// Forming a party. Joining one is in joining.hpp.

/// Emits `created` with its size worked out, and returns the new party's id.
PartyId create_party(Draft& draft, Created created);

// Leaving a party.

/// Removes `player`, and settles who leads or whether the party goes on.
void depart(Draft& draft, const PartyRecord& party, const PlayerId& player, Departure cause);
void depart(Draft& draft, const PartyRecord& party, const Kicked& kicked);

void close(Draft& draft, const PartyRecord& party);

/// Closes a party whose members are all about to join another.
void close_for_merge(Draft& draft, const PartyRecord& party);

/// Closes each party that an invite formed, that nobody joined, and whose last invite just ended.
void close_unjoined_parties(Draft& draft);

/// Ends an offline player's invites, requests, party membership and solo queue entry, and marks
/// them gone.
void remove_offline_player(Draft& draft, const Player& player, Departure cause);

/// Likewise for any player, whose sessions and match it ends too.
void evict(Draft& draft, const PlayerId& id);

// Cooldowns, data and ready checks.

/// Starts `cooldown`, if the rules have one. Its `until` is filled in.
void start_cooldown(Draft& draft, Cooldown cooldown);
Verdict check_cooldown(const Draft& draft, const Cooldown& cooldown);

/// Whether `map` stays within the limit on keys once `changes` are applied.
Verdict check_room(const std::shared_ptr<const TextMap>& map, const TextMap& changes);

/// Does nothing to a party without a ready check. The actor counts as ready if `cause` is `passed`,
/// and as not ready if it is `declined`.
void end_ready_check(Draft& draft, const Party& party, ReadyCheckEnd cause);

/// For an actor who is now ready and online: passes their party's ready check, if that waited only
/// for them.
void confirm_ready_check(Draft& draft, const Party& party);

/// Cancels the ready check of each party whose readiness was just cleared, or that just queued.
void cancel_outdated_ready_checks(Draft& draft);

// The queue.

/// `by` counts only if the entry is held for a match, which this calls off.
void end_entry(Draft& draft, EntryId id, QueueEnd cause, std::vector<PlayerId> by = {});

/// Does nothing to a party that is not busy.
void return_to_idle(Draft& draft, const Party& party, QueueEnd cause,
                    std::vector<PlayerId> by = {});

/// Ends the wait of each of `entries`, with a copy of `matched` that has their tokens.
void hand_off(Draft& draft, const std::vector<EntryId>& entries, const Matched& matched);

// The matches of queues.

/// Calls it off, at the cost of the entries that have not confirmed it.
void end_unconfirmed(Draft& draft, const LiveMatch& match);
/// `player` must be playing.
void leave_match(Draft& draft, const Player& player);
/// One that is not playing yet is called off, at nobody's cost.
void end_match(Draft& draft, const LiveMatch& match, MatchEnd cause, const TextMap& data = {});

/// Calls off each match that has just lost an entry, and settles which parties are playing.
void settle_matches(Draft& draft);

}  // namespace partylog
