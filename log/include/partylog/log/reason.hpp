#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <partylog/log/time.hpp>

namespace partylog {

/// Why a command was refused. Later releases add reasons: give every `switch` a `default`.
enum class Reason : std::uint8_t {
  invalid,
  rate_limited,
  forbidden,
  request_id_reused,
  not_connected,
  party_not_found,
  not_in_party,
  not_leader,
  stale_version,
  party_busy,
  already_in_party,
  ticket_already_active,
  self,
  no_target,
  already_invited,
  party_full,
  already_member,
  vetoed,
  not_friends,
  attitude,
  too_many_invites,
  no_invite,
  not_allowed,
  no_suggestion,
  not_member,
  invalid_code,
  code_redemption_cooldown,
  party_enqueue_disabled,
  party_exceeds_mode_capacity,
  not_ready,
  party_member_must_leave,
  no_ticket,
  party_ticket_requires_leader_cancel,
  no_handoff,
  too_many_request_ids,
  party_private,
  approval_needed,
  party_locked,
  too_many_members,
  banned,
  not_banned,
  too_many_bans,
  cooldown,
  already_asked,
  too_many_requests,
  no_request,
  too_much_data,
  no_queue,
  party_size,
  no_profile,
  no_region,
  no_match,
  in_match,
  attributes_differ,
  suspended,
  not_suspended,
};

/// The enumerator's name, as JSON and the command line spell it.
std::string_view name_of(Reason reason);

struct Refusal {
  Reason reason{};
  /// How long to wait, where waiting is the cure.
  std::optional<Duration> retry_after{};

  friend bool operator==(const Refusal&, const Refusal&) = default;
};

}  // namespace partylog
