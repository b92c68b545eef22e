#include "server/writer/dispatcher.hpp"

#include "engine/validation.hpp"
#include "server/api/http/routes.hpp"
#include "server/api/problems.hpp"
#include "server/api/rpc/methods.hpp"
#include "server/limits.hpp"
#include "server/matchmaking/matcher.hpp"

namespace partylog::server {
namespace {

/// Lets a decision go as far as it can, to see whom it asks about.
class DryRunOracle final : public Oracle {
 public:
  std::optional<PolicyQuery> asked;

  bool veto(const PlayerId& from, const PlayerId& to) override {
    asked = {from, to};
    return true;
  }
  // A veto is asked first, and ends the decision.
  bool friends(const PlayerId& /*from*/, const PlayerId& /*to*/) override { return false; }
  Attitude attitude(const PlayerId& /*from*/, const PlayerId& /*to*/) override { return {}; }
  Duration throttled() override { return {}; }
  bool forbidden() override { return false; }
  std::string code_hash() override { return {}; }
  Secret seed() override { return {}; }
};

std::optional<PolicyQuery> policy_query_for(Request request, const ReadContext& context) {
  DryRunOracle dry_run;
  normalise(request);
  decide(context.state, context.state.rules, request, context.now(), dry_run);
  return dry_run.asked;
}

Order session_order(Request request) {
  return {std::move(request), [](const Result& /*result*/) { return Reply{}; }, http::refusal};
}

}  // namespace

Dispatcher::Dispatcher(Pipeline& pipeline, const TicketHistory& history, Duties duties)
    : pipeline_(pipeline),
      context_{pipeline, *pipeline.state(), history},
      duties_(duties),
      interpreter_(pipeline, TimeZone::named("UTC"), Downtime::ignore, Timing::by_clock) {}

std::variant<Reply, PolicyQuery> Dispatcher::serve(const Call& call,
                                                   const std::optional<PolicyAnswer>& answer) {
  pipeline_.tick(std::chrono::microseconds::max());
  if (call.service == Service::admin) return apply_line(call.body);
  Plan plan = this->plan(call);
  if (auto* reply = std::get_if<Reply>(&plan)) return std::move(*reply);

  auto& [request, accepted, refused] = std::get<Order>(plan);
  try {
    validate(request, context_.state);
    if (duties_.matches) check_matchable(request, context_.state);
  } catch (const InputError& error) {
    return refused({.refusal = Refusal{Reason::invalid}, .message = error.what()});
  }
  const auto query = duties_.asks_policy ? policy_query_for(request, context_) : std::nullopt;
  if (query && (!answer || answer->about != *query)) return *query;

  const Result result =
      pipeline_.run(std::move(request), query ? answer->facts : Facts{}, context_.now()).result;
  return result ? accepted(result) : refused(result);
}

Plan Dispatcher::plan(const Call& call) {
  switch (call.service) {
    case Service::route: return http::plan(call, context_);
    case Service::rpc: return rpc::plan(call, context_);
    case Service::connect:
      return session_order({.actor = call.player, .command = Connect{call.key}, .client = true});
    case Service::disconnect: return session_order({call.player, Disconnect{call.key}});
    case Service::issue_pass:
      return json_reply({{"ticket", tickets_.issue(call.player, context_.now()).str()},
                         {"expires_in_seconds", limits::socket_ticket_life.count()}},
                        Status::created);
    case Service::redeem_pass:
      if (const auto player = tickets_.redeem(call.key, context_.now()))
        return Reply{.body = player->str()};
      break;
    case Service::ping: return Reply{};
    case Service::admin: break;
  }
  return http::unauthorized("The ticket is unknown, used or expired.");
}

Reply Dispatcher::apply_line(std::string_view line) {
  json::object answer = interpreter_.answer({1, line});
  if (answer.erase("line") == 0) return json_reply(answer);
  // An answer of `apply` that is problem JSON too.
  answer.insert(
      {{"status", static_cast<int>(Status::bad_request)}, {"detail", name_of(Reason::invalid)}});
  return json_reply(answer, Status::bad_request);
}

}  // namespace partylog::server
