#include "server/writer/remote_writer.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <fmt/format.h>

#include "server/net/addresses.hpp"

namespace partylog::server {
namespace {

std::string encoded(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

Task<Reply> reply_from(Task<Client::Outcome> coming) {
  Client::Outcome outcome = co_await std::move(coming);
  if (!outcome.reply)
    co_return outcome.was_sent ? outcome_unknown() : unavailable("the owner cannot be reached");
  if (outcome.reply->body == unknown_node().body)
    co_return unavailable("the nodes have different cluster keys");
  co_return *std::move(outcome.reply);
}

}  // namespace

RemoteWriter::RemoteWriter(Client& client, const Config& config, std::string node,
                           std::string_view address)
    : client_(client),
      config_(config),
      node_(std::move(node)),
      authority_(HostAndPort::parse(address).authority) {}

Task<Reply> RemoteWriter::forward(Call call) const {
  const Duration for_policy =
      config_.policy_url.empty() ? Duration::zero() : config_.policy_timeout;
  return reply_from(client_.post(
      {.url = fmt::format("http://{}{}?node={}&service={}&player={}&operation={}&key={}&source={}",
                          authority_, node_route, encoded(node_), enum_name(call.service),
                          encoded(call.player), encoded(call.operation), encoded(call.key),
                          encoded(call.source)),
       .body = std::move(call.body),
       .timeout = config_.lease + for_policy,
       .key = config_.keys.cluster}));
}

Forwarded Forwarded::read(const boost::urls::url_view& url, std::string body) {
  std::map<std::string, std::string> given;
  for (const auto& parameter : url.params()) given[parameter.key] = parameter.value;
  const auto service =
      static_cast<Service>(choose(given["service"], enum_names<Service>, "service"));
  return {given["node"],
          {service, given["player"], given["operation"], given["key"], given["source"],
           std::move(body)}};
}

Reply unknown_node() {
  return problem(Status::unauthorized, "unauthorized", "This route is for the nodes of a cluster.");
}

}  // namespace partylog::server
