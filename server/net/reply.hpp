#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/beast/http/status.hpp>

#include "log/json/json.hpp"

namespace partylog::server {

using Status = boost::beast::http::status;

/// The outcome of a request, in any protocol. The body of a failure is problem JSON (RFC 9457).
struct Reply {
  Status status = Status::ok;
  std::string body{};
  std::optional<Duration> retry_after{};
  /// If set, it gives the body, so that an I/O thread can do that work. It needs the call.
  std::function<std::string()> make_body{};

  void finish() {
    if (make_body) body = std::exchange(make_body, nullptr)();
  }

  bool succeeded() const { return status < Status::bad_request; }
  /// What a failure says, for people.
  std::string message() const;
  /// A copy with more fields in its body.
  Reply with(const json::object& fields) const;
};

/// A reply as it is sent over HTTP.
struct Response {
  Reply reply{};
  /// JSON, if this is empty.
  std::string_view content_type{};
  /// In addition to the usual ones, or in their place.
  std::vector<std::pair<std::string, std::string>> headers{};
};

Reply json_reply(const json::value& value, Status status = Status::ok);
Reply problem(Status status, std::string_view code, std::string_view message,
              std::optional<Duration> retry_after = {});

Reply malformed_path();
/// The request was not run, for the reason given.
Reply unavailable(std::string_view reason);
/// The request may or may not have taken effect.
Reply outcome_unknown();

}  // namespace partylog::server
