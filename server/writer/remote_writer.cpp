#include "server/writer/remote_writer.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <fmt/format.h>

#include "server/api/problems.hpp"
#include "server/net/addresses.hpp"

namespace partylog::server {
namespace {

constexpr std::string_view forwarding_path = "/v1/node";

/// Does nothing, but shows that the writer can be reached.
constexpr Service ping_service{
    "ping", [](const Call& /*call*/, const ReadContext& /*context*/) -> Plan { return Reply{}; }};

std::string encoded(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

Task<Reply> reply_from(Task<Client::Outcome> coming) {
  Client::Outcome outcome = co_await std::move(coming);
  if (!outcome.reply && outcome.was_sent) co_return outcome_unknown();
  if (!outcome.reply)
    co_return unavailable(fmt::format("the owner cannot be reached ({})", outcome.failure));
  if (outcome.reply->body == unknown_node().body)
    co_return unavailable("the nodes have different cluster keys");
  co_return *std::move(outcome.reply);
}

const Service* service_named(std::string_view name, const std::vector<const Service*>& services) {
  std::vector<std::string_view> names;
  std::ranges::transform(services, std::back_inserter(names), &Service::name);
  return services.at(choose(name, names, "service"));
}

}  // namespace

RemoteWriter::RemoteWriter(Client& client, const Config& config, std::string node,
                           std::string_view address)
    : client_(client),
      config_(config),
      node_(std::move(node)),
      authority_(HostAndPort::parse(address).authority) {}

std::shared_ptr<RemoteWriter> RemoteWriter::start(asio::io_context& loop, Client& client,
                                                  const Config& config, std::string node,
                                                  std::string_view address) {
  auto writer = std::make_shared<RemoteWriter>(client, config, std::move(node), address);
  spawn(loop, ping_until_answered(loop, writer));
  return writer;
}

Task<Reply> RemoteWriter::call(Call call) {
  const Duration for_policy =
      config_.policy_url.empty() ? Duration::zero() : config_.policy_timeout;
  return reply_from(client_.send(
      {.url = fmt::format("{}://{}{}?node={}&service={}&player={}&operation={}&key={}&source={}",
                          config_.tls.certificate.empty() ? "http" : "https", authority_,
                          forwarding_path, encoded(node_), call.service->name, encoded(call.player),
                          encoded(call.operation), encoded(call.key), encoded(call.source)),
       .body = std::move(call.body),
       .timeout = config_.lease + for_policy,
       .key = config_.keys.cluster,
       .certificates = config_.tls.authorities}));
}

Task<> RemoteWriter::ping_until_answered(asio::io_context& loop, std::weak_ptr<RemoteWriter> weak) {
  constexpr Duration between_tries{50};
  const Steady::time_point began = Steady::now();
  for (bool has_reported = false; !weak.expired();) {
    const Call ping{.service = &ping_service};
    Task<Reply> coming = weak.lock()->call(ping);
    const Reply reply = co_await std::move(coming);
    if (const auto self = weak.lock()) {
      self->has_answered_ = reply.succeeded();
      if (self->has_answered_) break;
      // Report only a lasting failure, since a brief one is normal while the owner changes.
      if (Steady::now() >= began + self->config_.lease && !std::exchange(has_reported, true))
        self->config_.report(fmt::format("This node cannot serve. {}", reply.message()));
    }
    co_await pause(loop, between_tries);
  }
}

Route forwarding_route(const Writer& writer, std::string node,
                       std::vector<const Service*> services) {
  services.push_back(&ping_service);
  auto to_call = [&writer, node = std::move(node),
                  services = std::move(services)](RouteRequest& request) -> Action {
    std::map<std::string, std::string> given;
    for (const auto& parameter : request.url.params()) given[parameter.key] = parameter.value;
    const Service* service = service_named(given["service"], services);
    // The address may have passed to another node, or to another realm.
    if (given["node"] != node || !writer.is_local())
      return Response{unavailable("the log is changing its owner")};
    return Call{service,      given["player"], given["operation"],
                given["key"], given["source"], std::move(request.body)};
  };
  return {"POST", forwarding_path, Credential::node, std::move(to_call)};
}

}  // namespace partylog::server
