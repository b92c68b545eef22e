#include "server/routing/io_thread.hpp"

#include <pthread.h>

#include "server/api/plan.hpp"

namespace partylog::server {

void Core::deliver(AddressedNotice&& notice) const {
  threads[static_cast<std::size_t>(notice.to) % threads.size()]->deliver(std::move(notice));
}

Sink::Sink(IoThread& io) : io_(io), id_(io.add(*this)) {}

Sink::~Sink() { io_.sinks_.erase(id_); }

IoThread::IoThread(Core& shared, std::size_t index)
    : core(shared),
      index_(index),
      outbound_(loop, core.loop,
                [this](std::span<Trip*> trips) {
                  for (Trip* trip : trips) core.writer->submit(CallHandle{trip});
                }),
      inbound_(core.loop, loop, std::bind_front(&IoThread::take, this)) {}

void IoThread::start() {
  thread_ = std::jthread{[this] {
    ::pthread_setname_np(::pthread_self(), "partylog io");
    const auto stays = asio::make_work_guard(loop);
    try {
      loop.run();
    } catch (const std::exception&) {
      end_with(core.loop, std::current_exception());
    }
  }};
}

void IoThread::stop() {
  loop.stop();
  thread_ = {};
}

void IoThread::shut_down() {
  for (Trip& trip : trips_) trip.done = nullptr;
  loop.shutdown();
}

void IoThread::call(Call&& call, Done done) {
  if (spare_trips_.empty()) spare_trips_.push_back(&trips_.emplace_back());
  Trip& trip = *spare_trips_.back();
  spare_trips_.pop_back();
  trip.home = this;
  trip.call = std::move(call);
  trip.done = std::move(done);
  trip.began = Steady::now();
  if (!trip.call.player.empty() && trip.call.via != Call::Via::edge) {
    const CallLimits::Key player{trip.call.player};
    if (!core.limits.try_turn(player)) {
      spawn(loop, wait_for_turn(trip, player));
      return;
    }
    trip.turn = player;
  }
  set_out(trip);
}

Task<Reply> IoThread::call(Call call) {
  const auto start = [this](auto handler, Call moved) {
    this->call(std::move(moved), [resume = std::move(handler)](CallResult&& result) mutable {
      std::move(resume)(std::move(result.reply));
    });
  };
  return asio::async_initiate<const asio::use_awaitable_t<>&, void(Reply)>(
      start, asio::use_awaitable, std::move(call));
}

Task<> IoThread::wait_for_turn(Trip& trip, CallLimits::Key player) {
  const bool has_turn = co_await core.limits.wait_for_turn(loop, player);
  if (has_turn) trip.turn = player;
  has_turn ? set_out(trip) : turn_back(trip, trip.call.service->throttled(limits::wait_for_turn));
}

void IoThread::set_out(Trip& trip) {
  const Service& service = *trip.call.service;
  if (traffic.is_stopping) {
    turn_back(trip, unavailable("the server is stopping"));
    return;
  }
  const Duration wait =
      trip.turn && service.is_metered ? core.limits.wait_for_answer(*trip.turn) : Duration::zero();
  if (wait > Duration::zero()) {
    turn_back(trip, service.throttled(wait));
    return;
  }
  try {
    if (service.parse != nullptr) service.parse(trip.call);
  } catch (const std::exception& error) {
    turn_back(trip, failed_request(error, core.config.report));
    return;
  }
  outbound_.add(&trip);
}

void IoThread::turn_back(Trip& trip, Reply reply) {
  trip.result.reply = std::move(reply);
  asio::post(loop, [this, &trip] { finish(trip); });
}

Task<bool> IoThread::can_serve() {
  constexpr std::chrono::milliseconds life{10};
  if (const std::shared_ptr<Latch> asking = asking_) {
    co_await asking->wait();
  } else if (const Steady::time_point now = Steady::now(); now >= asked_at_ + life) {
    asked_at_ = now;
    asking_ = std::make_shared<Latch>(loop);
    could_serve_ =
        co_await run_on(core.loop, std::bind_front(&Writer::can_serve, core.writer.get()));
    std::exchange(asking_, nullptr)->open();
  }
  co_return could_serve_;
}

void IoThread::tell_all(const Notice& notice) {
  for (const auto& [id, sink] : sinks_) sink->receive(Notice{notice});
}

SinkId IoThread::add(Sink& sink) {
  const auto id = static_cast<SinkId>(++sinks_added_ * core.threads.size() + index_);
  sinks_.emplace(id, &sink);
  return id;
}

void IoThread::take(std::span<Inbound> items) {
  for (Inbound& item : items) {
    if (auto* addressed = std::get_if<AddressedNotice>(&item)) {
      const auto found = sinks_.find(addressed->to);
      if (found != sinks_.end()) found->second->receive(std::move(addressed->notice));
    } else {
      finish(*std::get<Trip*>(item));
    }
  }
}

void IoThread::finish(Trip& trip) {
  trip.result.reply.finish();
  if (trip.turn && !trip.result.is_query)
    traffic.totals.command_times.add(Steady::now() - trip.began);
  if (const std::optional<CallLimits::Key> turn = std::exchange(trip.turn, std::nullopt))
    core.limits.end_turn(*turn, trip.call.service->is_metered ? &trip.result : nullptr);
  std::exchange(trip.done, nullptr)(std::exchange(trip.result, {}));
  std::exchange(trip.call, {});
  spare_trips_.push_back(&trip);
}

}  // namespace partylog::server
