#include <partylog/log/rules.hpp>

namespace partylog {

using namespace std::chrono_literals;

Rules Rules::lobby() {
  return {.repeat_invite = RepeatInvite::refresh,
          .notify_decline = true,
          .offline_grace = 2min,
          .code_ttl = 1h,
          .client_rate = 20,
          .check_on_entry = true,
          .leader_timeout = 20s,
          .invite_cooldown = 30s,
          .code_length = 8,
          .reusable_codes = true};
}

Rules Rules::casual() { return {}; }

Rules Rules::strict() {
  return {.max_size = 8,
          .forms_on = FormsOn::create,
          .who_invites = WhoInvites::leader,
          .invite_ttl = never,
          .invites_hold_seats = true,
          .invite_offline = true,
          .invite_partied = false,
          .repeat_invite = RepeatInvite::refresh,
          .notify_decline = true,
          .accept_moves = false,
          .leader_leaves = LeaderLeaves::close,
          .offline_grace = never,
          .freeze_while_queued = true,
          .client_rate = 30};
}

Rules Rules::coop() {
  return {.forms_on = FormsOn::invite,
          .who_invites = WhoInvites::leader,
          .invite_partied = false,
          .repeat_invite = RepeatInvite::refuse,
          .notify_decline = true,
          .min_attitude = Attitude::neutral,
          .offline_grace = 2min};
}

Rules Rules::ranked() {
  return {.max_size = 8,
          .forms_on = FormsOn::create,
          .who_invites = WhoInvites::leader,
          .invite_ttl = 5min,
          .invite_offline = true,
          .repeat_invite = RepeatInvite::refresh,
          .notify_decline = true,
          .friends_only = true,
          .accept_moves = false,
          .allow_promote = false,
          .require_connection = false,
          .offline_grace = never,
          .heartbeat_timeout = 30s,
          .require_ready = true,
          .hold_after_match = true,
          .client_rate = 30};
}

}  // namespace partylog
