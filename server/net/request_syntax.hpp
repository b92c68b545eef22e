#pragma once

#include <optional>
#include <string_view>

#include <boost/url/url_view.hpp>

#include "server/net/beast.hpp"
#include "server/net/reply.hpp"

// The checks that RFC 9110 and 9112 require of a server and that Beast does not make. A proxy in
// front must read a request in the same way as the server, or its rules can be bypassed.
namespace partylog::server {

/// Returns a refusal if the header is ambiguous, lacks `Host`, or frames its body in an unknown
/// way. The connection must then be closed.
std::optional<Reply> check_header(const web::request_header<>& header);

/// The time now, for a response's `Date`. It is valid until this thread calls again.
std::string_view http_date();

bool expects_continue(const web::request_header<>& header);

/// All the lines of `X-Forwarded-For` as one list.
std::string forwarded_for(const web::request_header<>& header);

/// A path with any query, or a whole HTTP URL as it is sent to a proxy. `//x/y` is a path.
std::optional<boost::urls::url_view> parse_target(std::string_view target);

}  // namespace partylog::server
