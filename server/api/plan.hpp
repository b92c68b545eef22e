#pragma once

#include <functional>
#include <variant>

#include "engine/pipeline/pipeline.hpp"
#include "server/api/call.hpp"
#include "server/writer/ticket_history.hpp"

namespace partylog::server {

/// What a protocol reads to make its plan and its answer. It moves with the log.
struct ReadContext {
  const Pipeline& pipeline;
  const State& state;
  const TicketHistory& history;

  Time now() const { return pipeline.now(); }
  View view() const { return View{pipeline.state()}; }
};

/// A request, and how its result is worded just after it has been decided.
struct Order {
  Request request;
  std::function<Reply(const Result&)> accepted;
  Reply (*refused)(const Result&);
};

/// Making a plan changes nothing, so it can be made again after a wait.
using Plan = std::variant<Reply, Order>;

/// An id that a client gave as text; 0, which names nothing, if it is not a number.
std::int64_t id_from(std::string_view text);

/// A number if `text` is exactly how a 64-bit integer is written, else a string.
json::value number_or_text(std::string_view text);

}  // namespace partylog::server
