#include "server/console/query.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include <partylog/log/errors.hpp>

#include "log/text/text.hpp"

namespace partylog::server::console {

namespace urls = boost::urls;

Query parse_query(std::string_view subcommand, const urls::url_view& url) {
  const auto decoded = [](urls::pct_string_view part) {
    urls::encoding_opts as_a_form;
    as_a_form.space_as_plus = true;
    std::string text = part.decode(as_a_form);
    if (!is_utf8(text) || text.find('\0') != std::string::npos)
      throw InputError("the query is not UTF-8 text");
    return text;
  };
  Query query{lower_case(subcommand)};
  for (const auto& parameter : url.encoded_params()) {
    if (!parameter.key.empty())
      query.flags.emplace_back(lower_case(decoded(parameter.key)), decoded(parameter.value));
  }
  return query;
}

std::string query_string(const Query& query) {
  std::string text;
  for (const auto& [name, value] : query.flags) {
    text += (text.empty() ? "?" : "&") + percent_encoded(name);
    if (!value.empty()) text += "=" + percent_encoded(value);
  }
  return text;
}

std::string percent_encoded(std::string_view text) {
  return urls::encode(text, urls::unreserved_chars);
}

}  // namespace partylog::server::console
