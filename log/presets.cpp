#include <partylog/log/rules.hpp>

#include "log/describe/values.hpp"

namespace partylog {

using namespace std::chrono_literals;

namespace {

/// What the presets that follow other party systems start from. It has none of the lobby's extras.
Rules plain_rules() {
  Rules rules = format_1_rules();
  rules.match_offline = false;
  return rules;
}

}  // namespace

Rules Rules::lobby() { return {}; }

Rules Rules::casual() {
  Rules rules = plain_rules();
  rules.blocks_fail_open = true;
  return rules;
}

Rules Rules::strict() {
  Rules rules = plain_rules();
  rules.max_size = 8;
  rules.forms_on = FormsOn::create;
  rules.who_invites = WhoInvites::leader;
  rules.invite_ttl = never;
  rules.invites_hold_seats = true;
  rules.invite_offline = true;
  rules.invite_partied = false;
  rules.repeat_invite = RepeatInvite::refresh;
  rules.notify_decline = true;
  rules.accept_moves = false;
  rules.leader_leaves = LeaderLeaves::close;
  rules.offline_grace = never;
  rules.freeze_while_queued = true;
  rules.client_rate = 30;
  return rules;
}

Rules Rules::coop() {
  Rules rules = plain_rules();
  rules.forms_on = FormsOn::invite;
  rules.who_invites = WhoInvites::leader;
  rules.invite_partied = false;
  rules.repeat_invite = RepeatInvite::refuse;
  rules.notify_decline = true;
  rules.min_attitude = Attitude::neutral;
  rules.offline_grace = 2min;
  return rules;
}

Rules Rules::ranked() {
  Rules rules = plain_rules();
  rules.max_size = 8;
  rules.forms_on = FormsOn::create;
  rules.who_invites = WhoInvites::leader;
  rules.invite_ttl = 5min;
  rules.invite_offline = true;
  rules.repeat_invite = RepeatInvite::refresh;
  rules.notify_decline = true;
  rules.friends_only = true;
  rules.accept_moves = false;
  rules.allow_promote = false;
  rules.require_connection = false;
  rules.offline_grace = never;
  rules.heartbeat_timeout = 30s;
  rules.require_ready = true;
  rules.hold_after_match = true;
  rules.client_rate = 30;
  return rules;
}

}  // namespace partylog
