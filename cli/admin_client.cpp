#include "cli/admin_client.hpp"

#include <thread>

#include <fmt/format.h>

#include "cli/input/keys.hpp"
#include "log/store/store.hpp"
#include "server/auth/credentials.hpp"

#ifdef PARTYLOG_SERVER
#include <curl/curl.h>
#endif

namespace partylog::cli {

AdminClient::AdminClient(const Arguments& arguments)
    : url_(trimmed(arguments.text("--server"))), key_(key_from(server::admin_key_variable)) {
  while (url_.ends_with('/')) url_.pop_back();
  const std::string lower = lower_case(url_);
  if (!lower.starts_with("http://") && !lower.starts_with("https://"))
    throw InputError("--server: expected a URL such as http://127.0.0.1:8080");
  if (key_.empty())
    throw InputError(fmt::format("set {} to the server's key", server::admin_key_variable));
  if (has_control_characters(key_))
    throw InputError(fmt::format("{} holds a control character", server::admin_key_variable));
}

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

#ifdef PARTYLOG_SERVER

AdminClient::Response AdminClient::send(std::string_view path, std::string_view body) {
  constexpr long timeout_seconds = 60;
  if (!connection_) connection_ = {curl_easy_init(), curl_easy_cleanup};
  const auto set = [&](CURLoption option, auto value) {
    curl_easy_setopt(connection_.get(), option, value);
  };
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers{
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all};
  const curl_write_callback receive = [](char* bytes, std::size_t /*one*/, std::size_t size,
                                         void* to) {
    static_cast<std::string*>(to)->append(bytes, size);
    return size;
  };
  Response response{};
  set(CURLOPT_URL, (url_ + std::string{path}).c_str());
  set(CURLOPT_PROXY, "");
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
  set(CURLOPT_XOAUTH2_BEARER, key_.str().c_str());
  set(CURLOPT_TIMEOUT, timeout_seconds);
  // libcurl would send a command again if a kept connection closed without an answer.
  set(CURLOPT_FORBID_REUSE, 1L);
  set(CURLOPT_WRITEFUNCTION, receive);
  set(CURLOPT_WRITEDATA, &response.body);
  set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  set(CURLOPT_POSTFIELDS, body.data());
  if (body.empty()) set(CURLOPT_HTTPGET, 1L);
  if (const CURLcode code = curl_easy_perform(connection_.get()); code != CURLE_OK)
    throw Outage(fmt::format("the server has not answered: {}", curl_easy_strerror(code)));
  curl_easy_getinfo(connection_.get(), CURLINFO_RESPONSE_CODE, &response.status);
  has_answered_ = true;
  return response;
}

#else

AdminClient::Response AdminClient::send(std::string_view /*path*/, std::string_view /*body*/) {
  throw InputError("this partylog was built without its server, and so has no --server");
}

#endif

}  // namespace partylog::cli
