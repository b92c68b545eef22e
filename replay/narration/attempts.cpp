// One phrase for each command.

#include <fmt/ranges.h>

#include "replay/narration/narrator.hpp"
#include "replay/narration/wording.hpp"

namespace partylog {
namespace {

std::string picked(const auto& answer) {
  return (answer.invite ? fmt::format("invite {}", *answer.invite) : "the invite") +
         (answer.from ? fmt::format(" from {}", *answer.from) : "") +
         (answer.party ? fmt::format(" to party {}", *answer.party) : "");
}

std::string party_sought(const auto& command) {
  return (command.party ? fmt::format("party {}", *command.party)
                        : fmt::format("the party of {}", command.player.value_or(PlayerId{}))) +
         (command.with_party ? " with their own party" : "");
}

std::string phrase(const Connect& /*command*/) { return "connect"; }
std::string phrase(const Disconnect& /*command*/) { return "disconnect"; }
std::string phrase(const Heartbeat& /*command*/) { return "send a heartbeat"; }
std::string phrase(const Invite& command) {
  return fmt::format("invite {}{}", command.target, command.with_party ? " with their party" : "");
}
std::string phrase(const Accept& command) { return "accept " + picked(command); }
std::string phrase(const Decline& command) { return "decline " + picked(command); }
std::string phrase(const Revoke& command) {
  return command.target ? fmt::format("revoke the invite to {}", *command.target)
                        : fmt::format("revoke invite {}", command.invite.value_or(InviteId{}));
}
std::string phrase(const Suggest& command) { return fmt::format("suggest {}", command.target); }
std::string phrase(const Dismiss& command) {
  return fmt::format("dismiss the suggestion of {}", command.target);
}
std::string phrase(const Create& /*command*/) { return "create a party"; }
std::string phrase(const Leave& /*command*/) { return "leave"; }
std::string phrase(const Kick& command) { return fmt::format("kick {}", command.target); }
std::string phrase(const Promote& command) { return fmt::format("promote {}", command.target); }
std::string phrase(const Disband& /*command*/) { return "disband the party"; }
std::string phrase(const Configure& /*command*/) { return "configure the party"; }
std::string phrase(const Enter& command) { return "enter " + party_sought(command); }
std::string phrase(const AskToJoin& command) { return "ask to join " + party_sought(command); }
std::string phrase(const QuickJoin& /*command*/) { return "join any open party"; }
std::string phrase(const Approve& command) {
  return fmt::format("approve the request of {}", command.target);
}
std::string phrase(const Reject& command) {
  return fmt::format("reject the request of {}", command.target);
}
std::string phrase(const Withdraw& command) {
  return fmt::format("withdraw their request to join party {}", command.party);
}
std::string phrase(const Ban& command) { return fmt::format("ban {}", command.target); }
std::string phrase(const Unban& command) { return fmt::format("unban {}", command.target); }
std::string phrase(const SetData& /*command*/) { return "change the party's data"; }
std::string phrase(const SetMemberData& /*command*/) { return "change their own data"; }
std::string phrase(const StartReadyCheck& /*command*/) { return "start a ready check"; }
std::string phrase(const CreateCode& /*command*/) { return "create a code"; }
std::string phrase(const RevokeCode& command) {
  return fmt::format("revoke code {}", command.code_id);
}
std::string phrase(const Join& /*command*/) { return "join by code"; }
std::string phrase(const SetSettings& /*command*/) { return "change the settings"; }
std::string phrase(const SetReady& command) {
  return command.ready ? "become ready" : "stop being ready";
}
std::string phrase(const Queue& /*command*/) { return "queue the party"; }
std::string phrase(const Rematch& command) {
  return fmt::format("queue again after match {}", command.match);
}
std::string phrase(const CancelQueue& /*command*/) { return "take the party out of the queue"; }
std::string phrase(const QueueSolo& /*command*/) { return "queue alone"; }
std::string phrase(const CancelTicket& command) {
  return fmt::format("cancel ticket {}", command.ticket);
}
std::string phrase(const AcceptMatch& /*command*/) { return "accept a match"; }
std::string phrase(const ConfirmMatch& /*command*/) { return "confirm a match"; }
std::string phrase(const DeclineMatch& /*command*/) { return "decline a match"; }
std::string phrase(const LeaveMatch& /*command*/) { return "leave a match"; }
std::string phrase(const SetMatch& command) { return "change the data of match " + command.match; }
std::string phrase(const Backfill& command) { return "backfill match " + command.match; }
std::string phrase(const EndMatch& command) { return "end match " + command.match; }
std::string phrase(const NoteWait& /*command*/) { return "note a wait"; }
std::string phrase(const Tick& /*command*/) { return "tick"; }
std::string phrase(const Resume& /*command*/) { return "resume"; }
std::string phrase(const SetRules& command) {
  std::vector<std::string> changes;
  for (const auto& [rule, value] : command.rules)
    changes.push_back(fmt::format("{} to {}", rule, value));
  return "set " + listed(changes);
}
std::string phrase(const Match& command) {
  return fmt::format("match entries {} as {}", fmt::join(command.entries, ", "), command.match);
}
std::string phrase(const FailQueue& command) { return fmt::format("fail entry {}", command.entry); }
std::string phrase(const SetHostData& command) {
  return fmt::format("change the host data of party {}", command.party);
}
std::string phrase(const SetHostMemberData& command) {
  return fmt::format("change the host data of {}", command.target);
}
std::string phrase(const Suspend& command) { return fmt::format("suspend {}", command.target); }
std::string phrase(const Unsuspend& command) {
  return fmt::format("lift the suspension of {}", command.target);
}
std::string phrase(const ForceRemove& command) {
  return fmt::format("remove {} by force", command.target);
}
std::string phrase(const ForcePromote& command) {
  return fmt::format("promote {} by force", command.target);
}
std::string phrase(const ForceDisband& command) {
  return fmt::format("disband party {} by force", command.party);
}
std::string phrase(const Init& /*command*/) { return "start the log"; }
std::string phrase(const Timeout& command) {
  return command.player ? fmt::format("end the {} of {}", command.timer, *command.player)
                        : fmt::format("end {} {}", command.timer, command.id.value_or(0));
}
std::string phrase(const CountRefusals& /*command*/) { return "count refusals"; }
std::string phrase(const TakeOver& command) { return "hand the log to node " + command.node; }
std::string phrase(const Erase& command) {
  return "erase " + counted(std::ssize(command.players), "player");
}
std::string phrase(const DropCode& command) { return fmt::format("drop code {}", command.code_id); }
std::string phrase(const Evict& command) { return fmt::format("evict {}", command.player); }
std::string phrase(const Redact& /*command*/) { return "take erased players out of a record"; }
std::string phrase(const Forget& /*command*/) { return "forget the players of an erasure"; }
std::string phrase(const FinishErasure& /*command*/) { return "finish an erasure"; }

}  // namespace

std::string attempt(const Request& request) {
  return std::visit([](const auto& command) { return phrase(command); }, request.command);
}

}  // namespace partylog
