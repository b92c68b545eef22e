#pragma once

#include <string>
#include <variant>
#include <vector>

#include <partylog/engine/push.hpp>

#include "server/writer/ticket_history.hpp"

namespace partylog::server {

/// What a socket hears of the log.
namespace notice {

/// Its session is on record. Nothing that it hears before this is for it.
struct Opened {};
/// Its session is no longer on record.
struct Ended {};
struct Message {
  std::string bytes;
};
/// A message that a later one makes up for, so that a slow socket can do without it.
struct Presence {
  /// Empty if the player has no party, and so nothing to make up for.
  std::string bytes{};
  /// What to send instead if this is the last of several that were dropped.
  std::vector<std::string> recovery{};
};

}  // namespace notice

using Notice = std::variant<notice::Opened, notice::Ended, notice::Message, notice::Presence>;

/// A commit, with what is known just after it.
struct CommitContext {
  const Commit& commit;
  const State& state;
  const TicketHistory& history;
};

/// How one protocol words what its sockets are told.
struct Dialect {
  std::vector<Notice> (*tell)(const Push& push, const CommitContext& context);
  /// For a member of `party`, when the log has a new owner.
  std::vector<Notice> (*resync)(const PartyRecord& party, const CommitContext& context);
};

}  // namespace partylog::server
