#pragma once

#include <cstdint>
#include <functional>

#include <partylog/log/ids.hpp>

namespace partylog {

/// Told, every so often in long work, how far it has come.
using Progress = std::function<void(Position reached, Position end)>;

/// What a prune has done.
struct Pruning {
  /// The first position that is left.
  Position first{};
  std::int64_t dropped{};
};

}  // namespace partylog
