#include "server/routing/call_limits.hpp"

#include "engine/transient/client_limits.hpp"
#include "log/text/system_time.hpp"
#include "server/limits.hpp"

namespace partylog::server {

bool CallLimits::try_turn(Key player) {
  Shard& shard = shard_of(player);
  const std::scoped_lock lock{shard.mutex};
  std::size_t& taken = shard.turns[player.hash].taken;
  if (taken == limits::calls_per_player) return false;
  ++taken;
  return true;
}

Task<bool> CallLimits::wait_for_turn(asio::io_context& loop, Key player) {
  Shard& shard = shard_of(player);
  const auto waiter =
      std::make_shared<Waiter>(loop, Latch{loop, Steady::now() + limits::wait_for_turn});
  std::list<std::shared_ptr<Waiter>>::iterator place;
  {
    const std::scoped_lock lock{shard.mutex};
    Turns& turns = shard.turns[player.hash];
    if (turns.taken < limits::calls_per_player) {
      ++turns.taken;
      co_return true;
    }
    place = turns.waiting.insert(turns.waiting.end(), waiter);
  }
  co_await waiter->latch.wait();
  const std::scoped_lock lock{shard.mutex};
  if (!waiter->has_turn) shard.turns.at(player.hash).waiting.erase(place);
  co_return waiter->has_turn;
}

void CallLimits::end_turn(Key player, const CallResult* counted) {
  Shard& shard = shard_of(player);
  const std::scoped_lock lock{shard.mutex};
  if (counted != nullptr && counted->client_rate > 0) {
    shard.answers.spend(
        player,
        cost_of_answer(counted->is_query ? 1 : 0, counted->reply.body.size(), counted->client_rate),
        steady_time());
  }
  const auto found = shard.turns.find(player.hash);
  auto& [taken, waiting] = found->second;
  if (waiting.empty()) {
    if (--taken == 0) shard.turns.erase(found);
    return;
  }
  std::shared_ptr<Waiter> next = std::move(waiting.front());
  waiting.pop_front();
  next->has_turn = true;
  asio::io_context& loop = next->loop;
  asio::post(loop, [next = std::move(next)] { next->latch.open(); });
}

Duration CallLimits::wait_for_answer(Key player) {
  Shard& shard = shard_of(player);
  const std::scoped_lock lock{shard.mutex};
  return shard.answers.wait(player, steady_time());
}

}  // namespace partylog::server
