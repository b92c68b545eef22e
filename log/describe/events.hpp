#pragma once

// The description of each event. An event without one does not compile.

#include <partylog/log/events.hpp>

#include "log/describe/event_traits.hpp"
#include "log/describe/values.hpp"

/// All the event's fields in order, its `EventTraits`, and the kinds of its text fields.
#define PARTYLOG_EVENT(Type, fields, traits, ...)                      \
  PARTYLOG_VALUE(Type, fields, __VA_ARGS__)                            \
  constexpr EventTraits traits_of(std::type_identity<Type> /*type*/) { \
    using enum VersionEffect;                                          \
    using enum RosterEffect;                                           \
    using enum ReadinessEffect;                                        \
    using enum PushEffect;                                             \
    return EventTraits traits;                                         \
  }

namespace partylog {

PARTYLOG_DESCRIBE_ENUM(SuspensionEnd, lifted, expired)
PARTYLOG_DESCRIBE_ENUM(InviteEnd, accepted, declined, revoked, expired, superseded, party_closed,
                       player_gone)
PARTYLOG_DESCRIBE_ENUM(SuggestionEnd, approved, dismissed, joined, suggester_left)
PARTYLOG_DESCRIBE_ENUM(Departure, left, moved, disconnected, expired, timed_out, party_closed,
                       removed, merged)
PARTYLOG_DESCRIBE_ENUM(Succession, chosen, inherited, absent)
PARTYLOG_DESCRIBE_ENUM(RequestEnd, approved, rejected, withdrawn, expired, superseded, party_closed,
                       player_gone)
PARTYLOG_DESCRIBE_ENUM(ReadyCheckEnd, passed, declined, cancelled, expired)
PARTYLOG_DESCRIBE_ENUM(CodeEnd, revoked, replaced, expired, used_up, party_closed, imported)
PARTYLOG_DESCRIBE_ENUM(QueueEnd, cancelled, failed, expired, member_left, party_closed, player_gone,
                       declined, unconfirmed)
PARTYLOG_DESCRIBE_ENUM(HandoffEnd, accepted, expired, requeued, left, match_ended)
PARTYLOG_DESCRIBE_ENUM(Obstacle, players, attributes, ping, party_sizes, avoided, rating)
PARTYLOG_DESCRIBE_ENUM(MatchEnd, ended, expired, abandoned, called_off, erased)

constexpr bool is_voluntary(Departure cause) {
  switch (cause) {
    case Departure::left:
    case Departure::moved:
    case Departure::merged: return true;
    case Departure::disconnected:
    case Departure::expired:
    case Departure::timed_out:
    case Departure::party_closed:
    case Departure::removed: break;
  }
  return false;
}

/// Whether the handoff was a seat in a match of a queue.
constexpr bool ends_a_seat(HandoffEnd cause) {
  return cause == HandoffEnd::left || cause == HandoffEnd::match_ended;
}

// The log and its host.
PARTYLOG_EVENT(Started, (log, parent), (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(RulesChanged, (rules), (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(Resumed, (offline, gone_at, abandon_at, hand_over_at),
               (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(GraceReset, (gone_at), (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_VALUE(TargetCount, (target, count))
PARTYLOG_VALUE(RefusalCount, (reason, count, first_at, last_at, targets, by_second))
PARTYLOG_EVENT(RefusalsCounted, (player, since, counts),
               (keeps_version, same_roster, keeps_readiness, no_own_push))

// Presence.
PARTYLOG_EVENT(Connected, (player, session, name),
               (keeps_version, same_roster, keeps_readiness, own_push),
               text_kind::client_id(&Connected::session), text_kind::name(&Connected::name))
PARTYLOG_EVENT(Disconnected, (player, session),
               (keeps_version, same_roster, keeps_readiness, no_own_push),
               text_kind::client_id(&Disconnected::session))
PARTYLOG_EVENT(WentOffline, (player, gone_at, abandon_at, hand_over_at),
               (keeps_version, same_roster, keeps_readiness, own_push))
PARTYLOG_EVENT(Returned, (player), (keeps_version, same_roster, keeps_readiness, own_push))
PARTYLOG_EVENT(GraceChanged, (player, gone_at, abandon_at, hand_over_at),
               (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(Gone, (player), (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(Suspended, (player, until),
               (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(Unsuspended, (player, cause),
               (keeps_version, same_roster, keeps_readiness, no_own_push))

// Invites.
PARTYLOG_EVENT(Invited, (invite, from, to, expires_at, repeat, with_party),
               (may_raise_version, same_roster, keeps_readiness, own_push))
constexpr bool moves_version(const Invited& invited) { return !invited.repeat; }
PARTYLOG_EVENT(InviteRenewed, (invite, from, to, expires_at, with_party),
               (keeps_version, same_roster, keeps_readiness, own_push))
PARTYLOG_EVENT(InviteEnded, (invite, from, to, cause),
               (may_raise_version, same_roster, keeps_readiness, own_push))
constexpr bool moves_version(const InviteEnded& ended) {
  return ended.cause == InviteEnd::declined || ended.cause == InviteEnd::revoked;
}
PARTYLOG_EVENT(Suggested, (player, by), (keeps_version, same_roster, keeps_readiness, own_push))
PARTYLOG_EVENT(SuggestionEnded, (player, by, cause),
               (keeps_version, same_roster, keeps_readiness, no_own_push))

// The roster.
PARTYLOG_EVENT(Created, (player, max_size, own_max_size, provisional),
               (raises_version, player_arrives, keeps_readiness, no_own_push))
PARTYLOG_EVENT(Joined, (player), (raises_version, player_arrives, clears_readiness, no_own_push))
PARTYLOG_EVENT(Left, (player, cause),
               (raises_version, player_departs, clears_readiness, no_own_push))
inline Removal removal_in(const Left& left) {
  return {&left.player, enum_name(left.cause), is_voluntary(left.cause)};
}
PARTYLOG_EVENT(Kicked, (player, by, banned),
               (raises_version, player_departs, clears_readiness, no_own_push))
inline Removal removal_in(const Kicked& kicked) {
  return {&kicked.player, kicked.banned ? "banned" : "kicked", false};
}
PARTYLOG_EVENT(Promoted, (player, cause),
               (raises_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(Disbanded, (), (raises_version, same_roster, keeps_readiness, no_own_push))

// Access, requests to join, and bans.
PARTYLOG_EVENT(Configured, (access, listed, max_size, own_max_size),
               (raises_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(JoinRequested, (player, with_party, expires_at),
               (keeps_version, same_roster, keeps_readiness, own_push))
PARTYLOG_EVENT(RequestEnded, (player, leader, cause),
               (keeps_version, same_roster, keeps_readiness, own_push))
PARTYLOG_EVENT(CooldownStarted, (player, target, until),
               (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(Banned, (player, by), (raises_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(Unbanned, (player, by), (raises_version, same_roster, keeps_readiness, no_own_push))

// Data and ready checks.
PARTYLOG_EVENT(DataChanged, (data, tags, clears_readiness, host_data),
               (raises_version, same_roster, may_clear_readiness, no_own_push),
               text_kind::party_data(&DataChanged::data), text_kind::tags(&DataChanged::tags),
               text_kind::party_data(&DataChanged::host_data))
PARTYLOG_EVENT(MemberDataChanged, (player, data, host_data),
               (raises_version, same_roster, keeps_readiness, no_own_push),
               text_kind::member_data(&MemberDataChanged::data),
               text_kind::member_data(&MemberDataChanged::host_data))
PARTYLOG_EVENT(ReadyCheckStarted, (player, ends_at),
               (raises_version, same_roster, clears_readiness, no_own_push))
PARTYLOG_EVENT(ReadyCheckEnded, (cause, waiting_for),
               (raises_version, same_roster, keeps_readiness, own_push))

// Join codes.
PARTYLOG_EVENT(CodeCreated, (code_id, hash, max_uses, expires_at),
               (raises_version, same_roster, keeps_readiness, no_own_push),
               text_kind::code_hash(&CodeCreated::hash))
PARTYLOG_EVENT(CodeUsed, (code_id, player),
               (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(CodeBarred, (code_id, player),
               (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(CodeEnded, (code_id, cause),
               (may_raise_version, same_roster, keeps_readiness, no_own_push))
constexpr bool moves_version(const CodeEnded& ended) { return ended.cause == CodeEnd::revoked; }
PARTYLOG_VALUE(Misses, (count, until, blocked))
PARTYLOG_EVENT(CodeMissed, (player, by_player, source, by_source),
               (keeps_version, same_roster, keeps_readiness, no_own_push),
               text_kind::source(&CodeMissed::source))

// The queue.
PARTYLOG_EVENT(SettingsChanged, (settings),
               (raises_version, same_roster, clears_readiness, no_own_push))
PARTYLOG_EVENT(ReadinessChanged, (player, ready, properties),
               (raises_version, same_roster, keeps_readiness, no_own_push),
               text_kind::properties(&ReadinessChanged::properties))
PARTYLOG_VALUE(TicketHolder, (ticket, player))
PARTYLOG_EVENT(Queued, (entry, tickets, settings, properties, expires_at),
               (raises_version, same_roster, keeps_readiness, own_push),
               text_kind::properties(&Queued::properties))
PARTYLOG_EVENT(QueueEnded, (entry, players, cause, by),
               (raises_version, same_roster, clears_readiness, own_push))
PARTYLOG_EVENT(EntryHeld, (entry, players, match, until),
               (keeps_version, same_roster, keeps_readiness, no_own_push),
               text_kind::match(&EntryHeld::match))
PARTYLOG_EVENT(EntryReturned, (entry, players, match),
               (keeps_version, same_roster, keeps_readiness, no_own_push),
               text_kind::match(&EntryReturned::match))
PARTYLOG_EVENT(EntryWaited, (entry, players, cause, found, allowed, avoided),
               (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_VALUE(Handoff, (ticket, player, token), text_kind::label(&Handoff::token))
PARTYLOG_EVENT(Matched, (entry, match, handoffs, expires_at, held, data, queue, waited),
               (raises_version, same_roster, clears_readiness, own_push),
               text_kind::match(&Matched::match), text_kind::match_data(&Matched::data),
               text_kind::label(&Matched::queue))
PARTYLOG_EVENT(HandoffEnded, (ticket, player, cause),
               (keeps_version, same_roster, keeps_readiness, own_push))
PARTYLOG_EVENT(Released, (), (raises_version, same_roster, clears_readiness, no_own_push))
PARTYLOG_EVENT(PartyPlaying, (), (raises_version, same_roster, keeps_readiness, no_own_push))

// The matches of queues.
PARTYLOG_EVENT(MatchFormed, (match, queue, region, teams, seats, state, ends_at, data),
               (keeps_version, same_roster, keeps_readiness, own_push),
               text_kind::match(&MatchFormed::match), text_kind::match_data(&MatchFormed::data),
               text_kind::label(&MatchFormed::queue), text_kind::setting(&MatchFormed::region))
PARTYLOG_EVENT(MatchConfirmed, (match, player),
               (keeps_version, same_roster, keeps_readiness, own_push),
               text_kind::match(&MatchConfirmed::match))
PARTYLOG_EVENT(MatchStarted, (match, ends_at),
               (keeps_version, same_roster, keeps_readiness, own_push),
               text_kind::match(&MatchStarted::match))
PARTYLOG_EVENT(MatchDataChanged, (match, data),
               (keeps_version, same_roster, keeps_readiness, own_push),
               text_kind::match(&MatchDataChanged::match),
               text_kind::match_data(&MatchDataChanged::data))
PARTYLOG_EVENT(MatchEntered, (match, player),
               (keeps_version, same_roster, keeps_readiness, no_own_push),
               text_kind::match(&MatchEntered::match))
PARTYLOG_EVENT(MatchLeft, (match, player), (keeps_version, same_roster, keeps_readiness, own_push),
               text_kind::match(&MatchLeft::match))
PARTYLOG_EVENT(BackfillOpened, (match), (keeps_version, same_roster, keeps_readiness, no_own_push),
               text_kind::match(&BackfillOpened::match))
PARTYLOG_EVENT(MatchFilled, (match, seats, full),
               (keeps_version, same_roster, keeps_readiness, own_push),
               text_kind::match(&MatchFilled::match))
PARTYLOG_EVENT(MatchEnded, (match, cause, data),
               (keeps_version, same_roster, keeps_readiness, own_push),
               text_kind::match(&MatchEnded::match), text_kind::match_data(&MatchEnded::data))

// Erasure.
PARTYLOG_EVENT(ErasureRequested, (players),
               (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(PartyRedacted, (players, last_match),
               (keeps_version, same_roster, keeps_readiness, no_own_push),
               text_kind::match(&PartyRedacted::last_match))
PARTYLOG_EVENT(HandoffRedacted, (ticket, player, match, data),
               (keeps_version, same_roster, keeps_readiness, own_push),
               text_kind::match(&HandoffRedacted::match),
               text_kind::match_data(&HandoffRedacted::data))
PARTYLOG_EVENT(ProfileRedacted, (player),
               (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(Forgotten, (through), (keeps_version, same_roster, keeps_readiness, no_own_push))
PARTYLOG_EVENT(ErasureFinished, (through),
               (keeps_version, same_roster, keeps_readiness, no_own_push))

template <class Kind>
inline constexpr EventTraits traits_for = traits_of(std::type_identity<Kind>{});

// These look up the traits of any event.

/// Whether it raises the version of its party.
bool raises_version(const Event& event);
bool clears_readiness(const Event& event);
/// Who takes a seat; null if nobody does.
const PlayerId* arrival_by(const Event& event);
std::optional<Removal> removal_by(const Event& event);
/// Who loses a seat against their will; null if nobody does.
const PlayerId* eviction_by(const Event& event);
/// Whether it takes `player` out of a party.
bool removes(const Event& event, const PlayerId& player);

template <class... Kinds>
bool is_any(const Event& event) {
  return ((event.as<Kinds>() != nullptr) || ...);
}

/// Whether it is about a whole match, and so changes no record of a player or a party.
inline bool is_of_match(const Event& event) {
  return is_any<MatchFormed, MatchConfirmed, MatchStarted, MatchDataChanged, MatchEntered,
                MatchLeft, BackfillOpened, MatchFilled, MatchEnded>(event);
}

}  // namespace partylog
