#include "server/console/remote_log.hpp"

#include <boost/url/url.hpp>
#include <fmt/format.h>

#include "log/text/text.hpp"
#include "server/reading/questions.hpp"

namespace partylog::server::console {

RemoteLog::RemoteLog(Client& client, std::string_view url, Secret key)
    : client_(&client), url_(client.base_url(url)), key_(std::move(key)) {}

std::string RemoteLog::name() const {
  return std::string{std::string_view{boost::urls::url_view{url_}.encoded_host_and_port()}};
}

Task<Response> RemoteLog::answer(TextQuestion question) const {
  Client::Request get{.url = url_ + "/v1/admin/read" + reading::target_for(question),
                      .timeout = std::chrono::hours{1},
                      .may_repeat = true,
                      .bearer = key_.str(),
                      .most_reply_bytes = SIZE_MAX};
  Client::Outcome outcome = co_await client_->send(std::move(get));
  const Status status = outcome.reply ? outcome.reply->status : Status::service_unavailable;
  const bool is_answer = status == Status::ok || status == Status::conflict;
  Response response;
  if (!outcome.reply) {
    response.reply = unavailable("the server has not answered: " + outcome.failure);
    co_return response;
  }
  // A 401 would have the browser ask for the console's own key.
  if (status == Status::unauthorized || status == Status::forbidden) {
    response.reply = problem(Status::service_unavailable, "unavailable",
                             "The server does not let the key in PARTYLOG_ADMIN_KEY read.");
    co_return response;
  }
  response.reply = *std::move(outcome.reply);
  if (is_answer && !question.name.empty()) response.content_type = "application/x-ndjson";
  for (auto& header : outcome.headers) {
    if (header.first == "link" || header.first.starts_with("partylog-"))
      response.headers.push_back(std::move(header));
  }
  co_return response;
}

}  // namespace partylog::server::console
