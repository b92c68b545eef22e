#include "engine/messages.hpp"

#include <algorithm>

#include "log/describe/commands.hpp"
#include "projections/state/target.hpp"

namespace partylog {

std::string_view message_for(Reason reason) {
  switch (reason) {
    case Reason::invalid: return "The command is not valid.";
    case Reason::rate_limited: return "Too many tries at once. Wait a moment.";
    case Reason::forbidden: return "You are not allowed to do that.";
    case Reason::too_many_request_ids: return "Too many commands in a short time. Try again later.";
    case Reason::request_id_reused: return "That request id was already used for another command.";
    case Reason::not_connected: return "You are not connected.";
    case Reason::party_not_found: return "That party was not found.";
    case Reason::not_in_party: return "You are not in a party.";
    case Reason::not_leader: return "Only the leader can do that.";
    case Reason::stale_version: return "The party has changed. Look again and retry.";
    case Reason::party_busy: return "The party cannot do that in its current state.";
    case Reason::already_in_party: return "That player is already in a party.";
    case Reason::ticket_already_active: return "That player is already queueing alone.";
    case Reason::self: return "You cannot invite yourself.";
    case Reason::no_target: return "That player is not online.";
    case Reason::already_invited: return "That player is already invited.";
    case Reason::party_full: return "The party is full.";
    case Reason::already_member: return "That player is already in your party.";
    case Reason::vetoed: return "You cannot party with that player.";
    case Reason::not_friends: return "Only friends can be invited.";
    case Reason::attitude: return "You are not on good enough terms with that player.";
    case Reason::too_many_invites: return "You have too many invites pending.";
    case Reason::no_invite: return "There is no such invite. It may have expired.";
    case Reason::not_allowed: return "The party rules do not allow that.";
    case Reason::no_suggestion: return "That player has not been suggested.";
    case Reason::not_member: return "That player is not in the party.";
    case Reason::invalid_code: return "That code is not valid.";
    case Reason::code_redemption_cooldown: return "Too many wrong codes. Try again later.";
    case Reason::party_enqueue_disabled: return "Parties cannot queue right now.";
    case Reason::party_exceeds_mode_capacity: return "The party is too large for that mode.";
    case Reason::not_ready: return "Not everyone is online and ready.";
    case Reason::party_member_must_leave: return "Leave your party to queue alone.";
    case Reason::no_ticket: return "That ticket is not in the queue.";
    case Reason::party_ticket_requires_leader_cancel:
      return "The leader has to cancel for the whole party.";
    case Reason::no_handoff: return "That match is not waiting for you.";
    case Reason::party_private: return "That party can only be joined by invite.";
    case Reason::approval_needed: return "Ask the leader to let you in.";
    case Reason::party_locked: return "The party is locked.";
    case Reason::too_many_members: return "More seats than that are taken.";
    case Reason::banned: return "That player is banned from the party.";
    case Reason::not_banned: return "That player is not banned.";
    case Reason::too_many_bans: return "The party cannot ban any more players.";
    case Reason::cooldown: return "You were turned down a moment ago. Try again later.";
    case Reason::already_asked: return "You have already asked to join that party.";
    case Reason::too_many_requests: return "Too many requests to join are waiting.";
    case Reason::no_request: return "There is no such request. It may have expired.";
    case Reason::too_much_data: return "There is no room for that much data.";
    case Reason::no_queue: return "The settings name no queue that this game has.";
    case Reason::party_size: return "That queue does not take a party of this size.";
    case Reason::no_profile:
      return "The game could not look up everyone's profile. Try again later.";
    case Reason::no_region: return "There is no region that is close enough for everyone.";
    case Reason::no_match: return "That match is over, or you are not in it.";
    case Reason::in_match: return "You or someone in your party is still in a match.";
    case Reason::attributes_differ:
      return "The members of the party cannot play together in that queue.";
    case Reason::suspended: return "You are suspended.";
    case Reason::not_suspended: return "That player is not suspended.";
  }
  return "The command was refused.";
}

namespace {

std::string_view message_for_not_leading(const Request& request, const Party* own) {
  if (own == nullptr) return message_for(Reason::not_in_party);
  if (own->leader != request.actor) return message_for(Reason::not_leader);
  return is_command<Kick>(request.command)
             ? "You cannot kick yourself. Leave the party instead."
             : "That player no longer leads the party that they would bring.";
}

/// Empty if the reason's own message fits.
std::optional<std::string_view> message_about_match(Reason reason, const Request& request) {
  if (reason == Reason::no_match && request.actor.empty()) return "No such match is being played.";
  if (reason == Reason::party_size && request.actor.empty())
    return "The queue has another number of teams, or a team would have too many players.";
  if (reason == Reason::no_queue && is_command<Match>(request.command))
    return "Give 'teams' for entries that all wait in one queue, and 'entries' for those of none.";
  if (reason == Reason::in_match && is_command<DeclineMatch>(request.command))
    return "The match has begun. Leave it instead.";
  return std::nullopt;
}

}  // namespace

std::string_view message_for(Reason reason, const Request& request, const Party* own) {
  if (reason == Reason::not_leader) return message_for_not_leading(request, own);
  if (const auto about_match = message_about_match(reason, request)) return *about_match;
  if (reason == Reason::self && is_command<Ban, Unban>(request.command))
    return "You cannot ban or unban yourself.";
  if (reason == Reason::banned && is_command<Approve>(request.command))
    return "Someone who would come with that player is banned from the party.";
  if (reason == Reason::banned && is_command<Invite, Suggest>(request.command) &&
      (own == nullptr || std::ranges::count(own->banned, *player_named_by(request.command)) == 0))
    return "That player has banned you.";
  if (reason == Reason::already_in_party && joins_a_party(request.command))
    return "You are already in a party.";
  if (reason == Reason::ticket_already_active &&
      is_command<Create, QueueSolo, Join, Enter, QuickJoin>(request.command))
    return "You are already queueing alone.";
  if (is_command<Accept, Join, Enter, AskToJoin>(request.command)) {
    if (reason == Reason::banned)
      return "That party has banned you, or someone who would come with you.";
    if (reason == Reason::already_member) return "You are already in that party.";
    if (reason == Reason::not_friends) return "Only friends can join that party.";
  }
  return message_for(reason);
}

}  // namespace partylog
