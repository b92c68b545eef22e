#include "server/monitoring/monitoring.hpp"

#include <fmt/format.h>

#include "projections/index/occurrences.hpp"

namespace partylog::server::monitoring {
namespace {

Reply health(const ServerContext& context) {
  if (context.traffic.is_stopping) return unavailable("the server is stopping");
  if (!context.writer.can_serve())
    return unavailable("no owner of the log has answered, or its database is away");
  if (const std::string_view obstacle = context.login.obstacle(); !obstacle.empty())
    return unavailable(fmt::format("no login can be verified, since {}", obstacle));
  return {.body = R"({"status":"ok"})"};
}

/// In the text format of Prometheus.
std::string metrics(const ServerContext& context, const Policy* policy) {
  const Traffic& traffic = context.traffic;
  std::string text;
  const auto declare = [&](std::string_view name, std::string_view help) {
    text += fmt::format("# HELP partylog_{0} {1}\n# TYPE partylog_{0} {2}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge");
  };
  const auto add = [&](std::string_view name, auto value, std::string_view help) {
    declare(name, help);
    text += fmt::format("partylog_{} {}\n", name, value);
  };

  declare("http_responses_total", "HTTP responses by status.");
  for (const auto& [status, count] : traffic.responses)
    text += fmt::format("partylog_http_responses_total{{status=\"{}\"}} {}\n",
                        static_cast<int>(status), count);
  add("rpc_requests_total", traffic.socket_requests, "Requests over WebSockets.");
  add("connections", traffic.connections.count(), "Open connections, sockets among them.");
  add("sockets", traffic.sockets.size(), "Open WebSockets.");
  add("slow_sockets_total", traffic.slow_sockets, "WebSockets closed for a full send queue.");
  add("policy_failures_total", policy != nullptr ? policy->failures() : 0,
      "Questions that the policy service failed.");
  add("jwks_failures_total", context.login.failures(), "Times that the key set could not be used.");

  const std::optional<WriterStats> writer = context.writer.stats();
  add("owner", writer ? 1 : 0, "Whether this node writes the log.");
  if (!writer) return text;
  const EngineStats& stats = writer->engine;
  add("commands_accepted_total", stats.accepted, "Commands accepted, heartbeats among them.");
  add("commands_refused_total", stats.refused, "Commands refused.");
  add("timers_fired_total", stats.timers_fired, "Deadlines reached.");
  add("writes_total", stats.writes, "Durable writes, each of one or more commits.");
  add("durable_position", number(stats.durable), "The last commit that is durable.");
  add("backlog", stats.backlog, "Commands on their way to the log.");
  add("players", stats.players, "Players who are online, or hold something.");
  add("parties", stats.parties, "Parties.");
  add("invites", stats.invites, "Pending invites.");
  add("entries", stats.entries, "Entries in the queue.");
  add("unindexed_commits", stats.unindexed, "Commits that the index lacks; up to 16384 are usual.");
  add("erasures", stats.erasures, "Erasures that are requested and not finished.");
  if (writer->free_bytes)
    add("disk_free_bytes", *writer->free_bytes, "Free space on the log's disk.");

  // Every series is there from the start, or an alert on its increase would miss the first.
  declare("events_total", "Events by type and cause.");
  for (const Topic topic : Topic::of_events()) {
    text += fmt::format("partylog_events_total{{type=\"{}\",cause=\"{}\"}} {}\n", topic.name(),
                        topic.cause(), writer->topics[topic.index()]);
  }
  declare("refusals_total", "Refusals in the log, by reason.");
  for (std::size_t index = Topic::event_topics; index < Topic::count; ++index) {
    text += fmt::format("partylog_refusals_total{{reason=\"{}\"}} {}\n", Topic{index}.name(),
                        writer->topics[index]);
  }
  return text;
}

}  // namespace

Protocol protocol(const ServerContext& context, const Policy* policy) {
  const auto to_health = [&context](RouteRequest& /*request*/) {
    return Response{health(context)};
  };
  const auto to_metrics = [&context, policy](RouteRequest& /*request*/) {
    return Response{{.body = metrics(context, policy)}, "text/plain; version=0.0.4; charset=utf-8"};
  };
  return {{{"GET", "/v1/healthz", Credential::none, to_health},
           {"GET", "/metrics", Credential::metrics, to_metrics}}};
}

}  // namespace partylog::server::monitoring
