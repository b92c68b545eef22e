#pragma once

// The descriptions of what commands and events are made of.

#include <partylog/log/lobby.hpp>
#include <partylog/log/reason.hpp>
#include <partylog/log/rules.hpp>

#include "log/describe/text_kinds.hpp"

/// Describes a struct that is recorded whole: all its fields in order, then the kinds of those that
/// are text.
#define PARTYLOG_VALUE(Type, fields, ...) \
  PARTYLOG_DESCRIBE_ALL_AS(Type, fields)  \
  PARTYLOG_DESCRIBE_TEXT(Type, __VA_ARGS__)

namespace partylog {

PARTYLOG_DESCRIBE_ENUM(Reason, invalid, rate_limited, forbidden, request_id_reused, not_connected,
                       party_not_found, not_in_party, not_leader, stale_version, party_busy,
                       already_in_party, ticket_already_active, self, no_target, already_invited,
                       party_full, already_member, vetoed, not_friends, attitude, too_many_invites,
                       no_invite, not_allowed, no_suggestion, not_member, invalid_code,
                       code_redemption_cooldown, party_enqueue_disabled,
                       party_exceeds_mode_capacity, not_ready, party_member_must_leave, no_ticket,
                       party_ticket_requires_leader_cancel, no_handoff, too_many_request_ids,
                       party_private, approval_needed, party_locked, too_many_members, banned,
                       not_banned, too_many_bans, cooldown, already_asked, too_many_requests,
                       no_request, too_much_data, no_queue, party_size, no_profile, no_region,
                       no_match, in_match, attributes_differ, suspended, not_suspended)
PARTYLOG_DESCRIBE_ENUM(FormsOn, accept, invite, create)
PARTYLOG_DESCRIBE_ENUM(WhoInvites, member, leader)
PARTYLOG_DESCRIBE_ENUM(RepeatInvite, resend, refresh, refuse)
PARTYLOG_DESCRIBE_ENUM(LeaderLeaves, inherit, close)
PARTYLOG_DESCRIBE_ENUM(Attitude, hostile, neutral, friendly)
PARTYLOG_DESCRIBE_ENUM(PartyAccess, invite, request, friends, open, locked)
PARTYLOG_DESCRIBE_ENUM(Mode, match_only, game_session, fleet_allocation)
PARTYLOG_DESCRIBE_ENUM(MatchedBy, engine, host)
PARTYLOG_DESCRIBE_ENUM(MatchState, accepting, playing)

PARTYLOG_VALUE(QueueRules,
               (teams, team_size, min_team_size, fill_wait, party_sizes, rating_gap, rating_step,
                rating_limit, max_ping, ping_step, ping_limit, widen_every, same, accept_within,
                match_ttl, matcher),
               text_kind::label(&QueueRules::same))
PARTYLOG_VALUE(Rules,
               (max_size, forms_on, who_invites, invite_ttl, invites_hold_seats, invite_offline,
                invite_partied, repeat_invite, notify_decline, friends_only, min_attitude,
                accept_moves, leader_leaves, allow_promote, require_connection, offline_grace,
                heartbeat_timeout, require_ready, freeze_while_queued, hold_after_match,
                reconnect_grace, code_ttl, code_player_failures, code_source_failures,
                code_cooldown, queue_enabled, ticket_ttl, handoff_ttl, request_window, max_invites,
                abandon_after, client_rate, check_on_entry, leader_timeout, invite_cooldown,
                code_length, reusable_codes, match_offline, blocks_fail_open, queues),
               text_kind::label(&Rules::queues))
/// The default rules of format 1. A log that is older than a rule has this value for it, as in
/// schema.capnp.
inline Rules format_1_rules() {
  return {.repeat_invite = RepeatInvite::resend,
          .notify_decline = false,
          .offline_grace = Duration::zero(),
          .code_ttl = std::chrono::minutes{5},
          .client_rate = 5,
          .check_on_entry = false,
          .leader_timeout = never,
          .invite_cooldown = Duration::zero(),
          .code_length = 16,
          .reusable_codes = false,
          .match_offline = true};
}

PARTYLOG_VALUE(Settings,
               (mode, fleet, region, game_mode, min_count, max_count, count_multiple,
                allow_cross_region, query, queue),
               text_kind::setting(&Settings::fleet), text_kind::setting(&Settings::region),
               text_kind::setting(&Settings::game_mode), text_kind::query(&Settings::query),
               text_kind::setting(&Settings::queue))
PARTYLOG_VALUE(Properties, (string_properties, numeric_properties, attributes),
               text_kind::properties(&Properties::string_properties),
               text_kind::properties(&Properties::numeric_properties),
               text_kind::properties(&Properties::attributes))
/// `Eraser` has a case of its own for this, and reads neither kind.
PARTYLOG_VALUE(Profile, (player, rating, attributes, avoid),
               text_kind::properties(&Profile::attributes), text_kind::label(&Profile::avoid))
PARTYLOG_VALUE(Seat, (player, team, entry, confirmed))

}  // namespace partylog
