#include "server/console/console.hpp"

#include <atomic>
#include <csignal>

#include <boost/asio/signal_set.hpp>
#include <boost/asio/thread_pool.hpp>
#include <fmt/format.h>

#include "log/text/system_time.hpp"
#include "log/text/text.hpp"
#include "server/api/problems.hpp"
#include "server/console/access.hpp"
#include "server/console/assets.hpp"
#include "server/console/remote_log.hpp"
#include "server/net/listener.hpp"
#include "server/net/request_syntax.hpp"
#include "server/reading/questions.hpp"

namespace partylog::server::console {
namespace {

/// Nothing is loaded from elsewhere, and no string can become markup or a script.
constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for "
    "'script'; trusted-types 'none'";

Response asset_at(std::string_view path) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> types{
      {{".html", "text/html; charset=utf-8"},
       {".css", "text/css; charset=utf-8"},
       {".js", "text/javascript; charset=utf-8"},
       {".svg", "image/svg+xml"}}};
  const auto asset =
      std::ranges::find(assets(), path.size() <= 1 ? "index.html" : path.substr(1), &Asset::path);
  if (asset == assets().end()) return {no_such_route()};
  const auto* type = std::ranges::find_if(
      types, [&](const auto& each) { return asset->path.ends_with(each.first); });
  return {{.body = std::string{asset->content}}, type->second};
}

/// The realm, or the directory's own name.
std::string name_of(const Location& location) {
  if (!location.realm().empty()) return location.realm();
  const std::filesystem::path path = absolute(location.directory()).lexically_normal();
  return (path.has_filename() ? path : path.parent_path()).filename();
}

/// The loop's thread has the sockets, and each question has a thread of the pool.
class Console {
 public:
  explicit Console(const Config& config)
      : config_(config),
        listener_(loop_, connections_, config.listen, false),
        access_(config, listener_.endpoint().address()) {
    for (const Location& location : config.logs) add({name_of(location), Reader::open(location)});
    for (const std::string& url : config.servers) {
      const RemoteLog remote{client_, url, config.server_key};
      add({remote.name(), remote});
    }
  }

  ~Console() {
    is_stopping_ = true;
    workers_.join();
  }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  void run() {
    asio::signal_set signals{loop_, SIGTERM, SIGINT};
    signals.async_wait([this](const auto&... /*signal*/) { loop_.stop(); });
    spawn(loop_,
          listener_.accept_all({{loop_, traffic_, std::bind_front(&Console::handle, this)}}));
    config_.on_listening(address_of(listener_.endpoint()));
    loop_.run();
  }

 private:
  struct NamedLog {
    std::string name;
    std::variant<Reader, RemoteLog> source;
  };

  struct Question {
    const NamedLog* log;
    TextQuestion query;
  };

  void add(NamedLog log) {
    if (std::ranges::count(logs_, log.name, &NamedLog::name) > 0)
      throw InputError(fmt::format(
          "two logs are named {}; give one of them through a symbolic link of another name",
          quoted_input(log.name)));
    logs_.push_back(std::move(log));
  }

  Task<> handle(Connection& connection) {
    std::variant<Response, Question> action = action_for(connection);
    if (auto* question = std::get_if<Question>(&action)) {
      Response answered;
      if (const auto* remote = std::get_if<RemoteLog>(&question->log->source)) {
        answered = co_await remote->answer(std::move(question->query));
      } else {
        answered = co_await run_on(workers_, [&] { return work_on(*question, connection); });
      }
      action = std::move(answered);
    }
    Response response = std::get<Response>(std::move(action));
    response.headers.emplace_back("Content-Security-Policy", content_policy);
    response.headers.emplace_back("Cross-Origin-Resource-Policy", "same-origin");
    response.headers.emplace_back("Referrer-Policy", "no-referrer");
    co_await connection.respond(std::move(response));
  }

  Response work_on(const Question& question, Connection& connection) const {
    const auto is_abandoned = [&] { return is_stopping_ || connection.has_peer_closed(); };
    const Reader reader =
        std::get<Reader>(question.log->source).with({.is_cancelled = is_abandoned});
    return reading::answer(reader, question.query);
  }

  std::variant<Response, Question> action_for(Connection& connection) {
    const WebRequest& request = connection.request();
    auto admitted = access_.admit(request, connection.peer());
    if (auto* refusal = std::get_if<Response>(&admitted)) return std::move(*refusal);
    if (request.method() != web::verb::get && request.method() != web::verb::head) {
      return Response{.reply = problem(Status::method_not_allowed, "method not allowed",
                                       "The console only reads: it takes GET."),
                      .headers = {{"Allow", "GET"}}};
    }
    const auto url = parse_target(request.target());
    if (!url) return Response{malformed_path()};
    std::vector<std::string> path{url->segments().begin(), url->segments().end()};
    if (!path.empty() && path.back().empty()) path.pop_back();
    if (path.empty() || path[0] != "api") return asset_at(url->encoded_path());
    // Another site could not read the answer, but it could ask in the user's name.
    if (const std::string_view site = request["Sec-Fetch-Site"];
        site == "cross-site" || site == "same-site")
      return Response{
          problem(Status::forbidden, "forbidden", "A page of another site cannot use the API.")};
    try {
      return api_action(std::span{path}.subspan(1), *url, std::get<Visitor>(admitted));
    } catch (const InputError& error) {
      return Response{problem(Status::bad_request, "invalid", error.what())};
    }
  }

  /// `path` is what follows `/api`.
  std::variant<Response, Question> api_action(std::span<const std::string> path,
                                              const boost::urls::url_view& url,
                                              const Visitor& visitor) {
    if (path.empty()) {
      for (const auto& [name, value] : reading::parse_query({}, url).flags) {
        if (name == "tz") TimeZone::named(value);
      }
      json::array names;
      for (const NamedLog& log : logs_) names.emplace_back(log.name);
      return Response{json_reply({{"logs", std::move(names)}, {"user", visitor.user}})};
    }
    if (path.size() > 2) return Response{no_such_route()};
    const auto log = std::ranges::find(logs_, path[0], &NamedLog::name);
    if (log == logs_.end())
      return Response{
          problem(Status::not_found, "not found",
                  fmt::format("The console has no log named {}.", quoted_input(path[0])))};
    TextQuestion query = reading::parse_query(path.size() > 1 ? path[1] : "", url);
    if (!query.name.empty())
      config_.on_visit({system_time(), visitor.user, visitor.address, log->name, query});
    return Question{&*log, std::move(query)};
  }

  const Config& config_;
  std::vector<NamedLog> logs_;
  Traffic traffic_{.idle_timeout = std::chrono::minutes{1}};
  LiveCounter connections_;
  asio::io_context loop_{1};
  Client client_{loop_};
  Listener listener_;
  AccessControl access_;
  std::atomic<bool> is_stopping_ = false;
  asio::thread_pool workers_{limits::console_questions};
};

}  // namespace

void serve(const Config& config) { Console{config}.run(); }

}  // namespace partylog::server::console
