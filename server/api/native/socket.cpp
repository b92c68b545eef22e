#include "server/api/native/socket.hpp"

#include <fmt/format.h>

#include "engine/jsonl/queries.hpp"
#include "server/api/native/lines.hpp"
#include "server/limits.hpp"

namespace partylog::server::native {
namespace {

std::string welcome_message(std::string_view player) {
  return json_line({{"type", "welcome"}, {"player", player}});
}

std::string renewed_message(std::string_view /*player*/) { return R"({"type":"renewed"})"; }

std::string rejection_message(std::string_view cause) {
  return json_line({{"type", "rejected"}, {"message", cause}});
}

/// A socket has no status, so the server's own failures take the form of refusals.
std::string answer_message(const json::value& tag, const Reply& reply) {
  if (reply.succeeded()) {
    return object_text([&](JsonWriter& out) {
      out.key("type").value(std::string_view{"answer"});
      tag.is_int64() ? out.key("tag").value(tag.get_int64()) : out.key("tag").raw(json_line(tag));
      out.fields_of(reply.body);
    });
  }
  json::object answer{{"type", "answer"}, {"tag", tag}};
  const json::value body = json::parse(reply.body);
  answer.insert({{"ok", false}, {"reason", body.at("detail")}, {"message", body.at("message")}});
  if (reply.retry_after) answer["retry_after_ms"] = reply.retry_after->count();
  return json_line(answer);
}

Inbound sign_in_from(std::string_view message) {
  try {
    const json::value line = object_in_line(message);
    JsonReader reader{line};
    auto token = reader.require<std::string>("token");
    reader.finish();
    if (token.empty()) throw InputError("the token is empty");
    return inbound::SignIn{std::move(token), welcome_message, rejection_message};
  } catch (const InputError& error) {
    const std::string cause =
        fmt::format(R"(The first message must be {{"token":"..."}}: {}.)", error.what());
    return inbound::Violation{rejection_message(cause), cause};
  }
}

Inbound line_from(std::string_view message, std::string_view operation) {
  json::value tag;
  try {
    json::object line = object_in_line(message);
    if (const auto token = new_token_in(line))
      return inbound::SignIn{*token, renewed_message, rejection_message};
    if (json::value* given = line.if_contains("tag")) tag = std::move(*given);
    if (message.size() > limits::body_bytes)
      throw InputError(fmt::format("the line is longer than {} bytes", limits::body_bytes));
    return inbound::Invoke{{.service = &line_service,
                            .operation = std::string{operation},
                            .body = std::string{message},
                            .parsed = line_with(std::move(line))},
                           std::bind_front(answer_message, std::move(tag))};
  } catch (const InputError& error) {
    return inbound::Answer{answer_message(tag, invalid_line(error.what()))};
  }
}

class LineDecoder final : public Decoder {
 public:
  explicit LineDecoder(std::string_view operation) : operation_(operation) {}

  void feed(std::string_view message) override { message_ = message; }

  std::optional<Inbound> next() override {
    const std::optional<std::string_view> message = std::exchange(message_, std::nullopt);
    if (!message) return std::nullopt;
    return std::exchange(is_first_, false) ? sign_in_from(*message)
                                           : line_from(*message, operation_);
  }

 private:
  std::string_view operation_;
  bool is_first_ = true;
  std::optional<std::string_view> message_;
};

template <bool TakesChanges>
constexpr SocketProtocol socket_protocol{
    .make_decoder = []() -> std::unique_ptr<Decoder> {
      return std::make_unique<LineDecoder>(TakesChanges ? without_party : "");
    },
    .token_reminder = R"({"type":"expiring"})",
    .takes_party_messages = true,
    .beats_by_ping = true,
    .takes_changes = TakesChanges};

}  // namespace

constexpr SocketProtocol line_socket = socket_protocol<false>;
constexpr SocketProtocol changes_socket = socket_protocol<true>;

}  // namespace partylog::server::native
