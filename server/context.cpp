#include "server/context.hpp"

#include <fmt/format.h>

#include "server/api/plan.hpp"

namespace partylog::server {

Task<Reply> ServerContext::call(Call call) const {
  const PlayerId player = call.player;
  Semaphore* const own =
      player.empty() ? nullptr : &turns.try_emplace(player, limits::calls_per_player).first->second;
  if (own != nullptr && !own->try_acquire()) {
    const bool has_turn = co_await own->wait(loop, limits::wait_for_turn);
    if (!has_turn) co_return call.service->throttled(limits::wait_for_turn);
  }
  Reply reply;
  try {
    if (traffic.is_stopping) {
      reply = unavailable("the server is stopping");
    } else {
      reply = co_await writer.call(std::move(call));
    }
  } catch (const std::exception& error) {
    config.report(fmt::format("A request failed: {}", error.what()));
    reply = problem(Status::internal_server_error, "internal",
                    "The server has failed at this request.");
  }
  if (own != nullptr) {
    own->release();
    if (own->is_idle()) turns.erase(player);
  }
  co_return reply;
}

}  // namespace partylog::server
