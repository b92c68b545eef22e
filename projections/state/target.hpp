#pragma once

#include <ranges>

#include "projections/state/state.hpp"

namespace partylog {

/// The players, parties and invite that a request is aimed at, in the state before it. It points
/// into both.
struct Target {
  Target(const State& state, const Request& request);

  const PlayerId& actor;
  /// The actor's party.
  const PartyRecord* own;
  /// The party that they are joining or answering, that an operator acts on, or that holds up a
  /// match; else their own.
  const PartyRecord* party;
  const PendingInvite* invite = nullptr;
  /// The command's `target`; empty if it has none.
  PlayerId player;

  /// Who would join `party`; empty unless the command is a way in, or asks for one.
  PlayerId joiner;
  /// The party that the joiner would bring along.
  const PartyRecord* merging = nullptr;

  /// `player` if there is one, else the actor.
  const PlayerId& subject() const { return player.empty() ? actor : player; }
  std::optional<PartyId> party_id() const {
    return party != nullptr ? std::optional{party->id} : std::nullopt;
  }
};

/// Whether an `Accept` or a `Decline` means this invite, its party aside.
bool picks(const auto& answer, const PendingInvite& invite) {
  return (!answer.invite || answer.invite == invite.id) &&
         (!answer.from || answer.from == invite.from);
}

/// The newest invite to `player` that the answer means, and that `is_usable`; null if there is
/// none.
const PendingInvite* invite_meant(const State& state, const PlayerId& player, const auto& answer,
                                  const auto& is_usable) {
  for (const PendingInvite* invite : state.player(player).received | std::views::reverse) {
    if (!picks(answer, *invite) || !is_usable(*invite)) continue;
    const Party* party = state.destination(*invite);
    if (!answer.party || (party != nullptr && party->id == answer.party)) return invite;
  }
  return nullptr;
}

const PendingInvite* invite_meant(const State& state, const PlayerId& player, const auto& answer) {
  return invite_meant(state, player, answer, [](const PendingInvite& /*invite*/) { return true; });
}

bool may_invite(const State& state, const Rules& rules, const PlayerId& player);

/// As `invite_meant`, among those that still lead somewhere.
const PendingInvite* invite_to_accept(const State& state, const Rules& rules,
                                      const PlayerId& player, const Accept& answer);

/// Those under which a command would queue `party`, or its actor alone. Null for the defaults.
std::shared_ptr<const Settings> settings_meant(const Command& command, const PartyRecord* party);

/// The other player whom a command names; null if it names none.
const PlayerId* player_named_by(const Command& command);

}  // namespace partylog
