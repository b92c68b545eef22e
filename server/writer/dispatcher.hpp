#pragma once

#include <deque>

#include "engine/decide/decide.hpp"
#include "server/api/plan.hpp"
#include "server/api/sessions/session_registry.hpp"
#include "server/writer/screening.hpp"
#include "server/writer/vouchers.hpp"

namespace partylog::server {

/// What the game's policy has to be asked before a command can be decided.
struct PolicyQuery {
  /// As a line of `apply`.
  json::object command{};
  /// All whom it concerns, the actor first.
  std::vector<PlayerId> players{};
  std::vector<PlayerPair> vetoes{};
  std::optional<PlayerPair> friends{};
  std::optional<PlayerPair> attitude{};
  /// Whether it needs a profile for each of `players`. If so, it has no pairs.
  bool needs_profiles = false;
  /// Only for a search: what is known so far. `vetoes` then pairs each of the other `players` with
  /// the first, both ways, and the answer is added to this.
  std::optional<Screening> screening{};

  friend bool operator==(const PolicyQuery&, const PolicyQuery&) = default;
};

struct PolicyAnswer {
  PolicyQuery about;
  Facts facts{};
  /// The game's words for the player, if it forbids the command.
  std::string message{};
};

/// Whether `request` is valid, and would be accepted without an event if no hook objected.
bool changes_nothing(const Request& request, const ReadContext& context);

/// Asks each call's service for a plan, and carries the plan out on an engine. It does no I/O, and
/// knows no protocol.
class Dispatcher {
 public:
  struct Features {
    /// Whether there is a policy to ask.
    bool asks_policy;
    /// Whether the built-in matcher has to be able to match what is queued.
    bool matches;
    /// As in `Config`.
    std::vector<std::string> policy_commands{};
  };

  /// The references must outlive it.
  Dispatcher(Engine& engine, const TicketHistory& history, const SessionRegistry& sessions,
             Features features);

  /// Call just after a `tick` that left no timer due. The result has to wait until its position is
  /// durable. A `PolicyQuery` means that nothing was done: call again with its answer. Throws
  /// `StoreError`.
  std::optional<PolicyQuery> serve(const Call& call, CallResult& result,
                                   const PolicyAnswer* answer = nullptr);

 private:
  class Context final : public ReadContext {
   public:
    Context(const Engine& engine, const TicketHistory& past)
        : ReadContext(engine, past), engine_(engine) {}

    Time now() const override { return engine_.now(); }
    Deadline heartbeat_due(const PlayerId& member) const override {
      return engine_.heartbeat_due(member);
    }
    std::optional<Result> first_result(const PlayerId& actor,
                                       std::string_view request_id) const override {
      return engine_.first_result(actor, request_id);
    }

   private:
    const Engine& engine_;
  };

  bool asks_before(std::string_view command) const {
    return std::ranges::count(features_.policy_commands, command) > 0;
  }
  WriterTools tools() { return {engine_, tickets_, limits_, slow_answers_, sessions_, vouchers_}; }
  std::optional<PolicyQuery> carry_out(const Call& call, const MessagePlan& plan,
                                       CallResult& result, const PolicyAnswer* answer);
  std::optional<PolicyQuery> carry_out(const Call& call, const SearchPlan& plan, CallResult& result,
                                       const PolicyAnswer* answer) const;
  std::optional<PolicyQuery> carry_out(CommandPlan& plan, CallResult& result,
                                       const PolicyAnswer* answer);
  /// For a `quick_join` that would succeed. Returns what is yet to be asked, or else fills in
  /// `facts`.
  std::optional<PolicyQuery> screen_join(const Request& request, const PolicyAnswer* answer,
                                         Facts& facts);

  Engine& engine_;
  Context context_;
  const SessionRegistry& sessions_;
  Features features_;
  /// The engine counts commands. These count the messages, which it never sees.
  ClientLimits limits_{engine_.state()};
  /// The last few who have sent `quick_join`.
  std::deque<PlayerId> quick_joiners_;
  SocketTickets tickets_;
  Vouchers vouchers_{engine_};
  SlowAnswers slow_answers_{engine_};
};

}  // namespace partylog::server
