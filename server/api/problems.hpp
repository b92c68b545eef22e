#pragma once

#include <partylog/engine/result.hpp>

#include "server/net/reply.hpp"

namespace partylog::server {

/// Maps a refusal to the HTTP status and error code that clients expect.
Reply refusal(const Result& result);
Reply refusal_of(Reason reason, std::optional<Duration> retry_after = {});
/// A 400 that is also a line's answer.
Reply invalid_line(std::string_view message);
Reply rate_limited(Duration wait);

Reply unauthorized(std::string_view message);
Reply no_such_route();
/// For a bug, which must fail only the request that hit it.
Reply failed_request(const std::exception& error,
                     const std::function<void(std::string_view)>& report);

}  // namespace partylog::server
