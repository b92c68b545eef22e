#include "server/writer/dispatcher.hpp"

#include <set>

#include <fmt/format.h>

#include "engine/join_code.hpp"
#include "engine/jsonl/json.hpp"
#include "engine/matching/tickets/candidates.hpp"
#include "engine/validation.hpp"
#include "log/text/system_time.hpp"
#include "server/api/problems.hpp"
#include "server/api/sessions/session_services.hpp"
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
  std::optional<std::vector<Profile>> profiles(const std::vector<PlayerId>& /*players*/) override {
    asked.needs_profiles = true;
    return std::nullopt;
  }
  RequestIdUse request_id_use() override { return RequestIdUse::first; }
  Duration throttled() override { return {}; }
  bool forbidden() override { return false; }
  std::string code_hash() override { return {}; }
  Secret seed() override { return {}; }
};

/// Each once, the actor first.
std::vector<PlayerId> players_in(const PolicyQuery& query, const Request& request,
                                 const State& state) {
  std::vector<PlayerId> players{request.actor};
  std::set<PlayerId> seen{request.actor};
  const auto add = [&](const PlayerId& player) {
    if (seen.insert(player).second) players.push_back(player);
  };
  const auto add_pair = [&](const PlayerPair& pair) {
    add(pair.from);
    add(pair.to);
  };
  std::ranges::for_each(query.vetoes, add_pair);
  if (query.friends) add_pair(*query.friends);
  if (query.attitude) add_pair(*query.attitude);
  const bool queues = is_command<Queue, Rematch>(request.command);
  if (const Party* party = queues ? state.player(request.actor).party : nullptr)
    std::ranges::for_each(party->members, add, &Member::id);
  return players;
}

