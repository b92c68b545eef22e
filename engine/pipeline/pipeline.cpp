#include "engine/pipeline/pipeline.hpp"

#include <cstdlib>

#include <fmt/format.h>

#include "engine/config/rule_text.hpp"
#include "engine/validation.hpp"
#include "projections/snapshot/rebuild.hpp"

namespace partylog {
namespace {

Options checked(Options options) {
  validate(options);
  return options;
}

Projection rebuilt(Log& log, Projection* folded, const std::optional<Rules>& given) {
  Projection projection = folded != nullptr ? std::move(*folded) : nearest_with_receipts(log);
  fold(projection, log);
  if (given && projection.head.position != Position{})
    require_same_rules(*given, projection.state->rules);
  return projection;
}

/// The host's own clock, if it gives one. Otherwise one that starts at the later of the present and
/// the log's time, and then runs steadily, whatever the system's clock does.
std::function<Time()> clock_for(const Log& log, const State& state, const Options& options,
                                const CallbackGuard& guard) {
  const Time now = options.clock ? options.clock() : log.now();
  if (state.position != Position{}) check_leap(state.time, now, options.max_clock_leap);
  if (options.clock) return options.clock;
  if (const auto warning = warning_if_ahead(state.time, now)) guard.report("the " + *warning);
  using Steady = std::chrono::steady_clock;
  return [start = std::max(now, state.time), started = Steady::now()] {
    return start + std::chrono::floor<Duration>(Steady::now() - started);
  };
}

}  // namespace

Time storable(Time time) {
  using std::chrono::January;
  using std::chrono::sys_days;
  if (time >= sys_days{January / 1 / 0} && time < sys_days{January / 1 / 9000}) return time;
  throw UsageError(
      "the clock is outside the years 0 to 8999; it should count milliseconds since 1970");
}

Pipeline::Pipeline(std::shared_ptr<Log> log, Options options, const MaintenancePlan& plan,
                   Projection* folded)
    : log_(std::move(log)),
      options_(checked(std::move(options))),
      guard_(options_.on_error),
      opened_(rebuilt(*log_, folded, options_.rules)),
      clock_(clock_for(*log_, *opened_.state, options_, guard_)),
      generation_(log_->claim(opened_.state->generation)),
      machine_(*opened_.state, *opened_.receipts, generation_, options_, guard_),
      deliveries_(*log_, *opened_.state, guard_),
      watchers_(*log_, guard_, CallbackGuard::Inside::hook, opened_.state->position),
      maintenance_(*log_, *opened_.state, plan),
      committer_(*log_, opened_.head, generation_,
                 {.reached = std::bind_front(&MaintenanceThread::reached, &maintenance_),
                  .wake = [this] { wake(); }}),
      feed_(*log_, *opened_.state, maintenance_, plan),
      retention_(options_.retention, std::max(clock_(), opened_.state->time), *log_, jobs_,
                 maintenance_, std::bind_front(&CallbackGuard::report, &guard_)),
      erasures_(*log_, *opened_.state, jobs_, maintenance_,
                std::bind_front(&CallbackGuard::report, &guard_)),
      sequencer_(*opened_.state, machine_, committer_, deliveries_, feed_, erasures_, watchers_,
                 [this] { wake(); }),
      admission_(*opened_.state, sequencer_, [this] { wake(); }) {
  sequencer_.drop_imported_codes();
  if (opened_.head.position == Position{}) {
    sequencer_.start_log(options_.rules.value_or(Rules::lobby()), clock());
  } else if (options_.resume) {
    decide({.command = Resume{}}, {}, clock());
  }
  flush();
  sequencer_.reset_counts();
}

Pipeline::~Pipeline() {
  if (guard_.inside() != CallbackGuard::Inside::nothing) {
    // The call that is running would return into freed memory, and might write it to the log.
    guard_.report("the engine was destroyed or assigned to from its own hook or callback");
    std::abort();
  }
  try {
    if (is_closed_ || committer_.has_failed()) return;
    watchers_.clear();
    store_the_rest();
    committer_.check();
    finish_maintenance();
  } catch (const std::exception& error) {
    guard_.report(error.what());
  }
}

bool Pipeline::submit(Request&& request, Engine::Done done, const Facts& facts,
                      SubmitOptions&& options) {
  if (guard_.inside() == CallbackGuard::Inside::hook)
    throw UsageError("a hook cannot submit commands");
  if (is_closed_) throw UsageError("the engine is closed");
  committer_.check();
  const bool has_room = backlog() < options_.max_backlog || options.ignores_backlog ||
                        std::holds_alternative<Disconnect>(request.command);
  if (!has_room) return false;
  admission_.admit(std::move(request), facts, std::move(done), options.at ? *options.at : clock(),
                   std::move(options).decided);
  return true;
}

std::size_t Pipeline::submit_batch(std::span<Request> requests, const Engine::Done& done) {
  for (std::size_t taken = 0; taken < requests.size(); ++taken) {
    if (taken % Prefetcher::group == 0 && admission_.size() == 0)
      sequencer_.prefetch(requests.subspan(taken));
    if (!submit(std::move(requests[taken]), done, {})) return taken;
  }
  return requests.size();
}

Result Pipeline::decide(Request&& request, const Facts& facts, Time at) {
  drain();
  sequencer_.advance_for(request, at, Budget::unlimited());
  return sequencer_.decide_now(std::move(request), facts);
}

std::size_t Pipeline::poll(Budget budget) {
  require_outside("poll");
  if (!committer_.has_failed()) admission_.drain_briefly();
  advance_jobs();
  deliver(budget);
  committer_.hurry();
  return backlog();
}

void Pipeline::flush() {
  require_outside("flush");
  if (!committer_.has_failed()) admission_.drain();
  advance_jobs();
  if (deliveries_.has_any_within(committer_.durable())) {
    // Start the next write now, so that it overlaps with the callbacks.
    committer_.hurry();
    deliver();
  }
  committer_.flush();
  deliver();
}

bool Pipeline::tick(Budget budget) {
  require_host("tick");
  const bool is_done = admission_.drain(budget) && sequencer_.fire_timers(clock(), budget);
  advance_jobs();
  return is_done;
}

Deadline Pipeline::next_deadline() const {
  if (const Deadline waiting_since = admission_.oldest()) return waiting_since;
  const bool heartbeats_untimed =
      !machine_.has_started() && opened_.state->rules.heartbeat_timeout != never;
  if (heartbeats_untimed) return machine_.now();
  return earlier(machine_.next_deadline(),
                 earlier(retention_.next_deadline(), erasures_.next_deadline()));
}

Pruning Pipeline::prune(Time before) {
  require_host("prune");
  flush();
  std::optional<Pruning> outcome;
  std::exception_ptr failure;
  prune(before, [&](const Pruning& pruning, const std::exception_ptr& thrown) {
    outcome = pruning;
    failure = thrown;
  });
  while (!outcome) jobs_.wait_briefly();
  if (failure) std::rethrow_exception(failure);
  return *outcome;
}

void Pipeline::prune(Time before,
                     std::function<void(const Pruning&, const std::exception_ptr&)> done) {
  const auto pruning = std::make_shared<Pruning>();
  // A subscriber may yet have to read the commits that are not delivered.
  post([=, this, last = deliveries_.last_delivered()](
           const Job& job) { *pruning = maintenance_.prune(before, last, job); },
       [pruning, done = std::move(done)](const std::exception_ptr& failure) {
         if (done) done(*pruning, failure);
       });
}

void Pipeline::run_job(std::function<void(Log&)> work, JobQueue::Finish done) {
  post([this, work = std::move(work)](const Job& /*job*/) { work(*log_); }, std::move(done));
}

void Pipeline::post(JobQueue::Work work, JobQueue::Finish done) {
  jobs_.post(std::move(work), [this, done = std::move(done)](const std::exception_ptr& failure) {
    if (done)
      guard_.run(CallbackGuard::Inside::callback, "a job's callback", [&] { done(failure); });
  });
}

JobStatus Pipeline::job_status() const {
  return {jobs_.status().reached, jobs_.status().end,
          erasures_.failure() ? message_of(erasures_.failure()) : ""};
}

void Pipeline::erase(std::vector<PlayerId> players, std::function<void(const ErasureReceipt&)> done,
                     std::string origin) {
  Request request{.command = Erase{std::move(players)}, .origin = std::move(origin)};
  validate(request, *opened_.state);
  auto await = [this, done = std::move(done)](const Result& asked) {
    if (!done) return;
    const Cursor requested{opened_.state->log, asked.position.value()};
    erasures_.when_finished(requested.position, [=, this, at = asked.at](const Result& finished) {
      guard_.run(CallbackGuard::Inside::callback, "an erasure's callback", [&] {
        done({erasures_.outcome_of(requested.position).value(), requested, at,
              finished.position.value(), finished.at});
      });
    });
  };
  submit(std::move(request), std::move(await), {}, {.ignores_backlog = true});
}

void Pipeline::settle(const Progress& progress) {
  require_outside("settle");
  erasures_.retry_now();
  for (flush(); !opened_.state->erasures.empty(); flush()) {
    jobs_.wait_briefly();
    if (erasures_.failure()) std::rethrow_exception(erasures_.failure());
    if (progress) progress(jobs_.status().reached, jobs_.status().end);
  }
  feed_.finish();
  maintenance_.await(progress);
}

EngineStats Pipeline::stats() const {
  const State& state = *opened_.state;
  EngineStats stats = sequencer_.counts();
  stats.writes = committer_.writes();
  stats.durable = committer_.durable();
  stats.backlog = backlog();
  stats.players = state.players.size();
  stats.parties = state.parties.size();
  stats.invites = state.invites.size();
  stats.entries = state.entries.size();
  stats.unindexed = maintenance_.lag();
  stats.erasures = state.erasures.size();
  return stats;
}

void Pipeline::close(const Progress& progress) {
  is_closed_ = true;
  if (!committer_.has_failed()) store_the_rest();
  deliver();
  finish_maintenance(progress);
}

void Pipeline::require_host(std::string_view call) const {
  require_outside(call);
  committer_.check();
}

void Pipeline::require_outside(std::string_view call) const {
  if (guard_.inside() != CallbackGuard::Inside::nothing) {
    throw UsageError(
        fmt::format("{} cannot be called from a hook or callback; a callback can submit", call));
  }
}

void Pipeline::deliver(Budget budget) {
  report_warnings();
  deliveries_.deliver(committer_.durable(), budget);
  if (deliveries_.has_any_within(committer_.durable())) wake();
  committer_.check();
}

void Pipeline::advance_jobs() {
  if (is_closed_ || committer_.has_failed()) return;
  jobs_.poll();
  if (erasures_.has_commits()) {
    // They must not overtake a request or a timer.
    const bool is_their_turn =
        admission_.size() == 0 && sequencer_.fire_timers(machine_.now(), Budget::one_step());
    constexpr std::chrono::microseconds step{500};
    if (is_their_turn) erasures_.write_commits(sequencer_, Budget::of(step));
    if (erasures_.has_commits()) wake();
  }
  erasures_.start_job(committer_.durable(), machine_.now());
  retention_.start_job(deliveries_.last_delivered(), machine_.now());
}

void Pipeline::store_the_rest() {
  admission_.drain();
  sequencer_.record_counts();
  committer_.flush();
}

void Pipeline::finish_maintenance(const Progress& progress) {
  jobs_.clear();
  if (committer_.has_failed()) return;
  // A command that has failed halfway leaves the live state ahead of the log, and unfit to save.
  const Head end = committer_.head();
  feed_.finish();
  maintenance_.finish(
      end.position == opened_.state->position ? Projection{opened_.state, end} : Projection{},
      progress);
  report_warnings();
}

void Pipeline::report_warnings() {
  if (const auto failure = maintenance_.take_failure()) guard_.report(*failure);
  if (const auto warning = log_->take_warning()) guard_.report(*warning);
}

void Pipeline::wake() const {
  try {
    if (options_.wake) options_.wake();
  } catch (...) {
    // Not through `on_error`, which is only ever called on the host's thread.
    CallbackGuard{nullptr}.report("wake threw");
  }
}

}  // namespace partylog
