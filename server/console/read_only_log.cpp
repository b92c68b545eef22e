#include "server/console/read_only_log.hpp"

#include "log/store/store.hpp"

namespace partylog::server::console {
namespace {

class ReadOnlyLog final : public Log {
 public:
  ReadOnlyLog(std::shared_ptr<Log> log, std::function<bool()> is_abandoned)
      : log_(std::move(log)), is_abandoned_(std::move(is_abandoned)) {}

  Generation claim(Generation /*at_least*/) override { refuse(); }
  AppendResult append(const Head& /*expected*/, const Frame& /*frame*/) override { refuse(); }
  void prune(const Base& /*base*/) override { refuse(); }
  std::unique_ptr<Rewrite> rewrite(const std::optional<Base>& /*base*/) override { refuse(); }

  std::unique_ptr<FrameCursor> read(Position from) const override {
    return std::make_unique<Frames>(log_->read(from), is_abandoned_);
  }
  std::optional<Base> base() const override { return log_->base(); }
  Head known_head() const override { return log_->known_head(); }
  Position durable_end() override { return log_->durable_end(); }
  void catch_up() override { log_->catch_up(); }
  DerivedData& derived() override { return log_->derived(); }
  Time now() const override { return log_->now(); }
  void require_in_place() const override { log_->require_in_place(); }

 private:
  class Frames final : public FrameCursor {
   public:
    Frames(std::unique_ptr<FrameCursor> frames, const std::function<bool()>& is_abandoned)
        : frames_(std::move(frames)), is_abandoned_(is_abandoned) {}

    std::optional<std::string_view> next() override {
      // Asking may cost as much as reading a small frame.
      constexpr std::uint64_t stride = 16;
      if (read_++ % stride == 0 && is_abandoned_()) throw StoreError("the question was abandoned");
      return frames_->next();
    }

   private:
    std::unique_ptr<FrameCursor> frames_;
    const std::function<bool()>& is_abandoned_;
    std::uint64_t read_ = 0;
  };

  [[noreturn]] static void refuse() { throw UsageError("the console cannot write to a log"); }

  std::shared_ptr<Log> log_;
  std::function<bool()> is_abandoned_;
};

}  // namespace

std::shared_ptr<Log> read_only(std::shared_ptr<Log> log, std::function<bool()> is_abandoned) {
  return std::make_shared<ReadOnlyLog>(std::move(log), std::move(is_abandoned));
}

}  // namespace partylog::server::console
