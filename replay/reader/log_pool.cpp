#include "replay/reader/log_pool.hpp"

#include <condition_variable>

#include <partylog/replay/reader.hpp>

#include "log/store/store.hpp"

namespace partylog {

class LogPool::Loan final : public Log {
 public:
  Loan(std::shared_ptr<LogPool> pool, std::function<bool()> is_cancelled)
      : pool_(std::move(pool)), log_(pool_->take()), is_cancelled_(std::move(is_cancelled)) {}

  ~Loan() override {
    constexpr std::size_t most_idle = 6;
    const bool has_failed = std::uncaught_exceptions() > 0;
    const std::scoped_lock lock{pool_->mutex_};
    if (!has_failed && pool_->location_ && pool_->idle_.size() < most_idle)
      pool_->idle_.push_back(log_);
  }

  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  Generation claim(Generation /*at_least*/) override { refuse(); }
  AppendResult append(const Head& /*expected*/, const Frame& /*frame*/) override { refuse(); }
  void prune(const Base& /*base*/) override { refuse(); }
  std::unique_ptr<Rewrite> rewrite(const std::optional<Base>& /*base*/) override { refuse(); }

  std::unique_ptr<FrameCursor> read(Position from) const override {
    return is_cancelled_ ? std::make_unique<Frames>(log_->read(from), is_cancelled_)
                         : log_->read(from);
  }
  std::optional<Base> base() const override {
    std::optional<Base> base = log_->base();
    const std::scoped_lock lock{base_mutex_};
    base_head_ = base ? base->head : Head{};
    return base;
  }
  Head base_head() const override {
    // To ask is cheap while there is no base.
    if (const std::scoped_lock lock{base_mutex_}; base_head_ != Head{}) return base_head_;
    return Log::base_head();
  }
  Head known_head() const override { return log_->known_head(); }
  Position durable_end() override { return log_->durable_end(); }
  void catch_up() override { log_->catch_up(); }
  DerivedData& derived() override { return log_->derived(); }
  Time now() const override { return log_->now(); }
  void require_in_place() const override { log_->require_in_place(); }

 private:
  class Frames final : public FrameCursor {
   public:
    Frames(std::unique_ptr<FrameCursor> frames, const std::function<bool()>& is_cancelled)
        : frames_(std::move(frames)), is_cancelled_(is_cancelled) {}

    std::optional<std::string_view> next() override {
      // Asking may cost as much as reading a small frame.
      constexpr std::uint64_t stride = 16;
      if (read_++ % stride == 0 && is_cancelled_()) throw Cancelled{};
      return frames_->next();
    }

   private:
    std::unique_ptr<FrameCursor> frames_;
    const std::function<bool()>& is_cancelled_;
    std::uint64_t read_ = 0;
  };

  [[noreturn]] static void refuse() { throw UsageError("a reader cannot write to a log"); }

  std::shared_ptr<LogPool> pool_;
  std::shared_ptr<Log> log_;
  std::function<bool()> is_cancelled_;
  mutable std::mutex base_mutex_;
  mutable Head base_head_;
};

LogPool::LogPool(const Location& location)
    : location_(location),
      idle_{read_log(location)},
      closer_([this](const std::stop_token& stop) { close_idle(stop); }) {}

std::shared_ptr<Log> LogPool::borrow(std::function<bool()> is_cancelled) {
  return std::make_shared<Loan>(shared_from_this(), std::move(is_cancelled));
}

std::shared_ptr<Log> LogPool::take() {
  std::shared_ptr<Log> log = shared_;
  if (const std::scoped_lock lock{mutex_}; !idle_.empty()) {
    log = std::move(idle_.back());
    idle_.pop_back();
  }
  try {
    if (log) {
      log->require_in_place();
      log->catch_up();
      return log;
    }
  } catch (const StoreError&) {
    if (!location_) throw;
    // It may have been restored, or its database restarted.
  }
  return read_log(location_.value());
}

void LogPool::close_idle(const std::stop_token& stop) {
  constexpr std::chrono::seconds period{20};
  std::condition_variable_any stopped;
  while (!stop.stop_requested()) {
    std::vector<std::shared_ptr<Log>> closed;
    std::unique_lock lock{mutex_};
    stopped.wait_for(lock, stop, period, [] { return false; });
    closed.swap(idle_);
  }
}

}  // namespace partylog
