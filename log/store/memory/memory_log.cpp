#include <map>
#include <mutex>

#include "log/store/memory/derived.hpp"
#include "log/store/store.hpp"

namespace partylog {
namespace {

class MemoryLog final : public Log {
 public:
  Generation claim(Generation at_least) override {
    const std::scoped_lock lock{mutex_};
    return generation_ = std::max(generation_ + 1, at_least);
  }

  AppendResult append(const Head& expected, const Frame& frame) override {
    std::string bytes = frame.bytes();
    const std::scoped_lock lock{mutex_};
    if (frame.generation() != generation_ || expected != head_) return fenced();
    head_ = frame.head();
    frames_.emplace(head_.position, std::move(bytes));
    return {Appended::committed};
  }

  void prune(const Base& base) override {
    const std::scoped_lock lock{mutex_};
    frames_.erase(frames_.begin(), frames_.upper_bound(base.head.position));
    if (!frames_.empty()) {
      Frame straddling = Frame::parse(frames_.begin()->second);
      straddling.drop_through(base.head.position);
      frames_.begin()->second = straddling.bytes();
    }
    base_ = base;
    if (head_.position < base.head.position) head_ = base.head;
  }

  std::unique_ptr<Rewrite> rewrite(const std::optional<Base>& base) override {
    return std::make_unique<NewFrames>(*this, base);
  }

  std::unique_ptr<FrameCursor> read(Position from) const override {
    return std::make_unique<Frames>(*this, from);
  }

  std::optional<Base> base() const override {
    const std::scoped_lock lock{mutex_};
    return base_;
  }

  Head known_head() const override {
    const std::scoped_lock lock{mutex_};
    return head_;
  }

  void catch_up() override {}

  DerivedData& derived() override { return derived_; }

 private:
  class Frames final : public FrameCursor {
   public:
    Frames(const MemoryLog& log, Position from) : log_(log), from_(from) {}

    std::optional<std::string_view> next() override {
      const std::scoped_lock lock{log_.mutex_};
      const auto found = log_.frames_.lower_bound(from_);
      if (found == log_.frames_.end()) return std::nullopt;
      from_ = found->first + 1;
      return current_ = found->second;
    }

   private:
    const MemoryLog& log_;
    Position from_;
    std::string current_;
  };

  class NewFrames final : public Rewrite {
   public:
    NewFrames(MemoryLog& log, std::optional<Base> base) : log_(log), base_(std::move(base)) {}

    void add(const Frame& frame) override { frames_[frame.head().position] = frame.bytes(); }

    void publish() override {
      const std::scoped_lock lock{log_.mutex_};
      for (auto& [last, bytes] : frames_) log_.frames_[last] = std::move(bytes);
      log_.base_ = base_;
    }

   private:
    MemoryLog& log_;
    std::optional<Base> base_;
    std::map<Position, std::string> frames_;
  };

  mutable std::mutex mutex_;
  std::map<Position, std::string> frames_;  // By last position.
  std::optional<Base> base_;
  Head head_;
  Generation generation_{};
  MemoryDerivedData derived_;
};

}  // namespace

std::shared_ptr<Log> memory_log() { return std::make_shared<MemoryLog>(); }

}  // namespace partylog
