#include "server/monitoring/monitoring.hpp"

#include <fmt/format.h>

#include "projections/index/occurrences.hpp"
#include "server/reading/readers.hpp"
#include "server/routing/router.hpp"

namespace partylog::server::monitoring {
namespace {

Task<std::optional<Response>> health(IoThread& io, Connection& /*connection*/) {
  const bool can_serve = co_await io.can_serve();
  Response response;
  if (io.traffic.is_stopping) {
    response.reply = unavailable("the server is stopping");
  } else if (!can_serve) {
    response.reply = unavailable("no owner of the log has answered, or its database is away");
  } else if (const std::string_view obstacle = io.core.login.obstacle(); !obstacle.empty()) {
    response.reply = unavailable(fmt::format("no login can be verified, since {}", obstacle));
  } else {
    response.reply.body = R"({"status":"ok"})";
  }
  co_return response;
}

/// `label` is empty, or like `queue="ranked"`.
std::string series_of(std::string_view name, const Histogram& histogram,
                      const std::string& label = {}) {
  using Seconds = std::chrono::duration<double>;
  std::string text;
  std::int64_t count = 0;
  for (std::size_t bucket = 0; bucket < histogram.counts.size(); ++bucket) {
    const bool is_last = bucket + 1 == histogram.counts.size();
    count += histogram.counts.at(bucket);
    text += fmt::format(
        "partylog_{}_bucket{{{}{}le=\"{}\"}} {}\n", name, label, label.empty() ? "" : ",",
        is_last ? "+Inf" : fmt::to_string(Seconds{Histogram::bound(bucket)}.count()), count);
  }
  return text + fmt::format("partylog_{0}_sum{1} {2}\npartylog_{0}_count{1} {3}\n", name,
                            label.empty() ? "" : "{" + label + "}", Seconds{histogram.sum}.count(),
                            count);
}

std::string_view type_of_metric(std::string_view name) {
  if (name.ends_with("_seconds")) return "histogram";
  return name.ends_with("_total") ? "counter" : "gauge";
}

/// In the text format of Prometheus. On the engine's thread.
std::string metrics_text(const Core& core, const TrafficTotals& traffic) {
  std::string text;
  const auto declare = [&](std::string_view name, std::string_view help) {
    text += fmt::format("# HELP partylog_{0} {1}\n# TYPE partylog_{0} {2}\n", name, help,
                        type_of_metric(name));
  };
  const auto add_times = [&](std::string_view name, const Histogram& times, std::string_view help) {
    declare(name, help);
    text += series_of(name, times);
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
  add("connections", core.connections.count(), "Open connections, sockets among them.");
  add("sockets", traffic.sockets, "Open WebSockets.");
  add("slow_sockets_total", traffic.slow_sockets, "WebSockets closed for a full send queue.");
  add("policy_failures_total", core.policy != nullptr ? core.policy->failures() : 0,
      "Questions that the policy service failed.");
  add("jwks_failures_total", core.login.failures(), "Times that the key set could not be used.");
  add("feeds", core.readers.feeds.count(), "Open feeds.");
  add_times("command_seconds", traffic.command_times,
            "From a player's command reaching this node to its answer.");
  add_times("policy_seconds", core.policy != nullptr ? core.policy->times() : Histogram{},
            "Calls to the policy service.");

  const std::optional<WriterStats> writer = core.writer->stats();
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
  add_times("sync_seconds", writer->write_times, "Durable writes to the log.");
  declare("queue_wait_seconds", "From queueing to the start of a match, by queue.");
  for (const auto& [queue, waits] : writer->queue_waits)
    text += series_of("queue_wait_seconds", waits, fmt::format("queue=\"{}\"", queue));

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

Task<std::optional<Response>> metrics(IoThread& io, Connection& /*connection*/) {
  TrafficTotals all;
  for (const std::unique_ptr<IoThread>& thread : io.core.threads) {
    co_await run_on(thread->loop, [&all, &own = thread->traffic.totals] {
      for (const auto& [status, count] : own.responses) all.responses[status] += count;
      all.socket_requests += own.socket_requests;
      all.slow_sockets += own.slow_sockets;
      all.sockets += own.sockets;
      all.command_times.add(own.command_times);
    });
  }
  Response response{.content_type = "text/plain; version=0.0.4; charset=utf-8"};
  response.reply.body = co_await run_on(io.core.loop, [&] { return metrics_text(io.core, all); });
  co_return response;
}

constexpr Responder health_responder{health};
constexpr Responder metrics_responder{metrics};

}  // namespace

Protocol protocol() {
  const auto to = [](const Responder& responder) {
    return [&responder](RouteRequest& /*request*/) { return &responder; };
  };
  return {{{"GET", "/v1/healthz", Credential::none, to(health_responder)},
           {"GET", "/metrics", Credential::metrics, to(metrics_responder)}}};
}

}  // namespace partylog::server::monitoring
