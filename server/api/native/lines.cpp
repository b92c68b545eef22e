#include "server/api/native/lines.hpp"

#include <fmt/format.h>

#include "engine/jsonl/client_line.hpp"
#include "engine/jsonl/json.hpp"
#include "server/api/sessions/session_registry.hpp"
#include "server/limits.hpp"

namespace partylog::server::native {
namespace {

Reply throttled_line(Duration wait) {
  return json_reply(outcome_json(Refusal{Reason::rate_limited, wait}));
}

struct Said {
  json::value message;
  std::optional<PartyId> meant_for{};
};

/// A line, which becomes what it says when it is parsed.
struct Line final : ParsedCall {
  std::variant<json::object, Reply, Said, ClientLine> content;
  /// Of a command, until its answer is written.
  Result result;
  std::optional<PartyId> moved_to;

  const Request* request() const override {
    const auto* read = std::get_if<ClientLine>(&content);
    return read != nullptr && !read->is_query() ? &read->request() : nullptr;
  }
};

Line& line_of(const Call& call) { return static_cast<Line&>(*call.parsed); }

Said said_in(json::object fields) {
  std::optional<PartyId> meant_for;
  if (is_given(fields, "meant_for")) {
    const json::value given = json::object{{"meant_for", fields.at("meant_for")}};
    JsonReader{given}.take("meant_for", meant_for);
    fields.erase("meant_for");
  }
  if (fields.size() > 1) throw InputError("a line with 'say' has no other field than 'meant_for'");
  if (json_line(fields.at("say")).size() > limits::party_message_bytes) {
    throw InputError(
        fmt::format("say: a message is at most {} bytes of JSON", limits::party_message_bytes));
  }
  return {std::move(fields.at("say")), meant_for};
}

void parse_line(Call& call) {
  const bool is_json = call.parsed != nullptr;
  if (!is_json) call.parsed = line_with({});
  auto& content = line_of(call).content;
  try {
    json::object fields =
        is_json ? std::get<json::object>(std::move(content)) : object_in_line(call.body);
    fields.erase("tag");
    if (fields.contains("say")) {
      content = said_in(std::move(fields));
    } else {
      content = ClientLine{std::move(fields), call.player, call.source};
    }
  } catch (const InputError& error) {
    content = invalid_line(error.what());
  }
}

bool only_reads(const Call& call) {
  const Line& line = line_of(call);
  const Request* request = line.request();
  return request != nullptr ? std::holds_alternative<Heartbeat>(request->command)
                            : !std::holds_alternative<Said>(line.content);
}

Reply say(const PlayerId& player, const Said& said, const WriterTools& tools) {
  const Duration wait = tools.limits.take_message(player, tools.engine.now());
  if (wait > Duration::zero()) return throttled_line(wait);
  const Player& sender = tools.engine.state().player(player);
  if (sender.party == nullptr) return json_reply(outcome_json(Refusal{Reason::not_in_party}));
  if (said.meant_for.value_or(sender.party->id) != sender.party->id)
    return json_reply(outcome_json(Refusal{Reason::party_not_found}));
  const std::string text = json_line({{"type", "message"},
                                      {"from", player.str()},
                                      {"party", number(sender.party->id)},
                                      {"message", said.message}});
  tools.sessions.relay(sender, shared_bytes(text), tools.engine.state());
  return json_reply(outcome_json(std::nullopt));
}

Plan plan_line(const Call& call, const ReadContext& context) {
  const Line& line = line_of(call);
  if (const auto* reply = std::get_if<Reply>(&line.content)) return *reply;
  if (const auto* said = std::get_if<Said>(&line.content))
    return MessagePlan{&said->message,
                       std::bind_front(say, std::cref(call.player), std::cref(*said))};
  const auto& read = std::get<ClientLine>(line.content);
  if (read.search() != nullptr) {
    return SearchPlan{read.search(), [&call, &context](std::vector<PlayerId> blocked) {
                        auto& own = std::get<ClientLine>(line_of(call).content);
                        own.set_blocked(std::move(blocked));
                        return Reply{.body = own.answer(context.view)};
                      }};
  }
  if (read.is_query()) return Reply{.body = read.answer(context.view)};
  const auto answer = [&call, &context](Result& result) {
    if (!result && result.reason() == Reason::invalid) return invalid_line(result.message);
    Line& own = line_of(call);
    const auto& asked = std::get<ClientLine>(own.content);
    asked.hide_secrets(context.view, result);
    own.moved_to = asked.moved_to(result);
    if (call.operation == without_party && !result.repeated) result.party.reset();
    own.result = std::move(result);
    return Reply{.make_body = [&own] { return ClientLine::answer_for(own.result, own.moved_to); }};
  };
  return CommandPlan{read.request(), answer, answer};
}

}  // namespace

const Service line_service{.name = "line",
                           .plan = plan_line,
                           .throttled = throttled_line,
                           .parse = parse_line,
                           .only_reads = only_reads};

std::shared_ptr<ParsedCall> line_with(json::object fields) {
  auto line = std::make_shared<Line>();
  line->content = std::move(fields);
  return line;
}

}  // namespace partylog::server::native
