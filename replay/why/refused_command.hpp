#pragma once

#include "replay/why/context.hpp"

namespace partylog {

/// Which players, parties and invite a refused command was aimed at, in the state before it.
struct RefusedCommand {
  explicit RefusedCommand(const ExplanationContext& context);

  const PlayerId& actor;
  /// The actor's party.
  const PartyRecord* own;
  /// The party that they were joining or answering, else their own.
  const PartyRecord* party;
  const PendingInvite* invite = nullptr;
  /// The player whom the command names, if it has a `target`.
  PlayerId target;

  /// Who would have joined `party`; empty unless the command is a way in, or asks for one.
  PlayerId joiner;
  /// The party that the joiner would have brought along.
  const PartyRecord* merging = nullptr;

  /// The target if there is one, else the actor.
  const PlayerId& subject() const { return target.empty() ? actor : target; }
};

/// Whether an `Accept` or a `Decline` means this invite, its party aside.
bool picks(const auto& answer, const PendingInvite& invite) {
  return (!answer.invite || answer.invite == invite.id) &&
         (!answer.from || answer.from == invite.from);
}

// lobby_refusals.cpp. Each gives a sentence without its full stop.

std::string explain_access(const ExplanationContext& context, const RefusedCommand& refused);
std::string explain_ban(const ExplanationContext& context, const RefusedCommand& refused);
std::string explain_no_ban(const ExplanationContext& context, const RefusedCommand& refused);
std::string explain_cooldown(const ExplanationContext& context, const RefusedCommand& refused);
/// For `already_asked` and `no_request`.
std::string explain_request(const ExplanationContext& context, const RefusedCommand& refused);
std::string explain_many_requests(const ExplanationContext& context, const RefusedCommand& refused);
std::string explain_much_data(const ExplanationContext& context, const RefusedCommand& refused);
/// Why `enter` or `ask_to_join` found no party. Empty for another command.
std::string explain_no_party(const ExplanationContext& context);

}  // namespace partylog
