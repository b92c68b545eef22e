#include "cli/admin_client.hpp"

#include <thread>

#include <fmt/format.h>

#include "cli/input/keys.hpp"
#include "log/store/store.hpp"

#ifdef PARTYLOG_SERVER
#include "server/net/addresses.hpp"
#include "server/net/client.hpp"
#endif

namespace partylog::cli {

#ifdef PARTYLOG_SERVER

struct AdminClient::Connection {
  explicit Connection(std::string_view given)
      : url(naming("--server", [&] { return client.base_url(given); })) {}

  server::asio::io_context loop;
  server::Client client{loop};
  std::string url;
};

AdminClient::Response AdminClient::send(std::string_view path, std::string_view body) {
  server::Client::Outcome outcome = connection_->client.send_and_wait(
      {.url = connection_->url + std::string{path},
       .body = body.empty() ? std::nullopt : std::optional<std::string>{body},
       .timeout = std::chrono::minutes{1},
       .bearer = key_.str(),
       .most_reply_bytes = SIZE_MAX});
  if (!outcome.reply) throw Outage("the server has not answered: " + outcome.failure);
  has_answered_ = true;
  return {static_cast<int>(outcome.reply->status), std::move(outcome.reply->body)};
}

#else

struct AdminClient::Connection {
  explicit Connection(std::string_view /*given*/) {}
};

AdminClient::Response AdminClient::send(std::string_view /*path*/, std::string_view /*body*/) {
  throw InputError("this partylog was built without its server, and so has no --server");
}

#endif

AdminClient::AdminClient(const Arguments& arguments)
    : connection_(std::make_shared<Connection>(arguments.text("--server"))), key_(admin_key()) {}

json::object AdminClient::apply(std::string_view line) {
  Response response = send("/v1/admin/apply", line);
  // The server calls a line that is invalid, or too long, a bad request. It is an answer here.
  if (response.status != 400 && response.status != 413) return answer_in(response);
  response.status = 200;
  return {{"ok", false},
          {"reason", name_of(Reason::invalid)},
          {"message", answer_in(response)["message"]}};
}

json::object AdminClient::post(std::string_view path, const json::object& body) {
  return answer_in(send(path, json_line(body)));
}

json::object AdminClient::await(std::string_view path, const json::object& body, ProgressBar& bar) {
  using namespace std::chrono_literals;
  constexpr auto longest_outage = 1min;
  auto answered_at = std::chrono::steady_clock::now();
  for (Duration pause = 10ms;;
       std::this_thread::sleep_for(pause = std::min<Duration>(2 * pause, 500ms))) {
    try {
      json::object answer = answer_in(send(path, body.empty() ? "" : json_line(body)));
      if (answer["done"] == true) return answer;
      if (const json::string* failure = answer["failure"].if_string())
        throw StoreError(fmt::format("{}; the server will try again by itself", failure->c_str()));
      bar.show(json::value_to<std::int64_t>(answer["reached"]),
               json::value_to<std::int64_t>(answer["end"]));
      answered_at = std::chrono::steady_clock::now();
    } catch (const Outage&) {
      if (!has_answered_ || std::chrono::steady_clock::now() > answered_at + longest_outage) throw;
    }
  }
}

json::object AdminClient::answer_in(const Response& response) {
  boost::system::error_code failure;
  json::value body = json::parse(response.body, failure);
  const bool is_away = response.status >= 502 && response.status <= 504;
  if (!body.is_object() && !is_away)
    throw StoreError(fmt::format(
        "that is no partylog server: it answered with status {} and no JSON", response.status));
  if (response.status < 300) return std::move(body.get_object());

  const json::string* said = body.is_object() ? body.get_object()["message"].if_string() : nullptr;
  const std::string message =
      fmt::format("the server answered with status {}{}{}", response.status,
                  said != nullptr ? ": " : "", said != nullptr ? said->c_str() : "");
  if (is_away) throw Outage(message);
  if (response.status < 500) throw InputError(message);
  throw StoreError(message);
}

}  // namespace partylog::cli
