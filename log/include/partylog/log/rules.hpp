#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <string>

#include <partylog/log/ids.hpp>
#include <partylog/log/queues.hpp>
#include <partylog/log/time.hpp>

namespace partylog {

enum class FormsOn : std::uint8_t { accept, invite, create };
enum class WhoInvites : std::uint8_t { member, leader };
enum class RepeatInvite : std::uint8_t { resend, refresh, refuse };
enum class LeaderLeaves : std::uint8_t { inherit, close };
/// From worst to best.
enum class Attitude : std::uint8_t { hostile, neutral, friendly };

/// How parties behave; docs/rules.md explains each value. The defaults are the `lobby` preset.
/// Later releases add rules.
struct Rules {
  int max_size = 4;
  FormsOn forms_on = FormsOn::accept;
  WhoInvites who_invites = WhoInvites::member;
  Duration invite_ttl = std::chrono::seconds{60};
  bool invites_hold_seats = false;
  bool invite_offline = false;
  bool invite_partied = true;
  RepeatInvite repeat_invite = RepeatInvite::refresh;
  bool notify_decline = true;
  bool friends_only = false;
  Attitude min_attitude = Attitude::hostile;
  bool accept_moves = true;
  LeaderLeaves leader_leaves = LeaderLeaves::inherit;
  bool allow_promote = true;
  bool require_connection = true;
  Duration offline_grace = std::chrono::minutes{2};
  Duration heartbeat_timeout = never;
  bool require_ready = false;
  bool freeze_while_queued = false;
  bool hold_after_match = false;
  Duration reconnect_grace = std::chrono::seconds{60};
  Duration code_ttl = std::chrono::hours{1};
  int code_player_failures = 10;
  int code_source_failures = 100;
  Duration code_cooldown = std::chrono::minutes{15};
  bool queue_enabled = true;
  Duration ticket_ttl = std::chrono::minutes{10};
  Duration handoff_ttl = std::chrono::seconds{30};
  Duration request_window = std::chrono::minutes{10};
  int max_invites = 32;
  Duration abandon_after = std::chrono::hours{24};
  int client_rate = 20;
  bool check_on_entry = true;
  Duration leader_timeout = std::chrono::seconds{20};
  Duration invite_cooldown = std::chrono::seconds{30};
  int code_length = 8;
  bool reusable_codes = true;
  bool match_offline = false;
  bool blocks_fail_open = false;
  /// By name. Once there is one, every entry has to name its queue.
  std::map<std::string, QueueRules> queues{};

  /// The default. A party forms on the first accept, anyone invites, members have a grace to
  /// reconnect, an absent leader hands over, and `veto` is asked at every way in.
  static Rules lobby();
  /// A party forms on the first accept, anyone invites, a disconnect leaves at once, and a hook
  /// that throws blocks nothing.
  static Rules casual();
  /// Parties are created, invites hold seats, and the party closes when its leader leaves.
  static Rules strict();
  /// A party forms with the first invite, and members keep their seat through a reconnect.
  static Rules coop();
  /// Friends and join codes, readiness, and heartbeats in place of connections.
  static Rules ranked();

  friend bool operator==(const Rules&, const Rules&) = default;
};

/// Not part of the API.
struct RuleValueKind {
  static std::string text_of(std::integral auto value) {
    if constexpr (std::same_as<decltype(value), bool>) return value ? "true" : "false";
    return std::to_string(value);
  }
  static std::string text_of(Duration value) { return to_string(value); }
};

/// A rule's value as people write it: `8`, `true`, `leader`, `5m`. A number, a `bool` or a duration
/// converts to it.
using RuleValue = Text<RuleValueKind>;

/// New values by rule name: `{{"max_size", 8}, {"queues.duel.team_size", 1}}`.
using RuleChanges = std::map<std::string, RuleValue>;

}  // namespace partylog
