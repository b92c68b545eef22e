#pragma once

#include <array>
#include <list>
#include <mutex>

#include <boost/unordered/unordered_flat_map.hpp>

#include <partylog/log/limits.hpp>

#include "engine/transient/rate_limiter.hpp"
#include "engine/tuning.hpp"
#include "server/api/call.hpp"
#include "server/net/asio.hpp"

namespace partylog::server {

/// What one player may ask of this node, over all its I/O threads: so many calls at a time, and so
/// many answers. What it turns away never reaches the engine's thread.
class CallLimits {
 public:
  using Key = RateLimiter::Key;

  /// Each turn that these two give needs an `end_turn`.
  bool try_turn(Key player);
  /// False if none came within `limits::wait_for_turn`.
  Task<bool> wait_for_turn(asio::io_context& loop, Key player);
  /// `counted` is null unless the call's answer counts.
  void end_turn(Key player, const CallResult* counted);

  /// Zero unless the player has drawn too many answers, or too large ones.
  Duration wait_for_answer(Key player);

 private:
  struct Waiter {
    asio::io_context& loop;
    Latch latch;
    bool has_turn = false;
  };
  struct Turns {
    std::size_t taken = 0;
    /// Empty unless all are taken.
    std::list<std::shared_ptr<Waiter>> waiting;
  };
  struct alignas(64) Shard {
    std::mutex mutex;
    boost::unordered_flat_map<std::uint64_t, Turns> turns;
    RateLimiter answers{limits::answers_burst};
  };

  Shard& shard_of(Key player) { return shards_[player.hash % shards_.size()]; }

  std::array<Shard, 64> shards_;
};

}  // namespace partylog::server
