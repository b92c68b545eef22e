#pragma once

#include <optional>
#include <string_view>

#include <boost/url/url_view.hpp>

#include "server/net/beast.hpp"
#include "server/net/reply.hpp"

// What RFC 9110 and 9112 ask of a server beyond what Beast does. A proxy in front must read a
// request in the same way, or its rules can be got round.
namespace partylog::server {

/// The refusal of a header that can be read in two ways, or that frames its body in an unknown
/// one. The connection must then be closed.
std::optional<Reply> check_header(const web::request_header<>& header);

bool expects_continue(const web::request_header<>& header);

/// A path with any query, or a whole HTTP URL as it is sent to a proxy. `//x/y` is a path.
std::optional<boost::urls::url_view> parse_target(std::string_view target);

}  // namespace partylog::server
