#pragma once

// The benchmarks' commands, and how they are played.

#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <partylog/log/commit.hpp>

namespace partylog::bench {

inline constexpr Time first_moment = std::chrono::sys_days{std::chrono::March / 1 / 2026};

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

/// A command as it comes off the network, in plain strings.
struct Order {
  Time at{};
  Verb verb{};
  std::string actor{};
  /// The target, or the inviter; else empty.
  std::string other{};
  std::string request_id{};

  Command command() const {
    switch (verb) {
      case Verb::connect: return Connect{};
      case Verb::disconnect: return Disconnect{};
      case Verb::invite: return Invite{other};
      case Verb::accept: return Accept{.from = other};
      case Verb::decline: return Decline{.from = other};
      case Verb::leave: return Leave{};
      case Verb::kick: return Kick{other};
      case Verb::promote: return Promote{other};
    }
    return {};
  }

  Request request() const {
    return {.actor = actor, .command = command(), .request_id = request_id};
  }
};

using Orders = std::span<const Order>;

/// Calls `take` with consecutive parts of `orders`.
void for_each_batch(Orders orders, std::size_t size, const auto& take) {
  for (std::size_t first = 0; first < orders.size(); first += size)
    take(orders.subspan(first, std::min(size, orders.size() - first)));
}

/// Replaces `requests`.
inline void to_requests(Orders orders, std::vector<Request>& requests) {
  requests.clear();
  for (const Order& order : orders) requests.push_back(order.request());
}

/// The engine reads its clock once a command, and each order has a time of its own.
class OrderClock {
 public:
  void follow(Orders orders) {
    times_.clear();
    for (const Order& order : std::views::reverse(orders)) times_.push_back(order.at);
  }

  Time operator()() {
    if (times_.empty()) return first_moment;
    const Time next = times_.back();
    times_.pop_back();
    return next;
  }

 private:
  std::vector<Time> times_;  // The next one last.
};

}  // namespace partylog::bench
