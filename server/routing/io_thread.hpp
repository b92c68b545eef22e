#pragma once

#include <deque>
#include <thread>

#include <absl/functional/any_invocable.h>

#include "server/api/sessions/session_registry.hpp"
#include "server/auth/admin_keys.hpp"
#include "server/auth/login.hpp"
#include "server/config.hpp"
#include "server/net/conveyor.hpp"
#include "server/net/large_messages.hpp"
#include "server/net/traffic.hpp"
#include "server/routing/call_limits.hpp"
#include "server/writer/policy.hpp"
#include "server/writer/writer.hpp"

namespace partylog::server {

class IoThread;
class Readers;

/// The parts of a server that all its threads work with. They live until every loop has stopped.
struct Core {
  /// That of the engine's thread, which alone may use `sessions`, `policy` and `writer`.
  asio::io_context& loop;
  const Config& config;
  Login& login;
  const AdminKeys& admin_keys;
  Readers& readers;
  SessionRegistry& sessions;
  /// Null if there is none.
  const Policy* policy;
  std::shared_ptr<Writer> writer{};

  /// All that an edge may call.
  std::vector<const Service*> services{};
  std::vector<std::unique_ptr<IoThread>> threads{};
  LiveCounter connections{};
  CallLimits limits{};
  LargeMessages large_messages{};

  /// On the engine's thread.
  void deliver(AddressedNotice&& notice) const;
};

/// Where the notices for one socket or link go, on its own thread.
class Sink : public std::enable_shared_from_this<Sink> {
 public:
  /// `io` must outlive it.
  explicit Sink(IoThread& io);
  virtual ~Sink();
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;

  virtual void receive(Notice&& notice) = 0;

 protected:
  template <class Self>
  static std::shared_ptr<Self> shared(Self* self) {
    return {self->shared_from_this(), self};
  }

  IoThread& io_;
  const SinkId id_;
};

/// A thread that serves some of the connections: their TLS, HTTP, tokens and JSON. It hands the
/// engine's thread its calls in batches, and gets replies and notices back in the same way.
class IoThread {
 public:
  using Done = absl::AnyInvocable<void(CallResult&&)>;

  /// It is number `index` of the core's threads.
  IoThread(Core& shared, std::size_t index);

  Core& core;
  Loop loop;
  Traffic traffic{core.config.idle_timeout};

  // On the engine's thread.

  /// An exception on the new thread ends the core's loop.
  void start();
  void stop();
  /// Drops all that waits. Call it after `stop`, once no writer holds a call.
  void shut_down();
  void deliver(AddressedNotice&& notice) { inbound_.add(std::move(notice)); }

  // On its own.

  /// Gives `call` to the writer, unless the server is stopping. `done` is called later. The
  /// `CallLimits` apply, unless an edge has seen to that.
  void call(Call&& call, Done done);
  Task<Reply> call(Call call);
  /// As `Writer::can_serve`, a moment ago at most.
  Task<bool> can_serve();

  void tell_all(const Notice& notice);
  bool has_calls() const { return spare_trips_.size() < trips_.size(); }
  bool has_sinks() const { return !sinks_.empty(); }

 private:
  friend class Sink;

  struct Trip final : PendingCall {
    IoThread* home = nullptr;
    Done done;
    Steady::time_point began;
    /// Set while it holds one of its player's turns.
    std::optional<CallLimits::Key> turn;

    void send_back() override { home->inbound_.add(this); }
  };
  using Inbound = std::variant<Trip*, AddressedNotice>;

  SinkId add(Sink& sink);
  Task<> wait_for_turn(Trip& trip, CallLimits::Key player);
  void set_out(Trip& trip);
  void turn_back(Trip& trip, Reply reply);
  void take(std::span<Inbound> items);
  void finish(Trip& trip);

  std::size_t index_;
  Conveyor<Trip*> outbound_;
  Conveyor<Inbound> inbound_;
  std::deque<Trip> trips_;
  std::vector<Trip*> spare_trips_;
  boost::unordered_flat_map<SinkId, Sink*> sinks_;
  std::size_t sinks_added_ = 0;
  bool could_serve_ = false;
  Steady::time_point asked_at_{};
  std::shared_ptr<Latch> asking_;
  std::jthread thread_;
};

}  // namespace partylog::server
