#pragma once

#include <atomic>
#include <deque>
#include <memory>

#include "projections/index/occurrences.hpp"
#include "server/api/sessions/session_registry.hpp"
#include "server/config.hpp"
#include "server/writer/dispatcher.hpp"
#include "server/writer/policy.hpp"
#include "server/writer/replica.hpp"
#include "server/writer/writer.hpp"

namespace partylog::server {

/// The writer in this process. It decides the calls that have come in one turn of the loop
/// together, and holds their replies and pushes back until they are durable.
class LocalWriter final : public Writer, public std::enable_shared_from_this<LocalWriter> {
 public:
  /// The references must outlive the writer.
  struct Dependencies {
    asio::io_context& loop;
    const Config& config;
    SessionRegistry& sessions;
    /// Null if there is none.
    Policy* policy;
    /// True as long as no other node can have become the writer.
    std::function<bool()> holds_lease;
    /// Called once if the writer stops by itself.
    std::function<void(const StoreError&)> on_failure;
    /// Whether the loop may wait for a write, which spares a lone call two changes of thread.
    bool may_block = false;
  };

  /// `replica` is at the end of `log`. Throws `StoreError`.
  static std::shared_ptr<LocalWriter> start(const std::shared_ptr<Log>& log, Replica replica,
                                            Dependencies dependencies);

  void submit(CallHandle call) override { enqueue({std::move(call)}); }
  bool can_serve() const override { return engine_ && uses_.holds_lease(); }
  std::optional<WriterStats> stats() const override;
  void close() override;
  void abandon() override;

  /// For the server's own requests, which are valid.
  void run(Request request);
  void record_takeover(const std::string& node);
  /// Call only while `can_serve` is true.
  const State& state() const { return engine_->state(); }
  /// The last commit that is durable, and whose pushes were sent to the sockets if it had any.
  Position last_pushed() const { return last_pushed_; }

  LocalWriter(TicketHistory history, Dependencies dependencies);

 private:
  struct Waiting {
    CallHandle call;
    std::unique_ptr<const PolicyAnswer> policy{};
  };
  /// What may be sent once the log is durable up to `needs`.
  struct Held {
    Position needs{};
    std::vector<AddressedNotice> notices{};
    /// Each with the number of notices that come before its reply.
    std::vector<std::pair<std::size_t, CallHandle>> calls{};
  };

  void enqueue(Waiting waiting);
  /// Fires timers and decides calls for a slice of time. False if that was not enough.
  bool work();
  void serve(Waiting waiting);
  static Task<> ask_policy(std::shared_ptr<LocalWriter> self, CallHandle call, PolicyQuery query);
  void observe(const Commit& commit);
  void release_durable();
  /// Serves no more, and hands over the engine, if it still had one.
  std::optional<Engine> stop();
  /// From any thread.
  void poll_soon();
  void poll();
  void schedule_deadline();
  /// Runs `work` unless the writer has stopped, and stops it if the log fails.
  void unless_stopped(const std::function<void()>& work);

  Dependencies uses_;
  std::shared_ptr<Log> log_;
  TicketHistory history_;
  std::array<std::int64_t, Topic::count> topics_{};
  std::map<std::string, Histogram> queue_waits_;
  Subscription watching_{};
  Position last_pushed_{};
  std::atomic<bool> will_poll_ = false;
  asio::steady_timer deadline_timer_;
  Deadline next_deadline_;
  bool has_timers_due_ = false;
  std::deque<Waiting> waiting_;
  Held newest_;
  std::deque<Held> held_;
  // Null once the writer has stopped. Declared last, since its threads use the other members.
  std::optional<Engine> engine_;
  std::unique_ptr<Dispatcher> dispatcher_;
};

}  // namespace partylog::server
