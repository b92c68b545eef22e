#include "replay/narration/plain_words.hpp"

#include <array>

#include "replay/narration/wording.hpp"

namespace partylog {
namespace {

/// True of `alice` and `player12`, and false of a UUID or an account's number.
bool reads_as_a_name(std::string_view id) {
  constexpr std::size_t longest = 20;
  constexpr std::string_view digits = "0123456789";
  const std::size_t stem = std::min(id.find_first_of(digits), id.size());
  return id.size() <= longest && stem > id.size() - stem &&
         id.find_first_not_of(digits, stem) == std::string_view::npos;
}

class PlainAttempt {
 public:
  explicit PlainAttempt(const Acquaintances& people) : people_(people) {}

  std::string operator()(const Connect& /*command*/) const { return "go online"; }
  std::string operator()(const Invite& command) const { return "invite " + whom(command); }
  std::string operator()(const Accept& command) const { return "accept " + invitation(command); }
  std::string operator()(const Decline& command) const { return "decline " + invitation(command); }
  std::string operator()(const Revoke& /*command*/) const { return "take back an invitation"; }
  std::string operator()(const Suggest& command) const {
    return "suggest inviting " + whom(command);
  }
  std::string operator()(const Dismiss& /*command*/) const { return "dismiss a suggestion"; }
  std::string operator()(const Create& /*command*/) const { return "start a party"; }
  std::string operator()(const Leave& /*command*/) const { return "leave a party"; }
  std::string operator()(const Kick& command) const { return "kick " + whom(command); }
  std::string operator()(const Promote& command) const {
    return fmt::format("make {} the leader", whom(command));
  }
  std::string operator()(const Disband& /*command*/) const { return "disband a party"; }
  std::string operator()(const Enter& command) const { return "join " + party(command); }
  std::string operator()(const QuickJoin& /*command*/) const { return "join an open party"; }
  std::string operator()(const AskToJoin& command) const {
    return "request a place in " + party(command);
  }
  std::string operator()(const Approve& command) const {
    return fmt::format("let {} join", whom(command));
  }
  std::string operator()(const Reject& /*command*/) const { return "turn down a request to join"; }
  std::string operator()(const Withdraw& /*command*/) const {
    return "take back a request to join";
  }
  std::string operator()(const Ban& command) const { return "ban " + whom(command); }
  std::string operator()(const Unban& command) const { return "lift the ban on " + whom(command); }
  std::string operator()(const Configure& /*command*/) const { return change_settings; }
  std::string operator()(const SetData& /*command*/) const { return change_settings; }
  std::string operator()(const SetSettings& /*command*/) const { return change_settings; }
  std::string operator()(const SetMemberData& /*command*/) const {
    return "change your details in a party";
  }
  std::string operator()(const StartReadyCheck& /*command*/) const { return "start a ready check"; }
  std::string operator()(const CreateCode& /*command*/) const { return "create a party code"; }
  std::string operator()(const RevokeCode& /*command*/) const { return "cancel a party code"; }
  std::string operator()(const Join& /*command*/) const { return "join a party with a code"; }
  std::string operator()(const SetReady& command) const {
    return command.ready ? "mark yourself as ready" : "mark yourself as not ready";
  }
  std::string operator()(const Queue& /*command*/) const { return "queue with a party"; }
  std::string operator()(const Rematch& /*command*/) const { return "queue for a rematch"; }
  std::string operator()(const QueueSolo& /*command*/) const { return "queue alone"; }
  std::string operator()(const CancelQueue& /*command*/) const { return "leave the queue"; }
  std::string operator()(const CancelTicket& /*command*/) const { return "leave the queue"; }
  std::string operator()(const AcceptMatch& /*command*/) const { return "accept a match"; }
  std::string operator()(const ConfirmMatch& /*command*/) const { return "confirm a match"; }
  std::string operator()(const DeclineMatch& /*command*/) const { return "decline a match"; }
  std::string operator()(const LeaveMatch& /*command*/) const { return "leave a match"; }
  std::string operator()(const auto& /*command*/) const { return "do something in a party"; }

 private:
  static constexpr const char* change_settings = "change a party's settings";

  std::string whom(const auto& command) const {
    return command.target == people_.viewer() ? "yourself" : people_.called(command.target);
  }
  std::string invitation(const auto& answer) const {
    return answer.from && *answer.from != people_.viewer()
               ? "an invitation from " + people_.called(*answer.from)
               : "an invitation";
  }
  std::string party(const auto& command) const {
    return command.player && *command.player != people_.viewer()
               ? people_.called(*command.player) + "'s party"
               : "a party";
  }

