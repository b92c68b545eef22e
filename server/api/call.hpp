#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <boost/beast/http/status.hpp>

#include "log/json/json.hpp"

namespace partylog::server {

using Status = boost::beast::http::status;

enum class Service : std::uint8_t {
  /// `operation` is a method, a space and a path.
  route,
  /// `operation` is the method, and `key` the request's id.
  rpc,
  /// `body` is a line of `apply`.
  admin,
  /// `key` is the session.
  connect,
  disconnect,
  /// A pass stands in for the headers that a browser cannot give a WebSocket.
  issue_pass,
  /// `key` is the pass, and the reply's body its player.
  redeem_pass,
  /// Does nothing, but shows that the owner can be reached.
  ping,
};
BOOST_DESCRIBE_ENUM(Service, route, rpc, admin, connect, disconnect, issue_pass, redeem_pass, ping)

/// What an authenticated client wants of the log's owner, which may be another node.
struct Call {
  Service service{};
  PlayerId player{};
  std::string operation{};
  std::string key{};
  /// The client's address, as far as it is limited as one.
  std::string source{};
  std::string body{};
};

/// The body of a failure is problem JSON, whatever the service.
struct Reply {
  Status status = Status::ok;
  std::string body{};
  std::optional<Duration> retry_after{};

  bool succeeded() const { return status < Status::bad_request; }
  /// Of a failure, for people.
  std::string message() const;
};

Reply json_reply(const json::value& value, Status status = Status::ok);
Reply problem(Status status, std::string_view code, std::string_view message,
              std::optional<Duration> retry_after = {});

/// The call was not run, for the reason given.
Reply unavailable(std::string_view reason);
/// The call may or may not have taken effect.
Reply outcome_unknown();

}  // namespace partylog::server
