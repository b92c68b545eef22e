#pragma once

#include <cstdint>

namespace partylog {

/// How a request's id relates to its actor's earlier ones.
enum class RequestIdUse : std::uint8_t {
  first,
  /// The same request has succeeded with this id.
  retry,
  /// Another request has.
  reuse,
  /// The id is new, and the actor has as many as are allowed.
  over_limit,
};

}  // namespace partylog
