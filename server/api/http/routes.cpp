#include "server/api/http/routes.hpp"

#include <boost/url/encoding_opts.hpp>
#include <boost/url/pct_string_view.hpp>

#include "server/api/http/operations.hpp"

namespace partylog::server::http {
namespace {

/// What stands for each `{}` of `pattern`, if `path` fits it.
std::optional<std::vector<std::string>> fit(std::string_view pattern, std::string_view path) {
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

Plan plan_operation(const Operation& operation, std::vector<std::string> path, const Call& call,
                    const ReadContext& context) {
  json::value body = json::object{};
  try {
    const std::string_view text = trimmed(without_byte_order_mark(call.body));
    if (!text.empty()) body = parse_json(text, limits::json_depth);
  } catch (const InputError& error) {
    return problem(Status::bad_request, name_of(Reason::invalid), error.what());
  }
  try {
    const TimeZone zone = TimeZone::local();
    Exchange exchange{call, context, std::move(path), {body, zone}};
    Plan plan = operation.plan(exchange);
    exchange.body.finish();
    return plan;
  } catch (const BadValue& error) {
    return problem(Status::bad_request, name_of(Reason::invalid), error.what());
  } catch (const InputError& error) {
    return problem(Status::unprocessable_entity, "validation failed", error.what());
  }
}

}  // namespace

std::vector<std::string_view> methods_of(std::string_view path) {
  std::vector<std::string_view> methods;
  std::string_view meant;
  for (const Operation& operation : operations()) {
    if (meant.empty() && fit(operation.path, path)) meant = operation.path;
    if (operation.path == meant) methods.push_back(operation.method);
  }
  return methods;
}

Plan plan(const Call& call, const ReadContext& context) {
  const std::string_view line = call.operation;
  const std::size_t space = line.find(' ');
  for (const Operation& operation : operations()) {
    if (operation.method != line.substr(0, space)) continue;
    if (auto path = fit(operation.path, line.substr(space + 1)))
      return plan_operation(operation, *std::move(path), call, context);
  }
  return no_such_route();
}

Reply no_such_route() { return problem(Status::not_found, "not found", "There is no such route."); }

}  // namespace partylog::server::http
