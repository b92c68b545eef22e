#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace partylog {

/// Runs the host's hooks and callbacks, catches what they throw, and tracks whether one is running.
class CallbackGuard {
 public:
  /// Each value allows fewer calls into the engine than the one before.
  enum class Inside : std::uint8_t { nothing, callback, hook };

  explicit CallbackGuard(std::function<void(std::string_view)> on_error)
      : on_error_(std::move(on_error)) {}

  /// Reports what `call` throws, as coming from `name`, and carries on.
  void run(Inside inside, std::string_view name, const auto& call) {
    const Inside outer = std::exchange(inside_, std::max(inside_, inside));
    try {
      call();
    } catch (const std::exception& error) {
      report(std::string{name} + " threw: " + error.what());
    } catch (...) {
      report(std::string{name} + " threw");
    }
    inside_ = outer;
  }

  void report(const std::string& message) const noexcept;

  Inside inside() const { return inside_; }

 private:
  std::function<void(std::string_view)> on_error_;
  Inside inside_ = Inside::nothing;
};

}  // namespace partylog
