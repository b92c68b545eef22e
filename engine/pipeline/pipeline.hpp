#pragma once

#include <deque>
#include <memory>

#include <partylog/engine/engine.hpp>

#include "engine/pipeline/committer.hpp"
#include "engine/pipeline/maintenance_thread.hpp"
#include "engine/pipeline/recycling_queue.hpp"
#include "engine/pipeline/state_machine.hpp"
#include "engine/pipeline/subscribers.hpp"
#include "engine/push/party_copier.hpp"
#include "projections/snapshot/snapshot.hpp"
#include "projections/state/prefetch.hpp"

namespace partylog {

/// All that one request led to, before any of it is durable.
struct Effects {
  Result result;
  /// The events of the timers that came due first.
  std::vector<Event> fired;
  /// Theirs and the request's.
  std::vector<Push> pushes;
};

/// A request on its way in.
struct Submission {
  Request request;
  Facts facts;
  Engine::Done done;
  Time at;
  /// Called just after the request is decided, to read the state for an answer that `done` gives.
  std::function<void()> look{};
};

/// What is behind `Engine`, whose contracts hold here: it takes each request through waiting,
/// deciding, storing and delivering, in that order.
class Pipeline {
 public:
  /// `folded` is what the caller has read of the log already, if anything.
  Pipeline(std::shared_ptr<Log> log, Options options, MaintenancePlan plan = {},
           std::optional<Projection> folded = {});
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  std::shared_ptr<const State> state() const { return opened_.state; }
  /// Throws `UsageError` if the host's clock gives a time that the log cannot hold.
  Time clock() const;
  /// The latest time seen.
  Time now() const { return machine_.now(); }

  /// Empty unless `member` has to send heartbeats.
  Deadline heartbeat_due(std::string_view member) const { return machine_.heartbeat_due(member); }

  Result execute(Request&& request, const Facts& facts);
  bool submit(Request&& request, Engine::Done done, const Facts& facts);
  bool submit(Submission submission);
  std::size_t submit_batch(std::span<Request> requests, const Engine::Done& done);
  /// Decides a valid request at `at`, whatever has to come before it. Tell nobody of the turn
  /// before a `flush`.
  Effects run(Request request, const Facts& facts, Time at);

  std::size_t poll();
  void flush();
  bool tick(std::chrono::microseconds budget);
  Deadline next_deadline() const;

  void on_push(std::function<void(const Push&)> receiver);
  /// `observer` sees each commit with the state just after it, before it is durable.
  void on_fold(std::function<void(const Commit&)> observer) { observer_ = std::move(observer); }
  Subscription subscribe(const Cursor& seen, Engine::Subscriber subscriber);
  void unsubscribe(Subscription subscription) { subscribers_.remove(subscription); }

  Position prune(Time before);
  void await_maintenance() { maintenance_.await(); }
  EngineStats stats() const;
  /// Only destruction may follow.
  void close();
  /// As `close`, but it stores and delivers nothing more.
  void abandon() { is_closed_ = true; }

  /// Throws unless the host itself is calling, and the log can be written.
  void require_host(std::string_view call) const;
  /// Throws if a hook or callback is calling.
  void require_outside(std::string_view call) const;

 private:
  using Steady = std::chrono::steady_clock;

  struct Delivery {
    /// It is held back until the log is durable up to here.
    Position needs{};
    bool has_commit = false;
    Commit commit{};
    std::vector<Push> pushes{};
    Engine::Done done{};
    Result result{};
  };

  bool has_room_for(const Request& request) const;
  void wait_in_line(Submission&& submission);
  /// Decides what is waiting, and always makes some headway. False if `until` came first.
  bool serve_waiting(Steady::time_point until = Steady::time_point::max());
  /// Fires what is due at `at`. False if `until` came first.
  bool fire_due(Time at, Steady::time_point until, Effects* effects = nullptr);
  /// Queues the refusal of a request that is not valid.
  bool reject(const Request& request, Engine::Done& done);
  Delivery& decide(Request&& request, const Facts& facts, Engine::Done done,
                   Effects* effects = nullptr);
  /// Queues `deliveries_.next()`, whose commit has been written or is not to be.
  Delivery& enqueue(bool has_commit, Effects* effects = nullptr);
  void hand_over(Delivery& delivery);
  void store_the_rest();
  void finish_maintenance();
  void report_warnings();
  bool can_deliver();
  void deliver();
  void wake() const;
  std::size_t backlog() const { return waiting_.size() + deliveries_.size(); }

  std::shared_ptr<Log> log_;
  Options options_;
  CallbackGuard guard_;
  Projection opened_;
  std::function<Time()> clock_;
  Generation generation_;
  StateMachine machine_;
  Subscribers subscribers_;
  std::shared_ptr<const std::function<void(const Push&)>> receiver_;
  std::function<void(const Commit&)> observer_;
  Prefetcher prefetcher_;
  PartyCopier copier_;
  EngineStats counts_;
  bool is_closed_ = false;
  std::deque<Submission> waiting_;
  RecyclingQueue<Delivery> deliveries_;
  // These two run threads, which have to stop before anything above is destroyed.
  MaintenanceThread maintenance_;
  Committer committer_;
};

}  // namespace partylog
