#pragma once

#include <partylog/engine/push.hpp>
#include <partylog/engine/result.hpp>

#include "log/json/json.hpp"

namespace partylog {

json::object push_json(const Push& push, Detail detail);
json::array pushes_json(std::span<const Push> pushes);

/// Without `fired` and `pushes`, which a result does not hold.
json::object result_json(const Result& result);

}  // namespace partylog
