#pragma once

#include <atomic>
#include <string>

#include "log/store/store.hpp"

namespace partylog::test {

/// A log in memory whose writes can be held up or made to fail. It counts what is read, and can
/// damage that.
class GatedLog final : public Log {
 public:
  void shut() { is_shut_ = true; }
  void open() {
    is_shut_ = false;
    is_shut_.notify_all();
  }
  void fail() { fails_ = true; }
  /// From now on, the frame with the commit at `position`, and no other, reads as damaged.
  void damage(Position position) { damaged_ = inner_->read(position)->next().value(); }
  void mend() { damaged_.clear(); }
  void replace_derived(std::unique_ptr<DerivedData> other) { derived_ = std::move(other); }
  int take_frames_read() { return frames_read_.exchange(0); }

  AppendResult append(const Head& expected, const Frame& frame) override {
    is_shut_.wait(true);
    return fails_ ? AppendResult{Appended::unknown, "no space left"}
                  : inner_->append(expected, frame);
  }
  std::unique_ptr<FrameCursor> read(Position from) const override {
    return std::make_unique<Counting>(inner_->read(from), *this);
  }
  Generation claim(Generation at_least) override { return inner_->claim(at_least); }
  void prune(const Base& base) override { inner_->prune(base); }
  std::unique_ptr<Rewrite> rewrite(const std::optional<Base>& base) override {
    return inner_->rewrite(base);
  }
  std::optional<Base> base() const override { return inner_->base(); }
  Head known_head() const override { return inner_->known_head(); }
  void catch_up() override {}
  DerivedData& derived() override { return derived_ ? *derived_ : inner_->derived(); }

 private:
  class Counting final : public FrameCursor {
   public:
    Counting(std::unique_ptr<FrameCursor> frames, const GatedLog& log)
        : frames_(std::move(frames)), log_(log) {}

    std::optional<std::string_view> next() override {
      ++log_.frames_read_;
      const std::optional<std::string_view> frame = frames_->next();
      if (frame == log_.damaged_) return frame->substr(0, frame->size() - 1);
      return frame;
    }

   private:
    std::unique_ptr<FrameCursor> frames_;
    const GatedLog& log_;
  };

  std::shared_ptr<Log> inner_ = memory_log();
  std::unique_ptr<DerivedData> derived_;
  std::string damaged_;
  std::atomic<bool> is_shut_ = false;
  std::atomic<bool> fails_ = false;
  mutable std::atomic<int> frames_read_ = 0;
};

}  // namespace partylog::test
