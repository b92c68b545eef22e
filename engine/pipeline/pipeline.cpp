#include "engine/pipeline/pipeline.hpp"

#include <cstdlib>

#include <fmt/format.h>

#include "engine/pipeline/log_clock.hpp"
#include "engine/push/pushes.hpp"
#include "engine/validation.hpp"
#include "projections/snapshot/rebuild.hpp"

namespace partylog {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

/// How long `submit` fires timers before it lets its command wait, and `poll` serves what waits.
constexpr auto slice = 100us;

Options checked(Options options) {
  validate(options.rules);
  return options;
}

Projection rebuilt(Log& log, std::optional<Projection> folded) {
  Projection projection = folded ? *std::move(folded) : nearest_to(log);
  fold(projection, log);
  return projection;
}

/// The copy that one of its command's `pushes` carries, or else a new one.
std::shared_ptr<const Party> copy_of(const Party& party, const std::vector<Push>& pushes,
                                     PartyCopier& copier) {
  for (const Push& push : pushes) {
    const auto* sync = push.as<push::Sync>();
    if (sync != nullptr && sync->party && sync->party->id == party.id) return sync->party;
  }
  return copier.copy(party);
}

bool has_passed(steady_clock::time_point until) {
  return until != steady_clock::time_point::max() && steady_clock::now() >= until;
}

}  // namespace

Pipeline::Pipeline(std::shared_ptr<Log> log, Options options, MaintenancePlan plan,
                   std::optional<Projection> folded)
    : log_(std::move(log)),
      options_(checked(std::move(options))),
      guard_(options_.on_error),
      opened_(rebuilt(*log_, std::move(folded))),
      clock_(options_.clock
                 ? options_.clock
                 : LogClock{log_->now(), *opened_.state, options_.max_clock_leap, guard_}),
      generation_(log_->claim(opened_.state->generation)),
      machine_(*opened_.state, generation_, options_, guard_),
      subscribers_(*log_, guard_, opened_.head.position),
      maintenance_(*log_, plan),
      committer_(
          *log_, opened_.head, generation_,
          [this](Position durable) { maintenance_.reached(durable); }, [this] { wake(); }) {
  maintenance_.reached(opened_.head.position);
  if (opened_.head.position == Position{}) {
    machine_.start(options_.rules, clock(), deliveries_.next().commit);
    enqueue(true);
  } else if (options_.resume) {
    run({.command = Resume{}}, {}, clock());
  }
  flush();
  counts_ = {};
}

Pipeline::~Pipeline() {
  if (guard_.inside() != CallbackGuard::Inside::nothing) {
    // The call that is running would return into freed memory, and might write it to the log.
    guard_.report("the engine was destroyed or assigned to from its own hook or callback");
    std::abort();
  }
  try {
    if (is_closed_ || committer_.has_failed()) return;
    store_the_rest();
    committer_.check();
    finish_maintenance();
  } catch (const std::exception& error) {
    guard_.report(error.what());
  }
}

Time Pipeline::clock() const {
  using std::chrono::January;
  using std::chrono::sys_days;
  const Time now = clock_();
  if (now >= sys_days{January / 1 / 0} && now < sys_days{January / 1 / 9000}) return now;
  throw UsageError(
      "the clock is outside the years 0 to 8999; it should count milliseconds since 1970");
}

Result Pipeline::execute(Request&& request, const Facts& facts) {
  require_host("execute");
  // Shared, since the callback outlives this call if the write fails.
  const auto result = std::make_shared<Result>();
  Engine::Done keep = [result](const Result& delivered) { *result = delivered; };
  waiting_.push_back({std::move(request), facts, std::move(keep), clock()});
  flush();
  return std::move(*result);
}

bool Pipeline::submit(Request&& request, Engine::Done done, const Facts& facts) {
  if (!has_room_for(request)) return false;
  const Time at = clock();
  if (!waiting_.empty() || machine_.is_due_by(at)) {
    wait_in_line({std::move(request), facts, std::move(done), at});
  } else if (!reject(request, done)) {
    machine_.reach(at);
    decide(std::move(request), facts, std::move(done));
  }
  return true;
}

bool Pipeline::submit(Submission submission) {
  if (!has_room_for(submission.request)) return false;
  wait_in_line(std::move(submission));
  return true;
}

bool Pipeline::has_room_for(const Request& request) const {
  if (guard_.inside() == CallbackGuard::Inside::hook)
    throw UsageError("a hook cannot submit commands");
  committer_.check();
  return backlog() < options_.max_backlog || std::holds_alternative<Disconnect>(request.command);
}

