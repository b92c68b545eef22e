#include <array>
#include <csignal>
#include <thread>

#include <fmt/format.h>
#include <hiredis/hiredis.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/bench/contender.hpp"
#include "tests/support/files.hpp"

namespace partylog::bench {
namespace {

using namespace std::chrono_literals;

/// A server of our own, on a socket of its own, that syncs before it answers.
class RedisServer {
 public:
  explicit RedisServer(const std::filesystem::path& directory) : socket_(directory / "socket") {
    create_directories(directory);
    std::vector<std::string> words{
        "redis-server", "--port", "0", "--unixsocket", socket_, "--dir", directory, "--logfile",
        "log", "--save", "", "--appendonly", "yes", "--appendfsync", "always",
        // A rewrite would only slow it, and whoever is being timed beside it.
        "--auto-aof-rewrite-percentage", "0"};
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    if (::posix_spawnp(&process_, pointers[0], nullptr, nullptr, pointers.data(), environ) != 0) {
      throw std::runtime_error("cannot start redis-server");
    }
    for (int tries = 0; tries < 500 && !std::filesystem::exists(socket_); ++tries)
      std::this_thread::sleep_for(10ms);
  }
  ~RedisServer() {
    ::kill(process_, SIGKILL);
    ::waitpid(process_, nullptr, 0);
  }
  RedisServer(const RedisServer&) = delete;
  RedisServer& operator=(const RedisServer&) = delete;

  const std::string& socket() const { return socket_; }

 private:
  std::string socket_;
  pid_t process_ = 0;
};

class Redis final : public Contender {
 public:
  explicit Redis(const std::filesystem::path& directory)
      : server_(directory), context_(redisConnectUnix(server_.socket().c_str()), redisFree) {
    send<3>({"SCRIPT", "LOAD", test::read_file(PARTYLOG_BENCH_DIR "/casual.lua")});
    script_ = receive()->str;
  }

  std::int64_t run(Orders orders) override {
    constexpr std::array verbs{"connect", "disconnect", "invite", "accept",
                               "decline", "leave",      "kick",   "promote"};
    for (const Order& order : orders) {
      send<8>({"EVALSHA", script_, "0", verbs.at(static_cast<std::size_t>(order.verb)),
               fmt::format_int{order.at.time_since_epoch().count()}.c_str(), order.actor,
               order.other, order.request_id});
    }
    return std::ranges::count_if(
        orders, [&](const Order& /*order*/) { return std::string_view{receive()->str} == "ok"; });
  }

  std::vector<std::string> rosters() override {
    std::map<std::int64_t, std::string> leaders;
    send<2>({"HGETALL", "leader"});
    const Reply pairs = receive();
    for (std::size_t index = 0; index < pairs->elements; index += 2) {
      leaders[std::stoll(pairs->element[index]->str)] = pairs->element[index + 1]->str;
    }
    std::vector<std::string> rosters;
    for (const auto& [party, leader] : leaders) {
      rosters.push_back(fmt::format("{} {}", party, leader));
      send<4>({"LRANGE", fmt::format("m:{}", party), "0", "-1"});
      const Reply members = receive();
      for (const redisReply* member : std::span{members->element, members->elements})
        rosters.back() += fmt::format(" {}", member->str);
    }
    return rosters;
  }

 private:
  using Reply = std::unique_ptr<redisReply, void (*)(void*)>;

  /// Only buffers: the next `receive` writes all that was sent.
  template <std::size_t Count>
  void send(const std::array<std::string_view, Count>& words) {
    std::array<const char*, Count> starts{};
    std::array<std::size_t, Count> sizes{};
    std::ranges::transform(words, starts.begin(),
                           [](std::string_view word) { return word.data(); });
    std::ranges::transform(words, sizes.begin(), [](std::string_view word) { return word.size(); });
    redisAppendCommandArgv(context_.get(), Count, starts.data(), sizes.data());
  }

  Reply receive() {
    redisReply* raw = nullptr;
    if (redisGetReply(context_.get(), reinterpret_cast<void**>(&raw)) != REDIS_OK)
      throw std::runtime_error(context_->errstr);
    Reply reply{raw, freeReplyObject};
    if (reply->type == REDIS_REPLY_ERROR) throw std::runtime_error(reply->str);
    return reply;
  }

  RedisServer server_;
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
  std::string script_;
};

}  // namespace

std::unique_ptr<Contender> open_redis(const std::filesystem::path& directory) {
  return std::make_unique<Redis>(directory);
}

}  // namespace partylog::bench
