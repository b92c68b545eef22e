#include "server/writer/local_writer.hpp"

#include <ranges>

#include "projections/maintenance.hpp"
#include "projections/prefetch.hpp"

namespace partylog::server {
namespace {

using namespace std::chrono_literals;

/// How long firing timers, deciding or matching may keep what is durable from being sent.
constexpr auto timer_slice = 2ms;

}  // namespace

LocalWriter::LocalWriter(TicketHistory history, Dependencies dependencies)
    : uses_(std::move(dependencies)), history_(std::move(history)), deadline_timer_(uses_.loop) {}

std::shared_ptr<LocalWriter> LocalWriter::start(const std::shared_ptr<Log>& log, Replica replica,
                                                Dependencies dependencies) {
  auto writer = std::make_shared<LocalWriter>(std::move(replica.history), std::move(dependencies));
  const Config& config = writer->uses_.config;
  LocalWriter* const self = writer.get();
  self->last_pushed_ = replica.projection.head.position;
  self->log_ = log;
  self->engine_ = Engine::open(log,
                               {.resume = false,
                                .wake = [self] { self->poll_soon(); },
                                .on_error = config.report,
                                .max_clock_leap = config.max_clock_leap,
                                .retention = config.retention,
                                .match_by_settings = config.matcher},
                               {}, &replica.projection);
  self->watching_ = self->engine_->watch([self](const Commit& commit) { self->observe(commit); });
  self->dispatcher_ = std::make_unique<Dispatcher>(
      *self->engine_, self->history_, self->uses_.sessions,
      Dispatcher::Features{self->uses_.policy != nullptr, config.matcher, config.policy_commands});
  if (self->state().rules.friends_only && self->uses_.policy == nullptr && config.report)
    config.report("No invite will pass: friends_only is set, and there is no --policy-url to ask.");
  self->poll_soon();
  return writer;
}

void LocalWriter::enqueue(Waiting waiting) {
  if (!engine_) {
    answer(std::move(waiting.call), unavailable("the log has no owner"));
    return;
  }
  waiting_.push_back(std::move(waiting));
  if (waiting_.size() == 1) poll_soon();
}

bool LocalWriter::work() {
  std::vector<const Request*> requests;
  for (const auto until = Steady::now() + timer_slice; has_timers_due_ || !waiting_.empty();) {
    has_timers_due_ = !engine_->tick(timer_slice);
    if (has_timers_due_) return false;
    const std::size_t group = std::min(waiting_.size(), Prefetcher::group);
    requests.clear();
    for (const Waiting& next : waiting_ | std::views::take(group)) {
      const ParsedCall* parsed = next.call->call.parsed.get();
      if (const Request* request = parsed != nullptr ? parsed->request() : nullptr)
        requests.push_back(request);
    }
    engine_->prefetch(requests);
    for (std::size_t served = 0; served < group; ++served) {
      Waiting next = std::move(waiting_.front());
      waiting_.pop_front();
      serve(std::move(next));
    }
    if (Steady::now() >= until) break;
  }
  return waiting_.empty();
}

void LocalWriter::serve(Waiting waiting) {
  PendingCall& pending = *waiting.call;
  try {
    if (auto query = dispatcher_->serve(pending.call, pending.result, waiting.policy.get())) {
      spawn(uses_.loop, ask_policy(shared_from_this(), std::move(waiting.call), *std::move(query)));
      return;
    }
  } catch (const StoreError&) {
    throw;
  } catch (const std::exception& error) {
    pending.result = {failed_request(error, uses_.config.report)};
  }
  newest_.calls.emplace_back(newest_.notices.size(), std::move(waiting.call));
}

Task<> LocalWriter::ask_policy(std::shared_ptr<LocalWriter> self, CallHandle call,
                               PolicyQuery query) {
  PolicyAnswer given = co_await self->uses_.policy->ask(std::move(query));
  self->enqueue({std::move(call), std::make_unique<PolicyAnswer>(std::move(given))});
}

void LocalWriter::release_durable() {
  if (const Position newest = state().position;
      !newest_.calls.empty() || newest > (held_.empty() ? last_pushed_ : held_.back().needs)) {
    const std::size_t room = std::min<std::size_t>(newest_.notices.size(), 4096);
    held_.emplace_back(std::exchange(newest_, {})).needs = newest;
    newest_.notices.reserve(room);
  }
  const Position durable = engine_->stats().durable;
  for (; !held_.empty() && held_.front().needs <= durable; held_.pop_front()) {
    auto& [needs, notices, calls] = held_.front();
    auto call = calls.begin();
    for (std::size_t sent = 0; sent <= notices.size(); ++sent) {
      for (; call != calls.end() && call->first == sent; ++call) answer(std::move(call->second));
      if (sent < notices.size()) uses_.sessions.deliver(std::move(notices[sent]));
    }
    last_pushed_ = needs;
  }
}

std::optional<WriterStats> LocalWriter::stats() const {
  if (!can_serve()) return std::nullopt;
  WriterStats stats{engine_->stats(),
                    {topics_.begin(), topics_.end()},
                    log_->free_bytes(),
                    engine_->write_times(),
                    {}};
  for (const auto& queue : state().rules.queues) {
    const auto waits = queue_waits_.find(queue.first);
    stats.queue_waits[queue.first] = waits != queue_waits_.end() ? waits->second : Histogram{};
  }
  return stats;
}

void LocalWriter::run(Request request) {
  unless_stopped([&] { engine_->decide(std::move(request)); });
  poll_soon();
}

void LocalWriter::record_takeover(const std::string& node) {
  unless_stopped([&] { engine_->record_takeover(node); });
  poll_soon();
}

void LocalWriter::close() {
  unless_stopped([&] {
    engine_->flush();
    release_durable();
    engine_->unsubscribe(watching_);
  });
  if (std::optional<Engine> engine = stop()) engine->close();
}

void LocalWriter::abandon() {
  if (std::optional<Engine> engine = stop()) engine->abandon();
}

std::optional<Engine> LocalWriter::stop() {
  for (Waiting& waiting : std::exchange(waiting_, {}))
    answer(std::move(waiting.call), unavailable("the log has no owner"));
  held_.clear();
  newest_ = {};
  // An edge must not go on vouching for players whom the next writer times by itself.
  if (engine_) uses_.sessions.tell_edges(notice::Ended{});
  dispatcher_.reset();
  log_.reset();
  return std::exchange(engine_, std::nullopt);
}

void LocalWriter::observe(const Commit& commit) {
  history_.observe(commit, state());
  for_each_occurrence(commit, [&](Topic topic, int times, const auto&... /*whose*/) {
    topics_[topic.index()] += times;
  });
  for (const Event& event : commit.events) {
    if (const auto* matched = event.as<Matched>(); matched != nullptr && matched->waited)
      queue_waits_[matched->queue].add(*matched->waited);
  }
  uses_.sessions.add_notices({commit, state(), history_}, newest_.notices);
}

void LocalWriter::poll_soon() {
  if (will_poll_.exchange(true)) return;
  // Poll after all the handlers that are ready now, so that requests from many connections share a
  // write.
  asio::post(uses_.loop, [weak = weak_from_this()] {
    if (const auto self = weak.lock()) self->poll();
  });
}

void LocalWriter::poll() {
  will_poll_ = false;
  unless_stopped([&] {
    const bool is_idle = work();
    if (!is_idle) poll_soon();
    if (uses_.may_block && is_idle && held_.empty() && newest_.calls.size() == 1) engine_->flush();
    engine_->poll();
    release_durable();
    schedule_deadline();
  });
}

void LocalWriter::schedule_deadline() {
  const Deadline next = engine_->next_deadline();
  if (!next || (next_deadline_ && *next_deadline_ <= *next)) return;
  next_deadline_ = next;
  deadline_timer_.expires_after(std::min<Duration>(*next - engine_->clock(), 1h));
  deadline_timer_.async_wait([weak = weak_from_this()](const boost::system::error_code& cancelled) {
    const auto self = weak.lock();
    if (cancelled || !self) return;
    self->next_deadline_.reset();
    self->has_timers_due_ = true;
    self->poll();
  });
}

void LocalWriter::unless_stopped(const std::function<void()>& work) {
  if (!engine_) return;
  try {
    if (!uses_.holds_lease()) throw StoreError("its lease has lapsed");
    work();
  } catch (const StoreError& error) {
    abandon();
    uses_.on_failure(error);
  }
}

}  // namespace partylog::server
