#include "server/api/admin/upkeep.hpp"

#include "engine/validation.hpp"
#include "log/json/json_reader.hpp"
#include "projections/erasure/rewritten_log.hpp"
#include "replay/history/dry_runs.hpp"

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
    return tools.slow_answers.ask("would prune " + to_string(before),
                                  [&log = tools.pipeline.log(), before](const Job& /*job*/) {
                                    return pruning_json(would_prune(log, before));
                                  });
  }
  return tools.slow_answers.ask(
      "prune " + to_string(before),
      [work = tools.pipeline.pruning(before)](const Job& job) { return pruning_json(work(job)); });
}

Reply erase(JsonReader& fields, const WriterTools& tools) {
  const auto players = fields.require<std::vector<PlayerId>>("players");
  Request request{.command = Erase{players}};
  bool is_dry_run = false;
  fields.take("origin", request.origin);
  fields.take("dry_run", is_dry_run);
  fields.finish();
  const std::shared_ptr<const State> state = tools.pipeline.state();
  validate(request, *state);
  if (is_dry_run) {
    return tools.slow_answers.ask("would erase " + json_line(as_json(players)),
                                  [&log = tools.pipeline.log(), players](const Job& /*job*/) {
                                    return would_erase(log, players);
                                  });
  }
  const Result result = tools.pipeline.run(std::move(request), {}, tools.now).result;
  return not_done_yet(tools.pipeline.jobs(), {{"log", to_hex(state->log)},
                                              {"position", as_json(result.position)},
                                              {"at", as_json(result.at)}});
}

Reply finished_erasure(Log& log, Position position) try {
  json::object answer{{"done", true}};
  if (const auto pseudonyms = pseudonyms_in_request(log, position)) {
    const std::vector<std::size_t> unknown =
        places_where(*pseudonyms, PersonalText::stands_for_unknown);
    answer["erased"] = pseudonyms->size() - unknown.size();
    answer["unknown"] = json::array(unknown.begin(), unknown.end());
  }
  return json_reply(answer);
} catch (const StoreError& error) {
  return unavailable(error.what());
}

Plan plan_erasure(const Call& call, const ReadContext& context) {
  const Position position{id_from(call.key)};
  if (position < Position{1} || position > context.state.position)
    return problem(Status::not_found, "not found", "The log has no such position.");
  const std::vector<PendingErasure>& pending = context.state.erasures;
  if (pending.empty() || pending.front().position > position) {
    return [position](const WriterTools& tools) {
      return finished_erasure(tools.pipeline.log(), position);
    };
  }
  return [](const WriterTools& tools) {
    json::object more;
    if (const std::exception_ptr& failure = tools.pipeline.erasures().failure())
      more["failure"] = message_of(failure);
    return not_done_yet(tools.pipeline.jobs(), std::move(more));
  };
}

Plan plan_prune(const Call& call, const ReadContext& /*context*/) {
  return with_fields(call, prune);
}
Plan plan_erase(const Call& call, const ReadContext& /*context*/) {
  return with_fields(call, erase);
}

}  // namespace

const Service prune_service{"prune", plan_prune};
const Service erase_service{"erase", plan_erase};
const Service erasure_service{"erasure", plan_erasure};

}  // namespace partylog::server::admin
