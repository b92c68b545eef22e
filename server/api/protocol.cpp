#include "server/api/protocol.hpp"

#include <boost/url/encoding_opts.hpp>
#include <boost/url/pct_string_view.hpp>

namespace partylog::server {

std::optional<std::vector<std::string>> match_path(std::string_view pattern,
                                                   std::string_view path) {
  constexpr std::string_view gap = "{}";
  std::vector<std::string> values;
  for (std::size_t at = 0; (at = pattern.find(gap)) != std::string_view::npos;) {
    if (!path.starts_with(pattern.substr(0, at))) return std::nullopt;
    const std::string_view segment = path.substr(at, path.find('/', at) - at);
    const auto encoded = boost::urls::make_pct_string_view(segment);
    if (segment.empty() || !encoded) return std::nullopt;
    values.push_back(encoded->decode());
    pattern.remove_prefix(at + gap.size());
    path.remove_prefix(at + segment.size());
  }
  return pattern == path ? std::optional{std::move(values)} : std::nullopt;
}

}  // namespace partylog::server
