#include "server/reading/protocol.hpp"

#include "log/text/text.hpp"
#include "server/net/request_syntax.hpp"
#include "server/reading/event_stream.hpp"
#include "server/reading/questions.hpp"
#include "server/reading/readers.hpp"
#include "server/routing/router.hpp"

namespace partylog::server::reading {
namespace {

constexpr std::string_view question_path = "/v1/admin/read/{}";

/// Runs `work`, and gives the response to its failure if it has one.
std::optional<Response> failure_of(const auto& work) try {
  work();
  return std::nullopt;
} catch (const Pruned& error) {
  return Response{problem(Status::gone, "pruned", error.what())};
} catch (const std::exception& error) {
  return response_to(error);
}

Response answer_to(Readers& readers, Connection& connection) {
  Response response;
  const auto ask = [&] {
    const boost::urls::url_view url = parse_target(connection.request().target()).value();
    const auto name = match_path(question_path, url.encoded_path());
    response = answer(readers.reader([&] { return connection.has_peer_closed(); }),
                      parse_query(name ? name->front() : "", url));
  };
  std::optional<Response> failure = failure_of(ask);
  return failure ? *std::move(failure) : response;
}

Task<std::optional<Response>> respond_to_question(IoThread& io, Connection& connection) {
  Readers& readers = io.core.readers;
  co_return co_await run_on(readers.for_questions, [&] { return answer_to(readers, connection); });
}

Task<> follow(IoThread& io, Connection& connection, EventStream& events) {
  constexpr std::chrono::milliseconds between_reads{100};
  constexpr std::chrono::seconds between_signs_of_life{10};
  // A key that is withdrawn must not go on reading.
  const auto may_go_on = [&] {
    const auto key = io.core.admin_keys.find(connection.request()[web::field::authorization]);
    return !io.traffic.is_stopping && key && key->has(Scope::read);
  };
  for (Steady::time_point sign_due{}; may_go_on();) {
    EventStream::Batch batch =
        co_await run_on(io.core.readers.for_feeds, [&] { return events.read(); });
    if (batch.text.empty() && Steady::now() >= sign_due) batch.text = events.progress();
    if (!batch.text.empty()) sign_due = Steady::now() + between_signs_of_life;
    const bool is_heard = co_await connection.stream(batch.text);
    if (!is_heard || batch.is_last) break;
    if (batch.is_drained) co_await pause(io.loop, between_reads);
  }
}

Task<std::optional<Response>> respond_with_feed(IoThread& io, Connection& connection) {
  Readers& readers = io.core.readers;
  const WebRequest& request = connection.request();
  const LiveCounter::Mark mark = readers.feeds.mark();
  std::optional<Response> response;
  std::optional<EventStream> events;
  const auto open = [&] {
    events.emplace(readers.location, parse_query({}, parse_target(request.target()).value()),
                   trimmed(request["Last-Event-ID"]));
  };
  if (readers.feeds.count() > limits::feeds) {
    response = {unavailable("too many feeds are open")};
  } else {
    response = co_await run_on(readers.for_feeds, [&] { return failure_of(open); });
  }
  if (response) co_return response;
  // nginx would otherwise hold the events back.
  response = {.content_type = "text/event-stream", .headers = {{"X-Accel-Buffering", "no"}}};
  if (request.method() == web::verb::head) co_return response;
  connection.begin_stream(*std::move(response));
  co_await follow(io, connection, events.value());
  co_await run_on(readers.for_feeds, [&] { events.reset(); });
  co_return std::nullopt;
}

constexpr Responder question_responder{respond_to_question};
constexpr Responder feed_responder{respond_with_feed};

}  // namespace

Protocol protocol() {
  const auto route = [](std::string_view path, const Responder& responder) {
    return Route{"GET", path, Credential::admin,
                 [&responder](RouteRequest& /*request*/) { return &responder; }, Scope::read};
  };
  return {{route("/v1/admin/feed", feed_responder), route("/v1/admin/read", question_responder),
           route(question_path, question_responder)}};
}

}  // namespace partylog::server::reading
