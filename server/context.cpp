#include "server/context.hpp"

#include <fmt/format.h>

namespace partylog::server {

Task<Reply> ServerContext::call(Call call) const {
  if (traffic.is_stopping) co_return unavailable("the server is stopping");
  try {
    co_return co_await writer.call(std::move(call));
  } catch (const std::exception& error) {
    config.report(fmt::format("A request failed: {}", error.what()));
  }
  co_return problem(Status::internal_server_error, "internal",
                    "The server has failed at this request.");
}

}  // namespace partylog::server
