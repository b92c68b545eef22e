#include "server/writer/dispatcher.hpp"

#include <fmt/format.h>

#include "engine/join_code.hpp"
#include "engine/matching/tickets/candidates.hpp"
#include "engine/validation.hpp"
#include "log/text/system_time.hpp"
#include "server/api/problems.hpp"
#include "server/limits.hpp"

namespace partylog::server {
namespace {

/// An oracle for a dry run of a decision. It allows everything, and so finds every question that
/// the decision can have for the policy.
class DryRunOracle final : public Oracle {
 public:
  PolicyQuery asked;

  bool veto(const PlayerId& from, const PlayerId& to) override {
    asked.vetoes.push_back({from, to});
    return false;
  }
  bool veto_any(const std::vector<PlayerPair>& pairs) override {
    asked.vetoes.insert(asked.vetoes.end(), pairs.begin(), pairs.end());
    return false;
  }
  bool friends(const PlayerId& from, const PlayerId& to) override {
    asked.friends = {from, to};
    return true;
  }
  Attitude attitude(const PlayerId& from, const PlayerId& to) override {
    asked.attitude = {from, to};
    return Attitude::friendly;
  }
  std::optional<std::vector<Profile>> profiles(const std::vector<PlayerId>& players) override {
    asked.profiles = players;
    return std::nullopt;
  }
  RequestIdUse request_id_use() override { return RequestIdUse::first; }
  Duration throttled() override { return {}; }
  bool forbidden() override { return false; }
  std::string code_hash() override { return {}; }
  Secret seed() override { return {}; }
};

/// Throws `InputError` for an invalid request.
std::optional<PolicyQuery> policy_query_for(Request request, const ReadContext& context) {
  validate(request, context.state);
  if (context.first_result(request.actor, request.request_id)) return std::nullopt;
  DryRunOracle dry_run;
  normalise(request);
  if (auto* join = std::get_if<Join>(&request.command))
    key_hashes(*join, context.state, context.state.hash_key);
  decide(context.state, context.state.rules, request, context.now(), dry_run);
  return dry_run.asked != PolicyQuery{} ? std::optional{dry_run.asked} : std::nullopt;
}

/// Refuses a token that may be older than its player's erasure, since it would write their id back.
std::optional<Reply> check_token_age(const Call& call, const Engine& engine) {
  if (!call.token_since) return std::nullopt;
  // The node that checked the token may have a slower clock than the one that forgets erasures.
  if (*call.token_since + limits::token_life <= system_time())
    return unauthorized("The player's token is refused: it has expired.");
  const std::optional<Time> erased_at = engine.erased_at(call.player);
  if (!erased_at || *erased_at < *call.token_since) return std::nullopt;
  return unauthorized(
      fmt::format("The player's token is refused: they may have been erased, and its 'iat' is not "
                  "over {} after that.",
                  to_string(Duration{limits::clock_skew})));
}

}  // namespace

bool changes_nothing(const Request& request, const ReadContext& context) {
  try {
    validate(request, context.state);
  } catch (const InputError&) {
    return false;
  }
  if (!request.request_id.empty() && context.first_result(request.actor, request.request_id))
    return false;
  DryRunOracle dry_run;
  const Decision decision =
      decide(context.state, context.state.rules, request, context.now(), dry_run);
  return !decision.refusal && decision.events.empty();
}

Dispatcher::Dispatcher(Engine& engine, const TicketHistory& history,
                       const SessionRegistry& sessions, Features features)
    : engine_(engine), context_(engine, history), sessions_(sessions), features_(features) {}

std::optional<PolicyQuery> Dispatcher::serve(const Call& call, CallResult& result,
                                             const PolicyAnswer* answer) {
  std::optional<Reply> refusal = check_token_age(call, engine_);
  Plan plan = refusal ? *std::move(refusal) : call.service->plan(call, context_);
  if (auto* command = std::get_if<CommandPlan>(&plan)) {
    if (std::optional<PolicyQuery> query = carry_out(*command, result, answer)) return query;
  } else if (const auto* task = std::get_if<WriterTask>(&plan)) {
    result.reply = (*task)({engine_, tickets_, limits_, slow_answers_, sessions_, vouchers_});
  } else {
    result.reply = std::get<Reply>(std::move(plan));
  }
  result.position = context_.state.position;
  result.at = engine_.now();
  result.client_rate = context_.state.rules.client_rate;
  return std::nullopt;
}

std::optional<PolicyQuery> Dispatcher::carry_out(CommandPlan& plan, CallResult& result,
                                                 const PolicyAnswer* answer) {
  std::optional<PolicyQuery> query;
  try {
    if (features_.matches) check_matchable(plan.request, context_.state);
    if (features_.asks_policy) query = policy_query_for(plan.request, context_);
  } catch (const InputError& error) {
    Result invalid{.refusal = Refusal{Reason::invalid}, .message = error.what()};
    result.reply = plan.refused(invalid);
    return std::nullopt;
  }
  if (query && (answer == nullptr || answer->about != *query)) return query;

  Result decided =
      engine_.decide(std::move(plan.request), query ? answer->facts : Facts{}, engine_.now());
  // So a flood of commands is soon turned away before it reaches this thread.
  result.is_query =
      !decided && (decided.reason() == Reason::invalid || decided.reason() == Reason::rate_limited);
  result.reply = decided ? plan.accepted(decided) : plan.refused(decided);
  return std::nullopt;
}

}  // namespace partylog::server
