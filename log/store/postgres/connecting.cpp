#include "log/store/postgres/connecting.hpp"

#include <charconv>
#include <list>
#include <map>
#include <regex>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <poll.h>

#include "log/text/text.hpp"

namespace partylog::postgres {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;
using Parameters = std::map<std::string, std::string>;
using Options = std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>;

/// How long to wait for one host before also trying the next.
constexpr Duration head_start = 200ms;
constexpr std::array per_host{"host", "hostaddr", "port"};

void add_options(const Options& options, Parameters& parameters) {
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) parameters[option->keyword] = option->val;
  }
}

Parameters parameters_of(const Client& client) {
  // Discard libpq's error message, since it quotes the URL.
  const Options given{PQconninfoParse(client.url.c_str(), nullptr), PQconninfoFree};
  if (!given) {
    throw InputError(
        "the URL is not postgresql://USER:PASSWORD@HOST:PORT/DATABASE?PARAMETER=VALUE with libpq's "
        "parameters, and special characters percent-encoded");
  }
  Parameters parameters{{"connect_timeout", "5"},
                        {"tcp_user_timeout", "10000"},
                        {"fallback_application_name", "partylog"},
                        {"client_encoding", "UTF8"}};
  if (client.target == Target::primary) parameters["target_session_attrs"] = "primary";
  add_options(given, parameters);
  // A transaction tags itself, but its client may hang before that, while it holds a snapshot.
  for (const char* key : {"application_name", "fallback_application_name"}) {
    if (const auto name = parameters.find(key); name != parameters.end())
      name->second = name->second.substr(0, 40) + ' ' + client.tag;
  }
  return parameters;
}

/// Returns one copy of `parameters` for each host that they list. Returns them unsplit if libpq has
/// to see all the hosts.
std::vector<Parameters> split_by_host(const Parameters& parameters) {
  const auto attribute = parameters.find("target_session_attrs");
  if (attribute != parameters.end() && attribute->second == "prefer-standby") return {parameters};
  std::map<std::string, std::vector<std::string>> lists;
  for (const char* name : per_host) {
    if (parameters.contains(name))
      boost::algorithm::split(lists[name], parameters.at(name), boost::is_any_of(","));
  }
  const std::size_t hosts = std::max(lists["host"].size(), lists["hostaddr"].size());
  if (hosts < 2) return {parameters};

  std::vector each(hosts, parameters);
  for (const auto& [name, list] : lists) {
    if (list.size() < 2) continue;
    if (list.size() != hosts) return {parameters};  // Let libpq report the mismatch.
    for (std::size_t index = 0; index < hosts; ++index) each[index][name] = list[index];
  }
  return each;
}

Handle open_with(const Parameters& parameters, decltype(&PQconnectdbParams) open) {
  std::vector<const char*> keys;
  std::vector<const char*> values;
  for (const auto& [key, value] : parameters) {
    keys.push_back(key.c_str());
    values.push_back(value.c_str());
  }
  keys.push_back(nullptr);
  values.push_back(nullptr);
  return {open(keys.data(), values.data(), 0), PQfinish};
}

/// Connects to several hosts at once, since libpq waits for each to time out before it tries the
/// next.
class Race {
 public:
  explicit Race(std::vector<Parameters> hosts) : hosts_(std::move(hosts)) {
    const std::string& text = hosts_.front().at("connect_timeout");
    int seconds = 0;
    std::from_chars(text.data(), text.data() + text.size(), seconds);
    timeout_ = seconds > 0 ? Duration{1s} * seconds : 24h;
  }

  Handle run() {
    while (started_ < hosts_.size() || !attempts_.empty()) {
      const bool next_is_due =
          attempts_.empty() || steady_clock::now() >= attempts_.back().began + head_start;
      if (started_ < hosts_.size() && next_is_due)
        attempts_.push_back({open_with(hosts_[started_++], PQconnectStartParams)});
      if (Handle winner = advance()) return winner;
    }
    throw Outage(message_from(failures_.c_str()));
  }

 private:
  struct Attempt {
    Handle handle;
    PostgresPollingStatusType waits_for = PGRES_POLLING_WRITING;
    steady_clock::time_point began = steady_clock::now();
  };

  /// Waits a moment for any of the attempts. Null unless one has succeeded.
  Handle advance() {
    constexpr int wait_ms = 20;
    std::vector<pollfd> sockets;
    for (const Attempt& attempt : attempts_) {
      const short event = attempt.waits_for == PGRES_POLLING_READING ? POLLIN : POLLOUT;
      sockets.push_back({PQsocket(attempt.handle.get()), event, 0});
    }
    ::poll(sockets.data(), sockets.size(), wait_ms);

    auto socket = sockets.begin();
    for (auto attempt = attempts_.begin(); attempt != attempts_.end(); ++socket) {
      PGconn* connection = attempt->handle.get();
      if (socket->revents != 0) attempt->waits_for = PQconnectPoll(connection);
      if (attempt->waits_for == PGRES_POLLING_OK) return std::move(attempt->handle);
      const bool is_late = steady_clock::now() >= attempt->began + timeout_;
      const bool has_failed = PQstatus(connection) == CONNECTION_BAD;
      if (has_failed || is_late) failures_ += PQerrorMessage(connection);
      if (is_late && !has_failed) failures_ += "timeout expired\n";
      attempt = has_failed || is_late ? attempts_.erase(attempt) : std::next(attempt);
    }
    return {nullptr, PQfinish};
  }

  std::vector<Parameters> hosts_;
  Duration timeout_{};
  std::size_t started_ = 0;
  std::list<Attempt> attempts_;
  std::string failures_;
};

}  // namespace

Handle connect_to(const Client& client) {
  std::vector<Parameters> hosts = split_by_host(parameters_of(client));
  Handle handle =
      hosts.size() == 1 ? open_with(hosts[0], PQconnectdbParams) : Race{std::move(hosts)}.run();
  if (PQstatus(handle.get()) != CONNECTION_OK || PQsetnonblocking(handle.get(), 1) != 0)
    throw Outage(message_from(PQerrorMessage(handle.get())));
  return handle;
}

std::string message_from(const char* text) {
  static const std::regex line_break{R"(\s*\n\s*)"};
  return "PostgreSQL: " + std::regex_replace(std::string{trimmed(text)}, line_break, " ");
}

}  // namespace partylog::postgres
