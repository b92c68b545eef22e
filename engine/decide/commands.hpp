#pragma once

// One decision for each command. Each runs after the checks in decide.cpp, makes its own in the
// order of docs/rules.md, and emits nothing before the last of them has passed.

#include "engine/decide/draft.hpp"

namespace partylog {

// presence.cpp
Verdict decide(Draft& draft, const Connect& command);
Verdict decide(Draft& draft, const Disconnect& command);
Verdict decide(Draft& draft, const Heartbeat& command);
Verdict decide(Draft& draft, const Resume& command);

// inviting.cpp
Verdict decide(Draft& draft, const Invite& command);
Verdict decide(Draft& draft, const Suggest& command);
Verdict decide(Draft& draft, const Dismiss& command);

// answering.cpp
Verdict decide(Draft& draft, const Accept& command);
Verdict decide(Draft& draft, const Decline& command);
Verdict decide(Draft& draft, const Revoke& command);

// roster.cpp
Verdict decide(Draft& draft, const Create& command);
Verdict decide(Draft& draft, const Leave& command);
Verdict decide(Draft& draft, const Kick& command);
Verdict decide(Draft& draft, const Promote& command);
Verdict decide(Draft& draft, const Disband& command);

// lobby/access.cpp
Verdict decide(Draft& draft, const Configure& command);
Verdict decide(Draft& draft, const Ban& command);
Verdict decide(Draft& draft, const Unban& command);

// lobby/entering.cpp
Verdict decide(Draft& draft, const Enter& command);
Verdict decide(Draft& draft, const AskToJoin& command);
Verdict decide(Draft& draft, const QuickJoin& command);
Verdict decide(Draft& draft, const Approve& command);
Verdict decide(Draft& draft, const Reject& command);
Verdict decide(Draft& draft, const Withdraw& command);

// lobby/data.cpp
Verdict decide(Draft& draft, const SetData& command);
Verdict decide(Draft& draft, const SetMemberData& command);
Verdict decide(Draft& draft, const SetHostData& command);
Verdict decide(Draft& draft, const SetHostMemberData& command);

// lobby/readiness.cpp
Verdict decide(Draft& draft, const SetReady& command);
Verdict decide(Draft& draft, const StartReadyCheck& command);

// codes.cpp
Verdict decide(Draft& draft, const CreateCode& command);
Verdict decide(Draft& draft, const RevokeCode& command);
Verdict decide(Draft& draft, const DropCode& command);
Verdict decide(Draft& draft, const Join& command);

// queue.cpp
Verdict decide(Draft& draft, const SetSettings& command);
Verdict decide(Draft& draft, const Queue& command);
Verdict decide(Draft& draft, const Rematch& command);
Verdict decide(Draft& draft, const CancelQueue& command);
Verdict decide(Draft& draft, const QueueSolo& command);
Verdict decide(Draft& draft, const CancelTicket& command);

// matches.cpp
Verdict decide(Draft& draft, const Match& command);
Verdict decide(Draft& draft, const FailQueue& command);
Verdict decide(Draft& draft, const AcceptMatch& command);

// match_life.cpp
Verdict decide(Draft& draft, const ConfirmMatch& command);
Verdict decide(Draft& draft, const DeclineMatch& command);
Verdict decide(Draft& draft, const LeaveMatch& command);
Verdict decide(Draft& draft, const SetMatch& command);
Verdict decide(Draft& draft, const Backfill& command);
Verdict decide(Draft& draft, const EndMatch& command);

// operators.cpp
Verdict decide(Draft& draft, const SetRules& command);
Verdict decide(Draft& draft, const ForceRemove& command);
Verdict decide(Draft& draft, const ForcePromote& command);
Verdict decide(Draft& draft, const ForceDisband& command);
Verdict decide(Draft& draft, const Suspend& command);
Verdict decide(Draft& draft, const Unsuspend& command);

// erasure.cpp
Verdict decide(Draft& draft, const Erase& command);
Verdict decide(Draft& draft, const Evict& command);
Verdict decide(Draft& draft, const Forget& command);
Verdict decide(Draft& draft, const FinishErasure& command);

// timeouts.cpp
Verdict decide(Draft& draft, const Timeout& command);

}  // namespace partylog
