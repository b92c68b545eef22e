#include "server/owner.hpp"

#include "server/matcher.hpp"

namespace partylog::server {
namespace {

using namespace std::chrono_literals;

/// How long timers may keep the loop from its sockets.
constexpr auto timer_slice = 2ms;
/// Entries that come within this time are matched together.
constexpr Duration match_beat = 100ms;

}  // namespace

Owner::Owner(Recent recent, Surroundings surroundings)
    : surroundings_(std::move(surroundings)),
      recent_(std::move(recent)),
      deadline_timer_(surroundings_.loop),
      match_timer_(surroundings_.loop) {}

std::shared_ptr<Owner> Owner::start(const std::shared_ptr<Log>& log, Replica replica,
                                    Surroundings surroundings) {
  auto owner = std::make_shared<Owner>(std::move(replica.recent), std::move(surroundings));
  const Config& config = owner->surroundings_.config;
  Owner* const self = owner.get();
  self->told_ = replica.projection.head.position;
  self->pipeline_ = std::make_unique<Pipeline>(log,
                                               Options{.resume = false,
                                                       .wake = [self] { self->settle_soon(); },
                                                       .on_error = config.report,
                                                       .max_clock_leap = config.max_clock_leap},
                                               UpkeepPlan{}, std::move(replica.projection));
  self->pipeline_->on_fold([self](const Commit& commit) { self->observe(commit); });
  self->desk_ =
      std::make_unique<Desk>(*self->pipeline_, self->recent_,
                             Desk::Duties{self->surroundings_.policy != nullptr, config.matcher});
  if (self->state().rules.friends_only && self->surroundings_.policy == nullptr && config.report)
    config.report("No invite will pass: friends_only is set, and there is no --policy-url to ask.");
  self->match_soon();
  self->settle_soon();
  return owner;
}

Task<Reply> Owner::serve(Call call) { return serve(shared_from_this(), std::move(call)); }

Task<Reply> Owner::serve(std::shared_ptr<Owner> self, Call call) {
  std::variant<Reply, Pairing> outcome;
  for (std::optional<Ruling> ruling;;) {
    outcome = unavailable("the log has no owner");
    self->attempt([&] {
      outcome = outcome_unknown();
      outcome = self->desk_->serve(call, ruling);
    });
    if (std::holds_alternative<Reply>(outcome)) break;
    ruling = co_await self->surroundings_.policy->ask(call.player, std::get<Pairing>(outcome));
    if (!ruling) {
      co_return problem(Status::too_many_requests, name_of(Reason::rate_limited),
                        message_for(Reason::rate_limited), 1s);
    }
  }
  if (!self->pipeline_) co_return std::get<Reply>(std::move(outcome));

  const auto waiter = std::make_shared<Waiter>(Waiter{Latch{self->surroundings_.loop}});
  self->held_.push_back({self->state().position, waiter});
  self->settle_soon();
  co_await waiter->released.wait();
  if (!waiter->is_durable) co_return outcome_unknown();
  co_return std::get<Reply>(std::move(outcome));
}

void Owner::run(Request request) {
  attempt([&] { pipeline_->run(std::move(request), {}, pipeline_->clock()); });
  settle_soon();
}

void Owner::close() {
  if (!pipeline_) return;
  attempt([&] {
    pipeline_->flush();
    release(pipeline_->stats().durable);
  });
  desk_.reset();
  if (const auto pipeline = std::move(pipeline_)) {
    pipeline->on_fold({});
    pipeline->close();
  }
}

void Owner::abandon() {
  if (pipeline_) pipeline_->abandon();
  desk_.reset();
  pipeline_.reset();
  for (const Held& held : std::exchange(held_, {})) {
    if (const auto* waiter = std::get_if<std::shared_ptr<Waiter>>(&held.content))
      (*waiter)->released.open();
  }
}

void Owner::observe(const Commit& commit) {
  recent_.observe(commit, state());
  std::vector<Letter> letters = surroundings_.hub.letters_for({commit, state(), recent_});
  if (!letters.empty()) held_.push_back({commit.position, std::move(letters)});
  if (std::ranges::any_of(commit.events, &Event::as<Queued>)) match_soon();
}

void Owner::settle_soon() {
  if (will_settle_.exchange(true)) return;
  // Behind all that is ready now, so that the requests of many connections share a write.
  asio::post(surroundings_.loop, [weak = weak_from_this()] {
    if (const auto self = weak.lock()) self->settle();
  });
}

void Owner::settle() {
  will_settle_ = false;
  attempt([&] {
    release(pipeline_->stats().durable);
    pipeline_->poll();
    keep_time();
  });
}

void Owner::release(Position durable) {
  for (; !held_.empty() && held_.front().needs <= durable; held_.pop_front()) {
    auto& content = held_.front().content;
    if (auto* letters = std::get_if<std::vector<Letter>>(&content)) {
      for (Letter& letter : *letters) std::move(letter).deliver();
    } else {
      Waiter& waiter = *std::get<std::shared_ptr<Waiter>>(content);
      waiter.is_durable = true;
      waiter.released.open();
    }
  }
  told_ = durable;
}

void Owner::keep_time() {
  const Deadline next = pipeline_->next_deadline();
  if (!next || (next_deadline_ && *next_deadline_ <= *next)) return;
  next_deadline_ = next;
  after(deadline_timer_, *next - pipeline_->clock(), &Owner::on_deadline);
}

void Owner::on_deadline() {
  next_deadline_.reset();
  pipeline_->tick(timer_slice);
}

void Owner::match_soon() {
  if (surroundings_.config.matcher && !std::exchange(will_match_, true))
    after(match_timer_, match_beat, &Owner::match);
}

void Owner::match() {
  will_match_ = false;
  pipeline_->tick(std::chrono::microseconds::max());
  for (Match& match : find_matches(state().entries.sorted()))
    pipeline_->run({.command = std::move(match), .origin = "matcher"}, {}, pipeline_->now());
}

void Owner::after(asio::steady_timer& timer, Duration wait, void (Owner::*work)()) {
  timer.expires_after(std::min<Duration>(wait, 1h));
  timer.async_wait([weak = weak_from_this(), work](const boost::system::error_code& cancelled) {
    const auto self = weak.lock();
    if (cancelled || !self) return;
    self->attempt([&] { (*self.*work)(); });
    self->settle();
  });
}

void Owner::attempt(const std::function<void()>& work) {
  if (!pipeline_) return;
  try {
    if (!surroundings_.is_entitled()) throw StoreError("its lease has lapsed");
    work();
  } catch (const StoreError& error) {
    abandon();
    surroundings_.on_failure(error);
  }
}

}  // namespace partylog::server
