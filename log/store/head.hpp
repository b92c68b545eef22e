#pragma once

#include <string_view>

#include <partylog/log/ids.hpp>

#include "log/codec/hash.hpp"

namespace partylog {

/// Identifies a log's whole content up to a position. The default is the head of an empty log.
struct Head {
  LogId log{};
  Position position{};
  Hash hash{};

  friend bool operator==(const Head&, const Head&) = default;
};

}  // namespace partylog
