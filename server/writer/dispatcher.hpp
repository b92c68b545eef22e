#pragma once

#include "engine/lines/interpreter.hpp"
#include "server/api/plan.hpp"
#include "server/auth/socket_tickets.hpp"

namespace partylog::server {

/// Two players of whom the game has to be asked before a command can be decided.
struct PolicyQuery {
  PlayerId from;
  PlayerId to;

  friend bool operator==(const PolicyQuery&, const PolicyQuery&) = default;
};

struct PolicyAnswer {
  PolicyQuery about;
  Facts facts;
};

/// Runs calls on a pipeline, and does no input or output.
class Dispatcher {
 public:
  struct Duties {
    /// Whether there is a policy to ask.
    bool asks_policy;
    /// Whether the built-in matcher has to be able to match what is queued.
    bool matches;
  };

  /// Both must outlive the desk.
  Dispatcher(Pipeline& pipeline, const TicketHistory& history, Duties duties);

  /// Show the reply to nobody before the log is durable as far as it now goes. A pairing means that
  /// nothing was done: call again with a ruling on it. Throws `StoreError`.
  std::variant<Reply, PolicyQuery> serve(const Call& call,
                                         const std::optional<PolicyAnswer>& answer = {});

 private:
  Plan plan(const Call& call);
  Reply apply_line(std::string_view line);

  Pipeline& pipeline_;
  ReadContext context_;
  Duties duties_;
  Interpreter interpreter_;
  SocketTickets tickets_;
};

}  // namespace partylog::server
