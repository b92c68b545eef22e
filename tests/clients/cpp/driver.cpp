#include <cstdlib>
#include <iostream>
#include <thread>

#include <poll.h>

#include "example/beast_link.hpp"
#include "src/wire.hpp"

namespace {

using namespace partylog::client;

std::size_t allocated_bytes = 0;

template <class T>
T field(const json::value& request, std::string_view name) {
  T value{};
  read(field_of(&request, name), value);
  return value;
}

/// As `written`, but for all that the client can show.
template <class T>
json::value shown(const T& value) {
  if constexpr (is_a<T, std::optional>) {
    return value ? shown(*value) : nullptr;
  } else if constexpr (std::is_same_v<T, Time>) {
    return value.time_since_epoch().count();
  } else if constexpr (is_a<T, std::vector>) {
    json::array array;
    for (const auto& element : value) array.push_back(shown(element));
    return array;
  } else if constexpr (requires { Description<T>::word; }) {
    json::object object;
    Description<T>::for_each_field(
        value, [&](Key key, const auto& each) { object[key.name] = shown(each); });
    return object;
  } else {
    bool is_valid = true;
    return written(value, is_valid);
  }
}

template <class... Kinds>
Command command_in(const json::value& request, std::type_identity<std::variant<Kinds...>> /*all*/) {
  std::optional<Command> command;
  const std::string_view word = text_in(field_of(&request.at("line"), "do"));
  ((word == Description<Kinds>::word ? void(command = field<Kinds>(request, "line")) : void()),
   ...);
  return command.value();
}

json::value measure(const json::value& request) {
  int changes = 0;
  Client fed{{.on_change = [&] { ++changes; }}};
  const auto feed = [&](const std::vector<std::string>& messages) {
    for (const std::string& message : messages) fed.received(message);
    fed.poll({});
  };
  feed({});
  feed(field<std::vector<std::string>>(request, "first"));
  const auto pair = field<std::vector<std::string>>(request, "pair");
  const auto start = std::chrono::steady_clock::now();
  const std::size_t before = allocated_bytes;
  for (int left = field<int>(request, "rounds"); left > 0; --left) feed(pair);
  return {
      {"seconds", std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count()},
      {"bytes", allocated_bytes - before},
      {"changes", changes}};
}

class Driver {
 public:
  void update() {
    if (link_) link_->update();
  }

  void serve(const json::value& request) {
    const auto reply = [id = request.at("id")](const json::value& given) {
      std::cout << json::object{{"id", id}, {"reply", given}} << '\n' << std::flush;
    };
    const auto answered = [reply](const Answer& answer) { reply(shown(answer)); };
    const auto op = field<std::string>(request, "op");
    if (op == "measure") reply(measure(request));
    if (op == "token") token_ = field<std::string>(request, "token");
    if (op == "start") start(request);
    if (op == "token" || op == "start") reply(nullptr);
    if (op == "run" || op == "stall")
      client_.run(command_in(request, std::type_identity<Command>{}), answered);
    if (op == "stall") {
      update();
      std::this_thread::sleep_for(field<Duration>(request, "ms"));
    }
    if (op == "find") client_.ask(field<query::Find>(request, "line"), answered);
    if (op == "say") client_.say(field<std::string>(request, "text"), answered);
    if (op == "code")
      client_.join_code([reply](std::string_view code) { reply(json::string{code}); });
    if (op == "state") reply(state());
  }

 private:
  void start(const json::value& options) {
    link_.reset();
    heard_ = offline_ = {};
    client_ = Client{
        {.timeout = field<Duration>(options, "timeoutMs"),
         .heartbeat = field<Duration>(options, "heartbeatMs"),
         .kept_code = field<std::string>(options, "keptCode"),
         .on_message = [this](const PartyMessage& message) { heard_.emplace_back(message.text); },
         .on_offline = [this](std::string_view cause) { offline_.emplace_back(cause); }}};
    const auto url = field<std::string>(options, "url");
    link_.emplace(client_, "127.0.0.1", url.substr(url.rfind(':') + 1), [this] { return token_; });
  }

  json::value state() const {
    return {{"isOnline", client_.is_online()},
            {"party", shown(client_.party())},
            {"invites", shown(client_.invites())},
            {"ticket", shown(client_.ticket())},
            {"match", shown(client_.match())},
            {"keptCode", client_.kept_code()},
            {"heard", heard_},
            {"offline", offline_}};
  }

  Client client_;
  std::optional<BeastLink> link_;
  std::string token_;
  json::array heard_;
  json::array offline_;
};

}  // namespace

void* operator new(std::size_t size) {
  allocated_bytes += size;
  return std::malloc(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test.
int main() {
  std::ios::sync_with_stdio(false);
  Driver driver;
  for (std::string line;; driver.update()) {
    pollfd input{.fd = 0, .events = POLLIN, .revents = 0};
    if (std::cin.rdbuf()->in_avail() <= 0 && poll(&input, 1, 2) == 0) continue;
    if (!std::getline(std::cin, line)) return 0;
    driver.serve(json::parse(line));
  }
}
