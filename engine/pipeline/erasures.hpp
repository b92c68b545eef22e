#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include <partylog/engine/engine.hpp>

#include "engine/maintenance/job_queue.hpp"
#include "engine/maintenance/maintenance_thread.hpp"
#include "engine/pipeline/budget.hpp"
#include "projections/erasure/erased_players.hpp"
#include "projections/erasure/personal_text.hpp"

namespace partylog {

class Sequencer;

/// Carries out the erasures that the state lists, several in a round. From a request on, its
/// players can do nothing, so what has to go is fixed. Each step leaves commits, so a new writer
/// sees what is left to do:
///
/// 1. The host's thread evicts the players.
/// 2. A job reads the log for their names and texts, and for the records that may hold some.
/// 3. The host's thread redacts those records, and then writes `Forget`.
/// 4. A job rewrites the log up to that commit.
/// 5. The host's thread writes `FinishErasure`.
class Erasures {
 public:
  /// The references must outlive it, and it must outlive its jobs. Throws `StoreError`.
  Erasures(Log& log, const State& state, JobQueue& jobs, MaintenanceThread& maintenance,
           std::function<void(const std::string&)> report);

  /// Takes each new commit.
  void observe(const Commit& commit) {
    if (!state_.erasures.empty()) follow(commit);
  }

  bool is_being_erased(const PlayerId& player) const {
    return !state_.erasures.empty() && being_erased_.contains(player);
  }
  /// As `ErasedPlayers::erased_at`. While an erasure is under way, it is the present.
  std::optional<Time> erased_at(const PlayerId& player) const;

  /// Whether `request` is the retry of one whose id named an erased player, and is gone.
  bool has_replaced_id_of(const Request& request, Time now) const {
    return erased_.has_replaced_id_of(request, now);
  }

  /// Starts the next job, if one is due. The log is durable up to `durable`.
  void start_job(Position durable, Time now);
  /// Whether `write_commits` has work.
  bool has_commits() const;
  /// Does some of that work. No timer may be due.
  void write_commits(Sequencer& sequencer, Budget budget);

  /// Gives `done` the commit that finishes the erasure requested at `position`, once it is durable.
  void when_finished(Position position, Engine::Done done);
  /// As `Engine::erasure_outcome`.
  std::optional<ErasureOutcome> outcome_of(Position request) const;

  /// Why the last job failed, until it is tried again.
  const std::exception_ptr& failure() const { return failure_; }
  Deadline next_deadline() const;
  void retry_now() { failure_ = nullptr; }

 private:
  enum class Step : std::uint8_t { idle, working, redacting, rewritten };

  struct Round {
    /// The last request that it is for.
    Position through{};
    std::vector<PlayerId> players{};
    /// The log is read up to here.
    Position read_to{};
    /// Null until it has been read.
    std::shared_ptr<const PersonalText> personal{};
    Holders holders{};
    std::optional<Position> forgotten_at{};
    /// What `erased_` is to be after the rewrite. Null until that begins.
    std::shared_ptr<ErasedPlayers> erased{};
  };

  void follow(const Commit& commit);
  void add_request(const std::vector<PlayerId>& players);
  void begin_round();
  void read_log();
  void rewrite_log();
  void expire_erased_players();
  /// These return false if the budget ran out first.
  bool evict(Sequencer& sequencer, Budget budget);
  bool redact(Sequencer& sequencer, Budget budget);
  void note_outcomes();
  void finish_round(Sequencer& sequencer);
  /// `succeed` runs on the host's thread.
  void post(JobQueue::Work work, const std::function<void()>& succeed);

  Log& log_;
  const State& state_;
  JobQueue& jobs_;
  MaintenanceThread& maintenance_;
  std::function<void(const std::string&)> report_;
  Step step_ = Step::idle;
  std::optional<Round> round_;
  PlayerSet being_erased_;
  std::deque<PlayerId> to_evict_;
  /// What a round knows is too large for a commit, so it ends with its writer. If that was after
  /// step 3, the next writer requests these players' erasure again.
  std::optional<std::vector<PlayerId>> to_request_again_;
  /// The first round has to include that request, since it finishes all before it.
  Position requested_again_{};
  ErasedPlayers erased_;
  std::multimap<Position, Engine::Done> waiting_;
  /// Of this writer's latest requests, since a prune may drop them from the log at any time.
  std::map<Position, ErasureOutcome> outcomes_;
  std::exception_ptr failure_;
  Time now_{};
  Time retry_at_{};
};

}  // namespace partylog
