#include "server/api/native/lines.hpp"

#include <fmt/format.h>

#include "engine/jsonl/client_line.hpp"
#include "engine/jsonl/json.hpp"
#include "server/api/sessions/message_relay.hpp"
#include "server/limits.hpp"

namespace partylog::server::native {
namespace {

Reply throttled_line(Duration wait) {
  return json_reply(outcome_json(Refusal{Reason::rate_limited, wait}));
}

Plan plan_message(json::object line, const Call& call) {
  if (line.size() > 1) throw InputError("a line with 'say' has no other field");
  if (json_line(line.at("say")).size() > limits::party_message_bytes) {
    throw InputError(
        fmt::format("say: a message is at most {} bytes of JSON", limits::party_message_bytes));
  }
  return [&call, message = std::move(line.at("say"))](const WriterTools& tools) {
    const Duration wait = tools.limits.take_message(call.player, tools.engine.now());
    if (wait > Duration::zero()) return throttled_line(wait);
    return json_reply(outcome_json(
        tools.relay.send(call.player, message, tools.engine.state(), tools.engine.now())));
  };
}

Plan plan_line(const Call& call, const ReadContext& context) {
  try {
    json::object line = object_in_line(call.body);
    line.erase("tag");
    if (line.contains("say")) return plan_message(std::move(line), call);
    const auto read = std::make_shared<const ClientLine>(std::move(line), call.player, call.source);
    if (read->is_query()) return Reply{.body = read->answer(context.engine)};
    const auto answer = [read, &context](const Result& result) {
      return !result && result.reason() == Reason::invalid
                 ? invalid_line(result.message)
                 : Reply{.body = read->answer(context.engine, result)};
    };
    return CommandPlan{read->request(), answer, answer};
  } catch (const InputError& error) {
    return invalid_line(error.what());
  }
}

}  // namespace

const Service line_service{.name = "line", .plan = plan_line, .throttled = throttled_line};

Reply invalid_line(std::string_view message) {
  return problem(Status::bad_request, name_of(Reason::invalid), message)
      .with({{"ok", false}, {"reason", name_of(Reason::invalid)}});
}

}  // namespace partylog::server::native
