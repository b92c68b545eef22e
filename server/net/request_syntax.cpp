#include "server/net/request_syntax.hpp"

#include <algorithm>

#include <boost/url/parse.hpp>
#include <fmt/ranges.h>

#include "log/text/text.hpp"

namespace partylog::server {
namespace {

constexpr unsigned http_1_1 = 11;

/// These headers take one value. If one is repeated, a proxy may use a different line than this
/// server would.
constexpr std::array single_fields{"Host", "Authorization", "X-Session-Token", "Idempotency-Key",
                                   "Origin"};

Reply invalid_http(std::string_view message) {
  return problem(Status::bad_request, "invalid", message);
}

std::optional<Reply> check_framing(const web::request_header<>& header) {
  const std::size_t lines = header.count(web::field::transfer_encoding);
  if (lines == 0) return std::nullopt;
  if (header.version() < http_1_1 || header.count(web::field::content_length) > 0)
    return invalid_http("Transfer-Encoding cannot go with HTTP/1.0 or with Content-Length.");
  const auto last_line = std::prev(header.equal_range(web::field::transfer_encoding).second);
  const std::string codings = lower_case(last_line->value());
  if (trimmed(std::string_view{codings}.substr(codings.rfind(',') + 1)) != "chunked")
    return invalid_http("Transfer-Encoding must end with chunked.");
  if (lines == 1 && codings == "chunked") return std::nullopt;
  return problem(Status::not_implemented, "not implemented",
                 "The only Transfer-Encoding that is read is chunked.");
}

}  // namespace

std::optional<Reply> check_header(const web::request_header<>& header) {
  for (const char* name : single_fields) {
    const auto [first, end] = header.equal_range(name);
    if (std::any_of(first, end, [&](const auto& line) { return line.value() != header[name]; }))
      return invalid_http(fmt::format("The header {} is given twice.", name));
  }
  return check_framing(header);
}

bool expects_continue(const web::request_header<>& header) {
  return header.version() >= http_1_1 && beast::iequals(header[web::field::expect], "100-continue");
}

std::string forwarded_for(const web::request_header<>& header) {
  std::vector<std::string_view> lines;
  for (auto [line, end] = header.equal_range("X-Forwarded-For"); line != end; ++line)
    lines.emplace_back(line->value());
  return fmt::to_string(fmt::join(lines, ","));
}

std::optional<boost::urls::url_view> parse_target(std::string_view target) {
  namespace urls = boost::urls;
  const bool is_path = target.starts_with('/');
  const auto url = is_path ? urls::parse_origin_form(target) : urls::parse_absolute_uri(target);
  if (!url) return std::nullopt;
  const bool is_http =
      url->scheme_id() == urls::scheme::http || url->scheme_id() == urls::scheme::https;
  if (!is_path && (!is_http || url->encoded_host().empty() || url->has_userinfo()))
    return std::nullopt;
  return *url;
}

}  // namespace partylog::server