void Pipeline::wait_in_line(Submission&& submission) {
  waiting_.push_back(std::move(submission));
  if (waiting_.size() > 1) {
    // Each command does the work of one, or a busy host with a small budget would never catch up.
    serve_waiting(Steady::time_point::min());
  } else if (!serve_waiting(steady_clock::now() + slice)) {
    wake();
  }
}

std::size_t Pipeline::submit_batch(std::span<Request> requests, const Engine::Done& done) {
  for (std::size_t taken = 0; taken < requests.size(); ++taken) {
    if (taken % Prefetcher::group == 0) {
      const std::size_t count = std::min(Prefetcher::group, requests.size() - taken);
      for (const Request& request : requests.subspan(taken, count)) prefetcher_.add(request);
      prefetcher_.run(*opened_.state);
    }
    if (!submit(std::move(requests[taken]), done, {})) return taken;
  }
  return requests.size();
}

Effects Pipeline::run(Request request, const Facts& facts, Time at) {
  serve_waiting();
  Effects effects;
  if (std::holds_alternative<Resume>(request.command)) {
    machine_.reach(at);
  } else {
    fire_due(at, Steady::time_point::max(), &effects);
  }
  const Delivery& delivery = decide(std::move(request), facts, {}, &effects);
  effects.result = delivery.result;
  if (delivery.has_commit) effects.result.events = delivery.commit.events;
  return effects;
}

std::size_t Pipeline::poll() {
  require_outside("poll");
  if (!waiting_.empty() && !committer_.has_failed() && !serve_waiting(steady_clock::now() + slice))
    wake();
  deliver();
  committer_.hurry();
  return backlog();
}

void Pipeline::flush() {
  require_outside("flush");
  if (!committer_.has_failed()) serve_waiting();
  if (can_deliver()) {
    // The disk works on the rest meanwhile.
    committer_.hurry();
    deliver();
  }
  committer_.flush();
  deliver();
}

bool Pipeline::tick(std::chrono::microseconds budget) {
  require_host("tick");
  const auto until = budget < 24h ? steady_clock::now() + budget : Steady::time_point::max();
  return serve_waiting(until) && fire_due(clock(), until);
}

Deadline Pipeline::next_deadline() const {
  if (!waiting_.empty()) return waiting_.front().at;
  const bool heartbeats_untimed =
      !machine_.has_started() && opened_.state->rules.heartbeat_timeout != never;
  return heartbeats_untimed ? now() : machine_.next_deadline();
}

void Pipeline::on_push(std::function<void(const Push&)> receiver) {
  receiver_ = receiver ? std::make_shared<const decltype(receiver)>(std::move(receiver)) : nullptr;
}

Subscription Pipeline::subscribe(const Cursor& seen, Engine::Subscriber subscriber) {
  const State& state = *opened_.state;
  if (seen.log != state.log && (seen.log != LogId{} || seen.position != Position{})) {
    throw InputError("the cursor belongs to another log");
  }
  if (seen.position > state.position || seen.position < Position{}) {
    throw InputError(fmt::format("the cursor is at {}, and the log ends at {}",
                                 number(seen.position), number(state.position)));
  }
  return subscribers_.add(seen.position, std::move(subscriber));
}

Position Pipeline::prune(Time before) {
  require_host("prune");
  flush();
  return maintenance_.prune(before) + 1;
}

EngineStats Pipeline::stats() const {
  const State& state = *opened_.state;
  EngineStats stats = counts_;
  stats.writes = committer_.writes();
  stats.durable = committer_.durable();
  stats.backlog = backlog();
  stats.players = state.players.size();
  stats.parties = state.parties.size();
  stats.invites = state.invites.size();
  stats.entries = state.entries.size();
  return stats;
}

void Pipeline::close() {
  if (std::exchange(is_closed_, true)) return;
  if (!committer_.has_failed()) store_the_rest();
  deliver();
  finish_maintenance();
}

void Pipeline::finish_maintenance() {
  if (committer_.has_failed()) return;
  // Not the live state if a command has failed halfway, which leaves that ahead of the log.
  const Head end = committer_.head();
  maintenance_.finish(end.position == opened_.state->position ? Projection{opened_.state, end}
                                                              : Projection{});
  report_warnings();
}

