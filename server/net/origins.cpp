#include "server/net/origins.hpp"

#include <boost/url/parse.hpp>
#include <fmt/format.h>

namespace partylog::server {
namespace {

/// As a browser sends it: in lower case, without a slash, and without the scheme's usual port.
std::string canonical_origin(std::string_view given) {
  const std::string text = lower_case(trimmed(given));
  if (text == "*") return "*";
  const auto url = boost::urls::parse_uri(text);
  if (!url || url->encoded_host().empty() || url->has_userinfo() || url->has_query() ||
      url->encoded_path().size() > 1 || text.find('*') != std::string::npos) {
    throw InputError(fmt::format("expected an origin such as https://game.example, or *, not {}",
                                 quoted_input(given)));
  }
  const std::string_view scheme = url->scheme();
  const bool has_usual_port =
      (scheme == "https" && url->port() == "443") || (scheme == "http" && url->port() == "80");
  return fmt::format(
      "{}://{}", scheme,
      std::string_view{has_usual_port ? url->encoded_host() : url->encoded_host_and_port()});
}

}  // namespace

Origins::Origins(const std::vector<std::string>& allowed) {
  for (const std::string& origin : allowed) allowed_.insert(canonical_origin(origin));
}

bool Origins::allows(std::string_view origin) const {
  return allowed_.contains("*") || allowed_.contains(origin);
}

std::optional<Reply> Origins::check(const WebRequest& request) const {
  const std::string_view origin = request[web::field::origin];
  if (allowed_.empty() || origin.empty() || allows(origin)) return std::nullopt;
  return problem(Status::forbidden, "forbidden",
                 fmt::format("No --allow-origin names the origin {}.", quoted_input(origin)));
}

std::optional<Response> Origins::preflight(const WebRequest& request, std::string methods) const {
  if (allowed_.empty() || request.method() != web::verb::options ||
      request[web::field::access_control_request_method].empty())
    return std::nullopt;
  if (std::optional<Reply> refusal = check(request)) return Response{*std::move(refusal)};
  return Response{.reply = {Status::no_content},
                  .headers = {{"Access-Control-Allow-Methods", std::move(methods)},
                              {"Access-Control-Allow-Headers",
                               request[web::field::access_control_request_headers]},
                              {"Access-Control-Max-Age", "7200"}}};
}

void Origins::share(const WebRequest& request, Response& response) const {
  const std::string_view origin = request[web::field::origin];
  if (origin.empty() || !allows(origin)) return;
  response.headers.emplace_back("Access-Control-Allow-Origin", origin);
  response.headers.emplace_back("Access-Control-Expose-Headers", "Retry-After");
  response.headers.emplace_back("Vary", "Origin");
}

}  // namespace partylog::server
