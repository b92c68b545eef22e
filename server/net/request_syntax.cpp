#include "server/net/request_syntax.hpp"

#include <algorithm>
#include <ctime>

#include <boost/url/parse.hpp>
#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include "log/text/text.hpp"

namespace partylog::server {
namespace {

constexpr unsigned http_1_1 = 11;

/// These headers take one value. If one is repeated, a proxy may use a different line than this
/// server would.
constexpr std::array single_fields{"Authorization", "X-Session-Token", "Idempotency-Key", "Origin"};

Reply invalid_http(std::string_view message) {
  return problem(Status::bad_request, "invalid", message);
}

std::optional<Reply> check_host(const web::request_header<>& header) {
  const std::size_t lines = header.count(web::field::host);
  if (lines == 0 && header.version() < http_1_1) return std::nullopt;
  if (lines != 1) return invalid_http("The header Host must be given once.");
  std::string given{header[web::field::host]};
  // Boost.URL 1.81 refuses a name that begins like an IPv4 address, unless a letter comes first.
  if (!given.starts_with('[')) given.insert(0, "h");
  const auto host = boost::urls::parse_authority(given);
  if (host && !host->has_userinfo()) return std::nullopt;
  return invalid_http("The header Host must be a host, with or without a port.");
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
  if (std::optional<Reply> refusal = check_framing(header)) return refusal;
  return check_host(header);
}

std::string_view http_date() {
  constexpr std::string_view form = "Thu, 01 Jan 1970 00:00:00 GMT";
  thread_local std::time_t shown = 0;
  thread_local std::array<char, form.size()> text{};
  if (const std::time_t now = std::time(nullptr); std::exchange(shown, now) != now)
    fmt::format_to_n(text.data(), text.size(), "{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(now));
  return {text.data(), text.size()};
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
