#include "server/api/admin/protocol.hpp"

#include "engine/jsonl/interpreter.hpp"
#include "engine/jsonl/json.hpp"
#include "engine/validation.hpp"
#include "log/json/json_reader.hpp"
#include "replay/history/dry_runs.hpp"
#include "server/api/admin/scopes.hpp"

namespace partylog::server::admin {
namespace {

/// Answers with what `serve` makes of the body's fields, or with a 400 if it throws `InputError`.
Plan with_fields(const Call& call, Reply (*serve)(JsonReader&, const WriterTools&)) {
  return [&call, serve](const WriterTools& tools) {
    try {
      const json::value body = parse_json(without_byte_order_mark(call.body), limits::json_depth);
      const TimeZone zone = TimeZone::named("UTC");
      JsonReader fields{body, zone};
      return serve(fields, tools);
    } catch (const InputError& error) {
      return problem(Status::bad_request, name_of(Reason::invalid), error.what());
    }
  };
}

Reply prune(JsonReader& fields, const WriterTools& tools) {
  const auto before = fields.require<Time>("before");
  bool is_dry_run = false;
  fields.take("dry_run", is_dry_run);
  fields.finish();
  check_not_far_ahead(before);
  if (is_dry_run) {
    return tools.slow_answers.read("would prune " + to_string(before), [before](Log& log) {
      return pruning_json(would_prune(log, before));
    });
  }
  return tools.slow_answers.ask(
      "prune " + to_string(before), [&](const SlowAnswers::Finish& finish) {
        tools.engine.prune(before,
                           [finish](const Pruning& pruning, const std::exception_ptr& failure) {
                             finish(pruning_json(pruning), failure);
                           });
      });
}

Reply erase(JsonReader& fields, const WriterTools& tools) {
  const auto players = fields.require<std::vector<PlayerId>>("players");
  Request request{.command = Erase{players}};
  bool is_dry_run = false;
  fields.take("origin", request.origin);
  fields.take("dry_run", is_dry_run);
  fields.finish();
  Engine& engine = tools.engine;
  validate(request, engine.state());
  if (is_dry_run) {
    return tools.slow_answers.read("would erase " + json_line(as_json(players)),
                                   [players](Log& log) { return would_erase(log, players); });
  }
  const Result result = engine.decide(std::move(request), {}, engine.now());
  return not_done_yet(engine, {{"log", to_hex(engine.cursor().log)},
                               {"position", as_json(result.position)},
                               {"at", as_json(result.at)}});
}

Reply erasure_status(const Call& call, const Engine& engine) {
  const Position position{id_from(call.key)};
  if (position < Position{1} || position > engine.state().position)
    return problem(Status::not_found, "not found", "The log has no such position.");
  const std::vector<PendingErasure>& pending = engine.state().erasures;
  if (!pending.empty() && pending.front().position <= position) {
    const std::string failure = engine.job_status().erasure_failure;
    return not_done_yet(engine,
                        failure.empty() ? json::object{} : json::object{{"failure", failure}});
  }
  try {
    json::object answer = erasure_json(engine.erasure_outcome(position));
    answer["done"] = true;
    return json_reply(answer);
  } catch (const StoreError& error) {
    return unavailable(error.what());
  }
}

Plan plan_erasure(const Call& call, const ReadContext& /*context*/) {
  return [&call](const WriterTools& tools) { return erasure_status(call, tools.engine); };
}

Plan plan_prune(const Call& call, const ReadContext& /*context*/) {
  return with_fields(call, prune);
}
Plan plan_erase(const Call& call, const ReadContext& /*context*/) {
  return with_fields(call, erase);
}

Plan apply_line(const Call& call, const ReadContext& /*context*/) {
  return [&call](const WriterTools& tools) {
    Interpreter interpreter{tools.engine,
                            {.zone = TimeZone::named("UTC"), .timing = Timing::by_clock}};
    const partylog::Answer given = interpreter.answer({1, call.body});
    if (!given.is_invalid)
      return Reply{.body = object_text([&](JsonWriter& out) { write_answer_fields(out, given); })};
    return invalid_line(answer_json(given).at("message").as_string());
  };
}

// For these three, the call's `body` is the request.
constexpr Service service{"admin", apply_line};
constexpr Service prune_service{"prune", plan_prune};
constexpr Service erase_service{"erase", plan_erase};
/// The call's `key` is the position of an erasure's request.
constexpr Service erasure_service{"erasure", plan_erasure};

/// The call that runs the request's line or erasure, under the name of its key.
Action signed_call(const Service& to, RouteRequest& request) try {
  const AdminKey& key = request.key;
  if (key.name.empty()) return Call{.service = &to, .body = std::move(request.body)};
  json::object fields = object_in_line(request.body);
  const std::optional<Scope> needed = &to == &service ? scope_for(fields) : Scope::admin;
  if (needed && !key.has(*needed)) return Response{out_of_scope(key, *needed)};
  if (!is_given(fields, "ask")) sign(fields, key);
  return Call{.service = &to, .body = json_line(fields)};
} catch (const InputError& error) {
  return Response{invalid_line(error.what())};
}

}  // namespace

Protocol protocol() {
  const auto to_line = [](RouteRequest& request) { return signed_call(service, request); };
  const auto to_erase = [](RouteRequest& request) { return signed_call(erase_service, request); };
  const auto to_prune = [](RouteRequest& request) {
    return Call{.service = &prune_service, .body = std::move(request.body)};
  };
  constexpr std::string_view erasure_path = "/v1/admin/erasures/{}";
  const auto to_erasure = [=](RouteRequest& request) {
    return Call{.service = &erasure_service,
                .key = match_path(erasure_path, request.url.encoded_path()).value().front()};
  };
  return {{{"POST", "/v1/admin/apply", Credential::admin, to_line},
           {"POST", "/v1/admin/prune", Credential::admin, to_prune, Scope::admin},
           {"POST", "/v1/admin/erase", Credential::admin, to_erase, Scope::admin},
           {"GET", erasure_path, Credential::admin, to_erasure, Scope::admin}},
          {&service, &prune_service, &erase_service, &erasure_service}};
}

}  // namespace partylog::server::admin
