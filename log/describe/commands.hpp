#pragma once

// The description of each command. Its name, JSON, stored form, validation and erasure all follow
// from it, and a command without one does not compile.

#include <partylog/log/commands.hpp>

#include "log/describe/values.hpp"

/// All the command's fields in order, who may send it, and the kinds of its text fields.
#define PARTYLOG_COMMAND(Type, fields, sender, ...) \
  PARTYLOG_VALUE(Type, fields, __VA_ARGS__)         \
  constexpr Sender sender_of(std::type_identity<Type> /*type*/) { return sender; }

namespace partylog {

enum class Sender : std::uint8_t {
  /// The request's actor, who is refused while offline.
  online_player,
  /// The request's actor, online or not.
  any_player,
  /// The game's server. The request has no actor and no conditions.
  host,
  /// An operator. The request has no actor, but may name the party and the version that it expects.
  admin,
  /// Nobody outside the engine.
  engine,
};

PARTYLOG_DESCRIBE_ENUM(TimerKind, invite, code, entry, handoff, grace, heartbeat, abandonment,
                       request, ready_check, lead, suspension)

// Presence.
PARTYLOG_COMMAND(Connect, (session, name), Sender::any_player,
                 text_kind::client_id(&Connect::session), text_kind::name(&Connect::name))
PARTYLOG_COMMAND(Disconnect, (session, all), Sender::any_player,
                 text_kind::client_id(&Disconnect::session))
PARTYLOG_COMMAND(Heartbeat, (), Sender::online_player)

// Invites.
PARTYLOG_COMMAND(Invite, (target, with_party), Sender::online_player)
PARTYLOG_COMMAND(Accept, (invite, from, party), Sender::online_player)
PARTYLOG_COMMAND(Decline, (invite, from, party), Sender::online_player)
PARTYLOG_COMMAND(Revoke, (invite, target), Sender::online_player)
PARTYLOG_COMMAND(Suggest, (target), Sender::online_player)
PARTYLOG_COMMAND(Dismiss, (target), Sender::online_player)

// The roster.
PARTYLOG_COMMAND(Create, (settings, max_size, access, listed, data, tags), Sender::online_player,
                 text_kind::party_data(&Create::data), text_kind::tags(&Create::tags))
PARTYLOG_COMMAND(Leave, (), Sender::online_player)
PARTYLOG_COMMAND(Kick, (target), Sender::online_player)
PARTYLOG_COMMAND(Promote, (target), Sender::online_player)
PARTYLOG_COMMAND(Disband, (), Sender::online_player)

// Access, requests to join, and bans.
PARTYLOG_COMMAND(Configure, (access, listed, max_size), Sender::online_player)
PARTYLOG_COMMAND(Enter, (party, player, with_party), Sender::online_player)
PARTYLOG_COMMAND(AskToJoin, (party, player, with_party), Sender::online_player)
PARTYLOG_COMMAND(QuickJoin, (tags), Sender::online_player, text_kind::tags(&QuickJoin::tags))
PARTYLOG_COMMAND(Approve, (target), Sender::online_player)
PARTYLOG_COMMAND(Reject, (target), Sender::online_player)
PARTYLOG_COMMAND(Withdraw, (party), Sender::online_player)
PARTYLOG_COMMAND(Ban, (target), Sender::online_player)
PARTYLOG_COMMAND(Unban, (target), Sender::online_player)

// Data and ready checks.
PARTYLOG_COMMAND(SetData, (data, tags, keep_ready), Sender::online_player,
                 text_kind::party_data(&SetData::data), text_kind::tags(&SetData::tags))
PARTYLOG_COMMAND(SetMemberData, (data), Sender::online_player,
                 text_kind::member_data(&SetMemberData::data))
PARTYLOG_COMMAND(StartReadyCheck, (ttl), Sender::online_player)

// Join codes.
PARTYLOG_COMMAND(CreateCode, (max_uses), Sender::online_player)
PARTYLOG_COMMAND(RevokeCode, (code_id), Sender::online_player)
PARTYLOG_COMMAND(Join, (code, source), Sender::online_player, text_kind::join_code(&Join::code),
                 text_kind::source(&Join::source))

// The queue.
PARTYLOG_COMMAND(SetSettings, (settings), Sender::online_player)
PARTYLOG_COMMAND(SetReady, (ready, properties), Sender::online_player,
                 text_kind::properties(&SetReady::properties))
PARTYLOG_COMMAND(Queue, (settings, ttl), Sender::online_player)
PARTYLOG_COMMAND(Rematch, (match, ttl), Sender::online_player, text_kind::match(&Rematch::match))
PARTYLOG_COMMAND(CancelQueue, (), Sender::online_player)
PARTYLOG_COMMAND(QueueSolo, (settings, ttl, properties), Sender::online_player,
                 text_kind::properties(&QueueSolo::properties))
PARTYLOG_COMMAND(CancelTicket, (ticket), Sender::online_player)
PARTYLOG_COMMAND(AcceptMatch, (token), Sender::online_player, text_kind::token(&AcceptMatch::token))

// A match of a queue.
PARTYLOG_COMMAND(ConfirmMatch, (match), Sender::online_player,
                 text_kind::optional_match(&ConfirmMatch::match))
PARTYLOG_COMMAND(DeclineMatch, (match), Sender::online_player,
                 text_kind::optional_match(&DeclineMatch::match))
PARTYLOG_COMMAND(LeaveMatch, (match), Sender::any_player,
                 text_kind::optional_match(&LeaveMatch::match))

// The host and its operators.
PARTYLOG_COMMAND(Tick, (), Sender::host)
PARTYLOG_COMMAND(Resume, (), Sender::host)
PARTYLOG_COMMAND(SetRules, (rules), Sender::host, text_kind::label(&SetRules::rules))
PARTYLOG_COMMAND(Match, (entries, match, data, teams, region), Sender::host,
                 text_kind::match(&Match::match), text_kind::match_data(&Match::data),
                 text_kind::setting(&Match::region))
PARTYLOG_COMMAND(SetMatch, (match, data), Sender::host, text_kind::match(&SetMatch::match),
                 text_kind::match_data(&SetMatch::data))
PARTYLOG_COMMAND(Backfill, (match), Sender::host, text_kind::match(&Backfill::match))
PARTYLOG_COMMAND(EndMatch, (match, data), Sender::host, text_kind::match(&EndMatch::match),
                 text_kind::match_data(&EndMatch::data))
PARTYLOG_COMMAND(FailQueue, (entry, note), Sender::host, text_kind::optional_note(&FailQueue::note))
PARTYLOG_COMMAND(SetHostData, (party, data), Sender::admin,
                 text_kind::party_data(&SetHostData::data))
PARTYLOG_COMMAND(SetHostMemberData, (target, data), Sender::admin,
                 text_kind::member_data(&SetHostMemberData::data))
PARTYLOG_COMMAND(ForceRemove, (target, note), Sender::admin,
                 text_kind::operator_note(&ForceRemove::note))
PARTYLOG_COMMAND(ForcePromote, (target, note), Sender::admin,
                 text_kind::operator_note(&ForcePromote::note))
PARTYLOG_COMMAND(ForceDisband, (party, note), Sender::admin,
                 text_kind::operator_note(&ForceDisband::note))
PARTYLOG_COMMAND(Suspend, (target, note, ttl), Sender::host,
                 text_kind::operator_note(&Suspend::note))
PARTYLOG_COMMAND(Unsuspend, (target, note), Sender::host,
                 text_kind::operator_note(&Unsuspend::note))
PARTYLOG_COMMAND(Erase, (players), Sender::host)

// The engine.
PARTYLOG_COMMAND(Init, (), Sender::engine)
PARTYLOG_COMMAND(Timeout, (timer, id, player), Sender::engine)
PARTYLOG_COMMAND(CountRefusals, (), Sender::engine)
PARTYLOG_COMMAND(NoteWait, (), Sender::engine)
PARTYLOG_COMMAND(TakeOver, (node), Sender::engine, text_kind::label(&TakeOver::node))
PARTYLOG_COMMAND(DropCode, (code_id), Sender::engine)
PARTYLOG_COMMAND(Evict, (player), Sender::engine)
PARTYLOG_COMMAND(Redact, (), Sender::engine)
PARTYLOG_COMMAND(Forget, (through, players, key, words, texts), Sender::engine,
                 text_kind::label(&Forget::key), text_kind::label(&Forget::words),
                 text_kind::label(&Forget::texts))
PARTYLOG_COMMAND(FinishErasure, (through), Sender::engine)

template <class Kind>
inline constexpr Sender sender_for = sender_of(std::type_identity<Kind>{});

inline Sender sender_of(const Command& command) {
  return std::visit([]<class Kind>(const Kind& /*command*/) { return sender_for<Kind>; }, command);
}

template <class... Kinds>
bool is_command(const Command& command) {
  return (std::holds_alternative<Kinds>(command) || ...);
}

/// Whether it puts its actor into a party.
inline bool joins_a_party(const Command& command) {
  return is_command<Create, Accept, Join, Enter, QuickJoin>(command);
}

/// The id in a command's or an event's field `match`; empty if it has none.
template <class... Kinds>
std::string_view match_in(const std::variant<Kinds...>& held) {
  return std::visit(
      [](const auto& content) -> std::string_view {
        if constexpr (requires { content.match; }) return content.match;
        return {};
      },
      held);
}

}  // namespace partylog
