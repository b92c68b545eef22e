#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/url/url_view.hpp>

namespace partylog::server::console {

/// A reading subcommand, as a request asks for it.
struct Query {
  std::string subcommand;
  /// Without their dashes. A flag that takes no value has an empty one.
  std::vector<std::pair<std::string, std::string>> flags{};
};

/// Reads the query of `url` as a form writes it: `+` is a space. Throws `InputError`.
Query parse_query(std::string_view subcommand, const boost::urls::url_view& url);

/// The flags, with a leading `?` if there are any.
std::string query_string(const Query& query);

std::string percent_encoded(std::string_view text);

}  // namespace partylog::server::console