/// `is_gated` has it ask about any command that would otherwise succeed. Throws `InputError` for an
/// invalid request.
std::optional<PolicyQuery> policy_query_for(Request request, const ReadContext& context,
                                            bool is_gated) {
  validate(request, context.state);
  if (context.first_result(request.actor, request.request_id)) return std::nullopt;
  DryRunOracle dry_run;
  normalise(request);
  if (auto* join = std::get_if<Join>(&request.command))
    key_hashes(*join, context.state, context.state.hash_key);
  const bool is_refused =
      decide(context.state, context.state.rules, request, context.now(), dry_run)
          .refusal.has_value();
  PolicyQuery& query = dry_run.asked;
  if (query == PolicyQuery{} && (!is_gated || is_refused)) return std::nullopt;
  query.players = players_in(query, request, context.state);
  // The hashes of a code and of an address are of no use to the game.
  if (std::holds_alternative<Join>(request.command)) request.command = Join{};
  query.command = request_json({request.actor, std::move(request.command)});
  return query;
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

/// The engine itself refuses a `connect`, and logs that for `why`.
std::optional<Reply> check_suspension(const Call& call, const Engine& engine) {
  if (!call.token_since || call.service == &connect_service) return std::nullopt;
  const auto refusal = refusal_if_suspended(engine.state(), call.player, engine.now());
  if (!refusal) return std::nullopt;
  return refusal_of(refusal->reason, refusal->retry_after);
}

Screening screening_in(const PolicyAnswer* answer) {
  return answer != nullptr ? answer->about.screening.value_or(Screening{}) : Screening{};
}

PolicyQuery screening_query(json::object command, const PlayerId& player,
                            const std::vector<PlayerId>& others, Screening known) {
  PolicyQuery query{std::move(command), {player}};
  for (const PlayerId& other : std::set(others.begin(), others.end())) {
    query.players.push_back(other);
    query.vetoes.insert(query.vetoes.end(), {{other, player}, {player, other}});
  }
  ++known.questions;
  query.screening = std::move(known);
  return query;
}

Reply forbidden_line(const PolicyAnswer& answer) {
  json::object refusal = outcome_json(Refusal{Reason::forbidden});
  if (!answer.message.empty()) refusal["message"] = answer.message;
  return json_reply(refusal);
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
    : engine_(engine),
      context_(engine, history),
      sessions_(sessions),
      features_(std::move(features)) {}

std::optional<PolicyQuery> Dispatcher::serve(const Call& call, CallResult& result,
                                             const PolicyAnswer* answer) {
  std::optional<Reply> refusal = check_token_age(call, engine_);
  if (!refusal) refusal = check_suspension(call, engine_);
  Plan plan = refusal ? *std::move(refusal) : call.service->plan(call, context_);
  if (auto* command = std::get_if<CommandPlan>(&plan)) {
    if (std::optional<PolicyQuery> query = carry_out(*command, result, answer)) return query;
  } else if (const auto* message = std::get_if<MessagePlan>(&plan)) {
    if (std::optional<PolicyQuery> query = carry_out(call, *message, result, answer)) return query;
  } else if (const auto* search = std::get_if<SearchPlan>(&plan)) {
    if (std::optional<PolicyQuery> query = carry_out(call, *search, result, answer)) return query;
  } else if (const auto* task = std::get_if<WriterTask>(&plan)) {
    result.reply = (*task)(tools());
  } else {
    result.reply = std::get<Reply>(std::move(plan));
  }
  result.position = context_.state.position;
  result.at = engine_.now();
  result.client_rate = context_.state.rules.client_rate;
  return std::nullopt;
}

std::optional<PolicyQuery> Dispatcher::carry_out(const Call& call, const MessagePlan& plan,
                                                 CallResult& result, const PolicyAnswer* answer) {
  if (answer == nullptr && asks_before("say") &&
      context_.state.player(call.player).party != nullptr)
    return PolicyQuery{{{"say", *plan.message}, {"actor", call.player.str()}}, {call.player}};
  const bool is_forbidden = answer != nullptr && answer->facts.forbidden.value_or(false);
  result.reply = is_forbidden ? forbidden_line(*answer) : plan.send(tools());
  return std::nullopt;
}

std::optional<PolicyQuery> Dispatcher::carry_out(const Call& call, const SearchPlan& plan,
                                                 CallResult& result,
                                                 const PolicyAnswer* answer) const {
  if (answer != nullptr && answer->facts.forbidden.value_or(false)) {
    result.reply = answer->facts.unanswered ? unavailable("the policy service has not answered")
                                            : forbidden_line(*answer);
    return std::nullopt;
  }
  Screening known = screening_in(answer);
  Screened screened;
  if (features_.asks_policy) {
    screened = screen(known, plan.search->limit, [&](const Hides& hides) {
      return static_cast<int>(find_parties(context_.state, *plan.search, hides).size());
    });
  }
  if (!screened.unknown.empty()) {
    return screening_query({{"ask", "find"}, {"actor", call.player.str()}}, call.player,
                           screened.unknown, std::move(known));
  }
  result.reply = plan.answer(std::move(screened.blocked));
  return std::nullopt;
}

std::optional<PolicyQuery> Dispatcher::screen_join(const Request& request,
                                                   const PolicyAnswer* answer, Facts& facts) {
  if (answer != nullptr) facts = answer->facts;
  if (facts.forbidden.value_or(false)) return std::nullopt;
  const State& state = context_.state;
  Screening known = screening_in(answer);
  Screened screened = screen(known, 1, [&](const Hides& hides) {
    return party_to_join(state, request.actor, std::get<QuickJoin>(request.command).tags, hides)
               ? 1
               : 0;
  });
  facts.blocked = std::move(screened.blocked);
  const bool must_ask =
      !screened.unknown.empty() || (answer == nullptr && asks_before("quick_join"));
  if (!must_ask) return std::nullopt;
  // Those just ahead will have joined by the time of the answer. Without them, a crowd that comes
  // at once would run out of questions, and each would get a party of their own.
  std::ranges::copy_if(quick_joiners_, std::back_inserter(screened.unknown),
                       [&](const PlayerId& other) {
                         return other != request.actor && !known.is_blocked.contains(other) &&
                                state.players.find(other) != nullptr;
                       });
  if (answer == nullptr) quick_joiners_.push_back(request.actor);
  if (constexpr std::size_t most = 16; quick_joiners_.size() > most) quick_joiners_.pop_front();
  return screening_query(request_json({request.actor, request.command}), request.actor,
                         screened.unknown, std::move(known));
}

std::optional<PolicyQuery> Dispatcher::carry_out(CommandPlan& plan, CallResult& result,
                                                 const PolicyAnswer* answer) {
  const bool searches = std::holds_alternative<QuickJoin>(plan.request.command);
  std::optional<PolicyQuery> query;
  try {
    if (features_.matches) check_matchable(plan.request, context_.state);
    if (features_.asks_policy)
      query = policy_query_for(plan.request, context_,
                               searches || asks_before(name_of(plan.request.command)));
  } catch (const InputError& error) {
    Result invalid{.refusal = Refusal{Reason::invalid}, .message = error.what()};
    result.reply = plan.refused(invalid);
    return std::nullopt;
  }
  Facts facts;
  if (query && searches) {
    if (std::optional<PolicyQuery> next = screen_join(plan.request, answer, facts)) return next;
  } else if (query) {
    if (answer == nullptr || answer->about != *query) return query;
    facts = answer->facts;
  }

  Result decided = engine_.decide(std::move(plan.request), facts, engine_.now());
  if (answer != nullptr && !decided && decided.reason() == Reason::forbidden &&
      !answer->message.empty())
    decided.message = answer->message;
  // So a flood of commands is soon turned away before it reaches this thread.
  result.is_query =
      !decided && (decided.reason() == Reason::invalid || decided.reason() == Reason::rate_limited);
  result.reply = decided ? plan.accepted(decided) : plan.refused(decided);
  return std::nullopt;
}

}  // namespace partylog::server
