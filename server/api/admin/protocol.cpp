#include "server/api/admin/protocol.hpp"

namespace partylog::server::admin {
namespace {

Plan apply_line(const Call& call, const ReadContext& /*context*/) {
  return [&call](const WriterTools& tools) {
    json::object answer = answer_json(tools.interpreter.answer({1, call.body}));
    const bool is_invalid = answer.erase("line") > 0;
    if (!is_invalid) return json_reply(answer);
    // These fields make the body valid both as an `apply` answer and as problem JSON.
    answer.insert(
        {{"status", static_cast<int>(Status::bad_request)}, {"detail", name_of(Reason::invalid)}});
    return json_reply(answer, Status::bad_request);
  };
}

/// The call's `body` is the line.
constexpr Service service{"admin", apply_line};

}  // namespace

Protocol protocol() {
  const auto to_call = [](RouteRequest& request) {
    return Call{.service = &service, .body = std::move(request.body)};
  };
  return {{{"POST", "/v1/admin/apply", Credential::admin, to_call}}, {&service}};
}

}  // namespace partylog::server::admin
