#pragma once

#include <functional>
#include <variant>

#include <partylog/engine/engine.hpp>

#include "engine/transient/client_limits.hpp"
#include "server/api/call.hpp"
#include "server/api/problems.hpp"
#include "server/api/slow_answers.hpp"
#include "server/api/ticket_history.hpp"
#include "server/auth/socket_tickets.hpp"
#include "server/integers.hpp"
#include "server/net/reply.hpp"

namespace partylog::server {

class SessionRegistry;
class Vouchers;

/// What a protocol may read while it translates a call or a result. It always shows the present
/// state of the writer, or of the edge that answers in its place.
class ReadContext {
 public:
  /// The references must outlive it.
  ReadContext(const View& seen, const TicketHistory& past) : view(seen), history(past) {}

  const View& view;
  const State& state = view.state();
  const TicketHistory& history;

  // As in `Engine`.
  virtual Time now() const = 0;
  virtual Deadline heartbeat_due(const PlayerId& member) const = 0;
  virtual std::optional<Result> first_result(const PlayerId& actor,
                                             std::string_view request_id) const = 0;

 protected:
  ~ReadContext() = default;
};

/// A request for the engine, and how to turn its result into a reply just after it is decided. The
/// two functions may move from the result.
struct CommandPlan {
  Request request;
  std::function<Reply(Result&)> accepted;
  std::function<Reply(Result&)> refused;
};

/// The writer's other facilities, for the few calls that are not a single command.
struct WriterTools {
  Engine& engine;
  SocketTickets& tickets;
  ClientLimits& limits;
  SlowAnswers& slow_answers;
  const SessionRegistry& sessions;
  Vouchers& vouchers;
};
using WriterTask = std::function<Reply(const WriterTools&)>;

/// A player's message to their party, which the game's policy may forbid.
struct MessagePlan {
  /// It belongs to the call.
  const json::value* message;
  WriterTask send;
};

/// A player's `find`, from which the game's policy may hide parties.
struct SearchPlan {
  /// It belongs to the call.
  const PartySearch* search;
  std::function<Reply(std::vector<PlayerId> blocked)> answer;
};

/// A `Reply` needs nothing more from the writer.
using Plan = std::variant<Reply, CommandPlan, MessagePlan, SearchPlan, WriterTask>;

/// One kind of call, and its translation.
struct Service {
  /// Nodes use this name when they forward a call, so it must stay the same in every release.
  std::string_view name;
  /// It has no side effects, so it can be called again after a wait. Both arguments outlive the
  /// plan.
  Plan (*plan)(const Call& call, const ReadContext& context);
  /// Whether its replies count toward the player's limit on answers. Opening and closing a session
  /// do not, since refusing those could cost or keep a seat.
  bool is_metered = true;
  /// The reply to a player who has to wait.
  Reply (*throttled)(Duration wait) = rate_limited;
  /// Sets `call.parsed` before `plan`, on an I/O thread. May be null.
  void (*parse)(Call& call) = nullptr;
  /// Whether the call is a query or a heartbeat, which an edge may answer. May be null.
  bool (*only_reads)(const Call& call) = nullptr;
};

}  // namespace partylog::server
