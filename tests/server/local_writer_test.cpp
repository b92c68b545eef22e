#include "server/writer/local_writer.hpp"

#include <thread>

#include "server/api/ggscale/events.hpp"
#include "server/api/ggscale/protocol.hpp"
#include "server/cluster/standby_state.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gated_log.hpp"
#include "tests/support/world.hpp"

namespace partylog::test {
namespace {

using server::Status;

/// Keeps a loop from ending while it waits for the disk.
using Running = server::asio::executor_work_guard<server::asio::io_context::executor_type>;

/// A call that notes the status of its reply.
struct Caller final : server::PendingCall {
  explicit Caller(std::vector<Status>& statuses) : replies(statuses) {}

  std::vector<Status>& replies;

  void send_back() override { replies.push_back(result.reply.status); }

  void submit(server::Writer& writer, const std::string& route, const std::string& body = {}) {
    call = {
        .service = &server::ggscale::service, .player = "ann", .operation = route, .body = body};
    writer.submit(server::CallHandle{this});
  }
};

/// An owner whose disk and lease are the test's to hold up, with one socket of ann's.
struct GatedOwner {
  server::asio::io_context loop;
  const Running running{loop.get_executor()};
  server::Config config;
  int heard = 0;
  server::SessionRegistry sessions{[this](server::AddressedNotice&& /*notice*/) { ++heard; }};
  std::shared_ptr<GatedLog> log = std::make_shared<GatedLog>();
  bool is_entitled = true;
  std::string failure;
  std::vector<Status> replies;
  std::deque<Caller> callers;
  std::shared_ptr<server::LocalWriter> owner;

  GatedOwner() {
    Engine::open(log, {.rules = Rules::ranked()}).close();
    owner =
        server::LocalWriter::start(log, server::Replica{*log},
                                   {loop, config, sessions, nullptr, [this] { return is_entitled; },
                                    [this](const StoreError& error) { failure = error.what(); }});
    owner->run({.command = Resume{}});
    sessions.add("ann", {server::SinkId{1}, &server::ggscale::events});
    log->shut();
    call("POST /v1/parties", R"({"settings":{}})");
    call("GET /v1/parties/1");
    loop.poll();
  }
  ~GatedOwner() {
    log->open();
    owner->abandon();
  }
  GatedOwner(const GatedOwner&) = delete;
  GatedOwner& operator=(const GatedOwner&) = delete;

  void call(const std::string& route, const std::string& body = {}) {
    callers.emplace_back(replies).submit(*owner, route, body);
  }

  void await_replies(std::size_t count) {
    while (replies.size() < count) loop.run_one();
  }
};

}  // namespace

TEST_CASE("no answer and no push leaves the server before what it shows is durable", "[threads]") {
  GatedOwner gated;
  REQUIRE(gated.owner->state().parties.size() == 1);
  CHECK(gated.replies.empty());
  CHECK(gated.heard == 0);
  gated.log->open();
  gated.await_replies(2);
  CHECK(gated.replies == std::vector{Status::ok, Status::ok});
  CHECK(gated.heard == 1);
}

TEST_CASE("an owner remembers a durable commit that had no push, after one that had", "[threads]") {
  GatedOwner gated;
  gated.owner->run({"bob", Connect{}});
  const Position end = gated.owner->state().position;
  gated.log->open();
  while (gated.owner->stats().value().engine.durable < end) std::this_thread::yield();
  gated.await_replies(2);
  CHECK(gated.heard == 1);
  CHECK(gated.owner->last_pushed() == end);
}

TEST_CASE("a call waits for many timers without holding up the loop", "[threads]") {
  constexpr int players = 20'000;
  const auto log = memory_log();
  {
    const Time long_ago = system_time() - std::chrono::hours{1};
    Engine past = Engine::open(log, {.rules = Rules::coop(), .clock = [&] { return long_ago; }});
    for (int player = 0; player < players; ++player)
      past.decide({std::to_string(player), Connect{}}, {}, long_ago);
    past.decide({.command = Resume{}}, {}, long_ago);
  }
  server::asio::io_context loop;
  const Running running{loop.get_executor()};
  const server::Config config;
  server::SessionRegistry sessions{{}};
  const auto owner = server::LocalWriter::start(
      log, server::Replica{*log}, {loop, config, sessions, nullptr, [] { return true; }, {}});
  std::vector<Status> replies;
  Caller caller{replies};
  caller.submit(*owner, "GET /v1/parties/1");
  while (owner->stats().value().engine.timers_fired == 0) loop.run_one();
  CHECK(owner->stats().value().engine.timers_fired < players);

  const bool stops = GENERATE(false, true);
  if (stops) owner->abandon();
  while (replies.empty()) loop.run_one();
  CHECK(replies == std::vector{stops ? Status::service_unavailable : Status::not_found});
  if (!stops) CHECK(owner->stats().value().engine.timers_fired == players);
  owner->abandon();
}

TEST_CASE("an owner whose write fails or whose lease lapses shows nothing more", "[threads]") {
  GatedOwner gated;
  const bool lapses = GENERATE(false, true);
  lapses ? void(gated.is_entitled = false) : gated.log->fail();
  gated.log->open();
  gated.await_replies(2);
  gated.call("GET /v1/parties/1");
  gated.await_replies(3);
  CHECK(gated.replies ==
        std::vector{Status::gateway_timeout, Status::gateway_timeout, Status::service_unavailable});
  CHECK(gated.heard == 0);
  CHECK_THAT(gated.failure, mentions(lapses ? "lease" : "no space left"));
}

TEST_CASE("a standby ends its sockets if it has skipped commits that they were not sent") {
  int ended = 0;
  server::SessionRegistry sessions{[&](server::AddressedNotice&& sent) {
    ended += std::holds_alternative<server::notice::Ended>(sent.notice) ? 1 : 0;
  }};
  const World world;
  const server::SinkId sink{1};
  const Result connected =
      world.run("ann", Connect{.session = server::session_name(sessions.node(), sink)});
  sessions.add("ann", {sink, &server::ggscale::events});
  server::StandbyState standby{sessions};
  standby.set(server::Replica{*world.log}, connected.position.value());
  CHECK(ended == 0);
  world.run("bob", Connect{});
  standby.set(server::Replica{*world.log}, connected.position.value());
  CHECK(ended == 1);
}

}  // namespace partylog::test
