#include "server/api/admin/protocol.hpp"

#include "server/api/admin/upkeep.hpp"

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
  const auto with_body = [](const Service& to) {
    return [&to](RouteRequest& request) {
      return Call{.service = &to, .body = std::move(request.body)};
    };
  };
  constexpr std::string_view erasure_path = "/v1/admin/erasures/{}";
  const auto to_erasure = [=](RouteRequest& request) {
    return Call{.service = &erasure_service,
                .key = match_path(erasure_path, request.url.encoded_path()).value().front()};
  };
  return {{{"POST", "/v1/admin/apply", Credential::admin, with_body(service)},
           {"POST", "/v1/admin/prune", Credential::admin, with_body(prune_service)},
           {"POST", "/v1/admin/erase", Credential::admin, with_body(erase_service)},
           {"GET", erasure_path, Credential::admin, to_erasure}},
          {&service, &prune_service, &erase_service, &erasure_service}};
}

}  // namespace partylog::server::admin