void Pipeline::report_warnings() {
  if (const auto failure = maintenance_.take_failure()) guard_.report(*failure);
  if (const auto warning = log_->take_warning()) guard_.report(*warning);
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

bool Pipeline::serve_waiting(Steady::time_point until) {
  while (!waiting_.empty()) {
    Submission& next = waiting_.front();
    if (!reject(next.request, next.done)) {
      if (std::holds_alternative<Resume>(next.request.command)) {
        machine_.reach(next.at);
      } else if (!fire_due(next.at, until)) {
        return false;
      }
      decide(std::move(next.request), next.facts, std::move(next.done));
      if (next.look) next.look();
    }
    waiting_.pop_front();
    if (has_passed(until)) break;
  }
  return waiting_.empty();
}

bool Pipeline::fire_due(Time at, Steady::time_point until, Effects* effects) {
  machine_.reach(at);
  while (machine_.is_due_by(at)) {
    machine_.fire(deliveries_.next().commit);
    const Delivery& delivery = enqueue(true, effects);
    ++counts_.timers_fired;
    if (effects != nullptr)
      std::ranges::copy(delivery.commit.events, std::back_inserter(effects->fired));
    if (has_passed(until)) return !machine_.is_due_by(at);
  }
  return true;
}

bool Pipeline::reject(const Request& request, Engine::Done& done) {
  try {
    validate(request, *opened_.state);
    return false;
  } catch (const InputError& error) {
    ++counts_.refused;
    Delivery& delivery = enqueue(false);
    delivery.done = std::move(done);
    delivery.result = {.refusal = Refusal{Reason::invalid}, .message = error.what(), .at = now()};
    return true;
  }
}

Pipeline::Delivery& Pipeline::decide(Request&& request, const Facts& facts, Engine::Done done,
                                     Effects* effects) {
  Delivery& delivery = deliveries_.next();
  Result& result = delivery.result = {};
  delivery.commit.request = std::move(request);
  enqueue(machine_.run(delivery.commit, facts, result), effects);
  ++(result ? counts_.accepted : counts_.refused);
  if (!done && effects == nullptr) return delivery;

  if (result.refusal) result.message = message_for(result.refusal->reason);
  const Party* party = opened_.state->player(delivery.commit.request.actor).party;
  if (party != nullptr && !result.repeated)
    result.party = copy_of(*party, delivery.pushes, copier_);
  delivery.done = std::move(done);
  return delivery;
}

Pipeline::Delivery& Pipeline::enqueue(bool has_commit, Effects* effects) {
  const State& state = *opened_.state;
  Delivery& delivery = deliveries_.next();
  deliveries_.push();
  delivery.needs = state.position;
  delivery.has_commit = has_commit;
  if (!has_commit) {
    if (deliveries_.size() == 1) wake();
    return delivery;
  }
  committer_.add(delivery.commit);
  if (observer_) observer_(delivery.commit);
  if (receiver_ || effects != nullptr) add_pushes(delivery.commit, state, copier_, delivery.pushes);
  if (effects != nullptr) std::ranges::copy(delivery.pushes, std::back_inserter(effects->pushes));
  return delivery;
}

void Pipeline::store_the_rest() {
  serve_waiting();
  while (machine_.flush_counts(deliveries_.next().commit)) enqueue(true);
  committer_.flush();
}

void Pipeline::hand_over(Delivery& delivery) {
  if (delivery.has_commit) subscribers_.notify(delivery.commit);
  for (const Push& push : delivery.pushes) {
    const auto receiver = receiver_;  // It may replace itself.
    if (receiver)
      guard_.run(CallbackGuard::Inside::callback, "the push receiver", [&] { (*receiver)(push); });
  }
  delivery.pushes.clear();
  if (!delivery.done) return;

  Result& result = delivery.result;
  if (delivery.has_commit) result.events.swap(delivery.commit.events);
  guard_.run(CallbackGuard::Inside::callback, "a result's callback",
             [&] { delivery.done(result); });
  if (delivery.has_commit) result.events.swap(delivery.commit.events);
  result.party = nullptr;
  delivery.done = nullptr;
}

void Pipeline::deliver() {
  report_warnings();
  const Position durable = committer_.durable();
  // Counted, so that a callback which submits cannot keep one call going for ever.
  for (auto left = deliveries_.size(); left > 0 && deliveries_.front().needs <= durable; --left) {
    hand_over(deliveries_.front());
    deliveries_.pop();
  }
  if (can_deliver()) wake();
  committer_.check();
}

bool Pipeline::can_deliver() {
  return !deliveries_.empty() && deliveries_.front().needs <= committer_.durable();
}

void Pipeline::wake() const {
  try {
    if (options_.wake) options_.wake();
  } catch (...) {
    // Not through `on_error`, which is promised the host's thread.
    CallbackGuard{nullptr}.report("wake threw");
  }
}

}  // namespace partylog
