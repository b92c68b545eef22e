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

  /// Moves past a commit, given its stored bytes.
  void advance(std::string_view commit) {
    position = position + 1;
    hash = sha256({as_text(hash), commit});
  }

  friend bool operator==(const Head&, const Head&) = default;
};

}  // namespace partylog