  const Acquaintances& people_;
};

}  // namespace

void Acquaintances::meet(const PlayerId& player, std::string name) {
  if (!name.empty()) names_[player] = std::move(name);
}

std::string Acquaintances::name_of(const PlayerId& player) const {
  if (const auto found = names_.find(player); found != names_.end()) return found->second;
  return reads_as_a_name(player) ? player.str() : "";
}

std::string Acquaintances::called(const std::vector<PlayerId>& players) const {
  constexpr std::size_t most_named = 6;
  std::vector<std::string> words;
  std::int64_t others = 0;
  for (const PlayerId& player : players) {
    if (player == viewer_) continue;
    if (std::string name = name_of(player); !name.empty() && words.size() < most_named) {
      words.push_back(std::move(name));
    } else {
      ++others;
    }
  }
  if (others > 0) words.push_back(others == 1 ? "another player" : counted(others, "other player"));
  if (std::ranges::count(players, viewer_) > 0) words.emplace_back("you");
  return listed(words);
}

std::string plain_attempt(const Command& command, const Acquaintances& people) {
  return std::visit(PlainAttempt{people}, command);
}

std::string plain_reason(Reason reason) {
  using enum Reason;
  switch (reason) {
    case invalid:
    case request_id_reused: return "the game could not process it";
    case rate_limited:
    case too_many_request_ids: return "there had been too many attempts in a short time";
    case forbidden:
    case not_allowed:
    case vetoed:
    case not_friends:
    case attitude:
    case self: return "the game did not allow it";
    case not_connected: return "you were not online";
    case party_not_found:
    case party_private: return "the party could not be found";
    case not_in_party: return "you were not in a party";
    case not_leader: return "only a party's leader can do that";
    case stale_version: return "the party had just changed";
    case party_busy: return "the party was in the queue or in a match";
    case already_in_party: return "one of the players was already in a party";
    case ticket_already_active: return "one of the players was already queueing alone";
    case no_target: return "they were not online";
    case already_invited: return "they had already been invited";
    case party_full: return "the party was full";
    case already_member: return "you were already in the same party";
    case too_many_invites: return "too many of your invitations were still unanswered";
    case no_invite: return "there was no such invitation any more";
    case no_suggestion: return "there was no such suggestion any more";
    case not_member: return "they were not in the party";
    case invalid_code: return "the code was not valid";
    case code_redemption_cooldown: return "too many wrong codes had been tried";
    case party_enqueue_disabled: return "parties could not queue at that time";
    case party_exceeds_mode_capacity: return "the party was too large for that game mode";
    case not_ready: return "not everyone was online and ready";
    case party_member_must_leave: return "you were in a party";
    case no_ticket: return "you were not in the queue";
    case party_ticket_requires_leader_cancel: return "only the party's leader can do that";
    case no_handoff: return "that match was no longer waiting for you";
    case approval_needed: return "the party's leader has to approve new members";
    case party_locked: return "the party was locked";
    case too_many_members: return "the party had too many members for that";
    case banned: return "a ban stood in the way";
    case not_banned: return "they were not banned";
    case too_many_bans: return "the party could not ban any more players";
    case cooldown: return "it was too soon after your last attempt";
    case already_asked: return "you had already asked";
    case too_many_requests: return "too many requests were already waiting";
    case no_request: return "there was no such request any more";
    case too_much_data: return "there was no room for that much";
    case no_queue: return "there was no such queue";
    case party_size: return "that queue does not take a party of that size";
    case no_profile: return "the game could not look up everyone's details";
    case no_region: return "no region was close enough for everyone";
    case no_match: return "you were no longer in that match";
    case in_match: return "you or someone in your party was still in a match";
    case attributes_differ: return "the members of the party could not play together in that queue";
    case suspended: return "you were suspended";
    case not_suspended: return "they were not suspended";
  }
  return {};
}

std::string plain_reason(Reason reason, const Command& command) {
  if (reason == Reason::already_in_party && joins_a_party(command))
    return "you were already in a party";
  if (reason == Reason::already_in_party && is_command<Invite, Suggest, Approve>(command))
    return "they were already in a party";
  if (reason == Reason::ticket_already_active &&
      is_command<Create, QueueSolo, Join, Enter, QuickJoin>(command))
    return "you were already queueing alone";
  if (reason == Reason::banned && is_command<Accept, Join, Enter, AskToJoin>(command))
    return "that party had banned you or someone with you";
  if (reason == Reason::party_busy && is_command<CancelQueue>(command))
    return "the party was not in the queue";
  if (reason == Reason::party_busy && is_command<StartReadyCheck>(command))
    return "the party was in the queue, a match or another ready check";
  return plain_reason(reason);
}

std::string plain_duration(Duration duration) {
  using namespace std::chrono_literals;
  constexpr auto units = std::to_array<std::pair<Duration, std::string_view>>(
      {{24h, "day"}, {1h, "hour"}, {1min, "minute"}, {1s, "second"}});
  for (std::size_t index = 0; index < units.size(); ++index) {
    const auto& [length, noun] = units.at(index);
    if (duration < length) continue;
    std::vector parts{counted(duration / length, noun)};
    if (index + 1 < units.size()) {
      const auto& [shorter, shorter_noun] = units.at(index + 1);
      if (duration % length >= shorter)
        parts.push_back(counted(duration % length / shorter, shorter_noun));
    }
    return listed(parts);
  }
  return "less than a second";
}

}  // namespace partylog
