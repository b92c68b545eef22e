#pragma once

#include <string_view>

#include <boost/url/url_view.hpp>

#include "replay/flags/questions.hpp"
#include "server/net/reply.hpp"

namespace partylog::server::reading {

/// Reads the query of `url` as a form writes it: `+` is a space. Throws `InputError`.
TextQuestion parse_query(std::string_view name, const boost::urls::url_view& url);

/// `/NAME?FLAGS`, from which `parse_query` reads the same question.
std::string target_for(const TextQuestion& question);

/// Asks on the calling thread, and makes a response of the answer or the failure. Without a name,
/// the answer is the log's extent.
Response answer(const Reader& reader, const TextQuestion& question);

/// For what a read of the log has thrown.
Response response_to(const std::exception& failure);

}  // namespace partylog::server::reading
