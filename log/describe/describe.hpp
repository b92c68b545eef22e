#pragma once

// The one description of everything that is recorded. A new command, event, field or enumerator
// gets a line here and an entry in schema.capnp.

#include <partylog/log/commit.hpp>

#include "log/describe/reflect.hpp"

namespace partylog {

BOOST_DESCRIBE_ENUM(Reason, invalid, rate_limited, forbidden, request_id_reused, not_connected,
                    party_not_found, not_in_party, not_leader, stale_version, party_busy,
                    already_in_party, ticket_already_active, self, no_target, already_invited,
                    party_full, already_member, vetoed, not_friends, attitude, too_many_invites,
                    no_invite, not_allowed, no_suggestion, not_member, invalid_code,
                    code_redemption_cooldown, party_enqueue_disabled, party_exceeds_mode_capacity,
                    not_ready, party_member_must_leave, no_ticket,
                    party_ticket_requires_leader_cancel, no_handoff)
BOOST_DESCRIBE_ENUM(FormsOn, accept, invite, create)
BOOST_DESCRIBE_ENUM(WhoInvites, member, leader)
BOOST_DESCRIBE_ENUM(RepeatInvite, resend, refresh, refuse)
BOOST_DESCRIBE_ENUM(LeaderLeaves, inherit, close)
BOOST_DESCRIBE_ENUM(Attitude, hostile, neutral, friendly)
BOOST_DESCRIBE_ENUM(Mode, match_only, game_session, fleet_allocation)
BOOST_DESCRIBE_ENUM(TimerKind, invite, code, entry, handoff, grace, heartbeat, abandonment)
BOOST_DESCRIBE_ENUM(InviteEnd, accepted, declined, revoked, expired, superseded, party_closed,
                    player_gone)
BOOST_DESCRIBE_ENUM(SuggestionEnd, approved, dismissed, joined, suggester_left)
BOOST_DESCRIBE_ENUM(Departure, left, moved, disconnected, expired, timed_out, party_closed, removed)
BOOST_DESCRIBE_ENUM(Succession, chosen, inherited)
BOOST_DESCRIBE_ENUM(CodeEnd, revoked, replaced, expired, used_up, party_closed)
BOOST_DESCRIBE_ENUM(QueueEnd, cancelled, failed, expired, member_left, party_closed, player_gone)
BOOST_DESCRIBE_ENUM(HandoffEnd, accepted, expired, requeued)

PARTYLOG_DESCRIBE(Rules, max_size, forms_on, who_invites, invite_ttl, invites_hold_seats,
                  invite_offline, invite_partied, repeat_invite, notify_decline, friends_only,
                  min_attitude, accept_moves, leader_leaves, allow_promote, require_connection,
                  offline_grace, heartbeat_timeout, require_ready, freeze_while_queued,
                  hold_after_match, reconnect_grace, code_ttl, code_player_failures,
                  code_source_failures, code_cooldown, queue_enabled, ticket_ttl, handoff_ttl,
                  request_window, max_invites, abandon_after, client_rate)
PARTYLOG_DESCRIBE(Settings, mode, fleet, region, game_mode, min_count, max_count, count_multiple,
                  allow_cross_region, query)
PARTYLOG_DESCRIBE(Properties, string_properties, numeric_properties, attributes)

PARTYLOG_DESCRIBE(Connect, session, name)
PARTYLOG_DESCRIBE(Disconnect, session)
PARTYLOG_DESCRIBE(Heartbeat)
PARTYLOG_DESCRIBE(Invite, target)
PARTYLOG_DESCRIBE(Accept, invite, from, party)
PARTYLOG_DESCRIBE(Decline, invite, from, party)
PARTYLOG_DESCRIBE(Revoke, invite, target)
PARTYLOG_DESCRIBE(Suggest, target)
PARTYLOG_DESCRIBE(Dismiss, target)
PARTYLOG_DESCRIBE(Create, settings, max_size)
PARTYLOG_DESCRIBE(Leave)
PARTYLOG_DESCRIBE(Kick, target)
PARTYLOG_DESCRIBE(Promote, target)
PARTYLOG_DESCRIBE(Disband)
PARTYLOG_DESCRIBE(CreateCode, max_uses)
PARTYLOG_DESCRIBE(RevokeCode, code_id)
PARTYLOG_DESCRIBE(Join, code, source)
PARTYLOG_DESCRIBE(SetSettings, settings)
PARTYLOG_DESCRIBE(SetReady, ready, properties)
PARTYLOG_DESCRIBE(Queue, settings, ttl)
PARTYLOG_DESCRIBE(Rematch, match, ttl)
PARTYLOG_DESCRIBE(CancelQueue)
PARTYLOG_DESCRIBE(QueueSolo, settings, ttl, properties)
PARTYLOG_DESCRIBE(CancelTicket, ticket)
PARTYLOG_DESCRIBE(AcceptMatch, token)
PARTYLOG_DESCRIBE(Tick)
PARTYLOG_DESCRIBE(Resume)
PARTYLOG_DESCRIBE(SetRules, rules)
PARTYLOG_DESCRIBE(Match, entries, match)
PARTYLOG_DESCRIBE(FailQueue, entry)
PARTYLOG_DESCRIBE(ForceRemove, target, note)
PARTYLOG_DESCRIBE(ForcePromote, target, note)
PARTYLOG_DESCRIBE(ForceDisband, party, note)
PARTYLOG_DESCRIBE(Init)
PARTYLOG_DESCRIBE(Timeout, timer, id, player)
PARTYLOG_DESCRIBE(CountRefusals)
PARTYLOG_DESCRIBE(TakeOver, node)

PARTYLOG_DESCRIBE(Started, log, parent)
PARTYLOG_DESCRIBE(RulesChanged, rules)
PARTYLOG_DESCRIBE(Resumed, offline, gone_at, abandon_at)
PARTYLOG_DESCRIBE(GraceReset, gone_at)
PARTYLOG_DESCRIBE(RefusalCount, reason, count)
PARTYLOG_DESCRIBE(RefusalsCounted, player, since, counts)
PARTYLOG_DESCRIBE(Connected, player, session, name)
PARTYLOG_DESCRIBE(Disconnected, player, session)
PARTYLOG_DESCRIBE(WentOffline, player, gone_at, abandon_at)
PARTYLOG_DESCRIBE(Returned, player)
PARTYLOG_DESCRIBE(Gone, player)
PARTYLOG_DESCRIBE(Invited, invite, from, to, expires_at, repeat)
PARTYLOG_DESCRIBE(InviteRenewed, invite, from, to, expires_at)
PARTYLOG_DESCRIBE(InviteEnded, invite, from, to, cause)
PARTYLOG_DESCRIBE(Suggested, player, by)
PARTYLOG_DESCRIBE(SuggestionEnded, player, by, cause)
PARTYLOG_DESCRIBE(Created, player, max_size, own_max_size, provisional)
PARTYLOG_DESCRIBE(Joined, player)
PARTYLOG_DESCRIBE(Left, player, cause)
PARTYLOG_DESCRIBE(Kicked, player, by)
PARTYLOG_DESCRIBE(Promoted, player, cause)
PARTYLOG_DESCRIBE(Disbanded)
PARTYLOG_DESCRIBE(CodeCreated, code_id, hash, max_uses, expires_at)
PARTYLOG_DESCRIBE(CodeUsed, code_id, player)
PARTYLOG_DESCRIBE(CodeEnded, code_id, cause)
PARTYLOG_DESCRIBE(Misses, count, until, blocked)
PARTYLOG_DESCRIBE(CodeMissed, player, by_player, source, by_source)
PARTYLOG_DESCRIBE(SettingsChanged, settings)
PARTYLOG_DESCRIBE(ReadinessChanged, player, ready, properties)
PARTYLOG_DESCRIBE(TicketHolder, ticket, player)
PARTYLOG_DESCRIBE(Queued, entry, tickets, settings, properties, expires_at)
PARTYLOG_DESCRIBE(QueueEnded, entry, players, cause)
PARTYLOG_DESCRIBE(Handoff, ticket, player, token)
PARTYLOG_DESCRIBE(Matched, entry, match, handoffs, expires_at, held)
PARTYLOG_DESCRIBE(HandoffEnded, ticket, player, cause)
PARTYLOG_DESCRIBE(Released)

PARTYLOG_DESCRIBE(Event, change, party, version)
PARTYLOG_DESCRIBE(Refusal, reason, retry_after)
PARTYLOG_DESCRIBE(Facts, veto, friends, attitude, forbidden, throttled, code_hash, seed, unanswered)
PARTYLOG_DESCRIBE(Request, actor, command, party, expected_version, request_id, origin, client)
// A commit's position is given by its frame.
PARTYLOG_DESCRIBE(Commit, at, generation, release, request, facts, events, refusal, retry_until)

}  // namespace partylog
