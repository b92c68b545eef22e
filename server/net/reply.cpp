#include "server/net/reply.hpp"

#include <fmt/format.h>

namespace partylog::server {

constexpr std::chrono::seconds short_wait{1};

std::string Reply::message() const {
  return json::value_to<std::string>(json::parse(body).at("message"));
}

Reply Reply::with(const json::object& fields) const {
  json::value extended = json::parse(body);
  extended.as_object().insert(fields.begin(), fields.end());
  return {status, json_line(extended), retry_after};
}

Reply json_reply(const json::value& value, Status status) { return {status, json_line(value)}; }

Reply problem(Status status, std::string_view code, std::string_view message,
              std::optional<Duration> retry_after) {
  return {status,
          json_line({{"title", obsolete_reason(status)},
                     {"status", static_cast<int>(status)},
                     {"detail", code},
                     {"message", message}}),
          retry_after};
}

Reply malformed_path() {
  return problem(
      Status::bad_request, "invalid",
      "The path does not begin with a slash, or it or the query is not percent-encoded.");
}

Reply unavailable(std::string_view reason) {
  return problem(Status::service_unavailable, "unavailable",
                 fmt::format("unavailable: {}; retry shortly", reason), short_wait);
}

Reply outcome_unknown() {
  return problem(Status::gateway_timeout, "outcome_unknown",
                 "outcome unknown: retry with the same request id or Idempotency-Key", short_wait);
}

}  // namespace partylog::server
