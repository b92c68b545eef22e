#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <vector>

#include <partylog/log/commit.hpp>

#include "engine/pipeline/state_machine.hpp"

namespace partylog::bench {

/// The commands of `casual` that every home-made party layer has.
enum class Verb : std::uint8_t {
  connect,
  disconnect,
  invite,
  accept,
  decline,
  leave,
  kick,
  promote
};

struct Order {
  Time at;
  Verb verb;
  std::string actor;
  /// The target, or the inviter; else empty.
  std::string other;

  Request request() const;
};

using Orders = std::span<const Order>;

/// Replaces `requests`.
void to_requests(Orders orders, std::vector<Request>& requests);

/// A seeded stream of orders at 10,000 a simulated second. It begins by connecting everyone.
class Workload {
 public:
  explicit Workload(std::int64_t players);

  std::vector<Order> take(std::int64_t count);

 private:
  Order next();
  std::optional<Order> act(std::int64_t index, Time at);
  bool chance(unsigned percent) { return random_() % 100 < percent; }

  std::int64_t players_;
  std::int64_t taken_ = 0;
  std::mt19937_64 random_;
  // The orders are played here first, to know what makes sense next.
  State state_;
  Options options_;
  CallbackGuard guard_{{}};
  StateMachine machine_{state_, Generation{1}, options_, guard_};
  Commit commit_;
};

inline constexpr Time first_moment = std::chrono::sys_days{std::chrono::March / 1 / 2026};

std::string player_id(std::int64_t index);

}  // namespace partylog::bench
