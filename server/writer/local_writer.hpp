#pragma once

#include <atomic>
#include <deque>
#include <memory>

#include "server/config.hpp"
#include "server/sessions/session_registry.hpp"
#include "server/writer/dispatcher.hpp"
#include "server/writer/policy.hpp"
#include "server/writer/replica.hpp"

namespace partylog::server {

/// The writer of the log, on the loop's thread. It decides each call at once, and holds back the
/// reply, and what the sockets are to hear, until all that they show is durable.
class LocalWriter : public std::enable_shared_from_this<LocalWriter> {
 public:
  /// The references must outlive the owner.
  struct Surroundings {
    asio::io_context& loop;
    const Config& config;
    SessionRegistry& sessions;
    /// Null if there is none.
    Policy* policy;
    /// Whether no other node can have become the owner yet.
    std::function<bool()> is_entitled;
    /// Told once why the owner has stopped, unless it was asked to.
    std::function<void(const StoreError&)> on_failure;
  };

  /// `replica` is at the end of `log`. Throws `StoreError`.
  static std::shared_ptr<LocalWriter> start(const std::shared_ptr<Log>& log, Replica replica,
                                            Surroundings surroundings);

  Task<Reply> serve(Call call);
  /// For the host's own requests, which are valid.
  void run(Request request);

  bool is_serving() const { return pipeline_ && surroundings_.is_entitled(); }
  /// These two only while it is serving.
  const State& state() const { return *pipeline_->state(); }
  EngineStats stats() const { return pipeline_->stats(); }

  /// The last commit that the sockets have heard of.
  Position told() const { return told_; }

  /// Stores and answers what it has decided, and serves no more. Throws `StoreError`.
  void close();
  /// Serves no more. What is not yet answered has an unknown outcome.
  void abandon();

  LocalWriter(TicketHistory history, Surroundings surroundings);

 private:
  struct Waiter {
    Latch released;
    bool is_durable = false;
  };
  struct Held {
    Position needs;
    std::variant<std::vector<PendingPush>, std::shared_ptr<Waiter>> content;
  };

  static Task<Reply> serve(std::shared_ptr<LocalWriter> self, Call call);
  void observe(const Commit& commit);
  /// From any thread.
  void settle_soon();
  void settle();
  void release(Position durable);
  void keep_time();
  void match_soon();
  /// Runs `work` unless the owner has stopped, and stops it if the log fails.
  void attempt(const std::function<void()>& work);
  void after(asio::steady_timer& timer, Duration wait, void (LocalWriter::*work)());
  void on_deadline();
  void match();

  Surroundings surroundings_;
  TicketHistory history_;
  std::deque<Held> held_;
  Position told_{};
  std::atomic<bool> will_settle_ = false;
  asio::steady_timer deadline_timer_;
  Deadline next_deadline_;
  asio::steady_timer match_timer_;
  bool will_match_ = false;
  // Null once it has stopped. Last, since its threads call the rest.
  std::unique_ptr<Pipeline> pipeline_;
  std::unique_ptr<Dispatcher> dispatcher_;
};

}  // namespace partylog::server
