#pragma once

// What several commands have in common.

#include "engine/decide/draft.hpp"

namespace partylog {

// Joining a party.

/// Seats that are not free for `player`: members, and others' invites if those hold seats.
int seats_taken(const Draft& draft, const PartyRecord& party, const PlayerId& player);

/// Whether the actor can join `party`; null stands for a new party led by `founder`.
Verdict check_joining(const Draft& draft, const PartyRecord* party, const PlayerId& founder);

/// Moves the actor out of any old party and into `party`, or a new one led by `founder`.
void join(Draft& draft, const PartyRecord* party, const PlayerId& founder);

/// Emits `created` with its size worked out, and returns the new party's id.
PartyId create_party(Draft& draft, Created created);

// Leaving a party.

/// Removes `player`, and settles who leads or whether the party goes on.
void depart(Draft& draft, const PartyRecord& party, const PlayerId& player, Departure cause);
void depart(Draft& draft, const PartyRecord& party, const Kicked& kicked);

void close(Draft& draft, const PartyRecord& party);

/// Closes each party that an invite formed, that nobody joined, and whose last invite just ended.
void close_unjoined_parties(Draft& draft);

/// Ends an offline player's invites, party membership and solo queue entry, and marks them gone.
void remove_offline_player(Draft& draft, const Player& player, Departure cause);

// The queue.

void end_entry(Draft& draft, EntryId id, QueueEnd cause);

/// Does nothing to a party that is idle.
void return_to_idle(Draft& draft, const Party& party, QueueEnd cause);

}  // namespace partylog
