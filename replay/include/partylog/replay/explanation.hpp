#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <partylog/log/ids.hpp>
#include <partylog/log/time.hpp>

namespace partylog {

/// Later releases add kinds.
enum class Setback : std::uint8_t {
  /// Out of a party.
  removal,
  /// Out of the queue, without a match.
  dequeue,
  refusal,
  /// A request to join was rejected, ran out, or ended with its party or their grace.
  request,
  /// They lost the lead, and kept their seat.
  lead,
  /// An invite to or from them ended unaccepted, or one to them was never sent.
  invite,
  /// Their time to accept a match ran out, or a match was called off, or outlasted its `match_ttl`.
  match,
  /// A ready check of their party was declined, was cancelled or ran out.
  ready_check,
  /// At the end of the window they were still waiting. The cause is `queue`, `match`, `invite`,
  /// `request`, `ready_check` or `suspension`.
  waiting,
  /// They got a match after a wait of 30s or more. The cause is `queue`.
  long_wait,
  /// The host suspended them, at the cost of all that they held. The cause is `suspended`.
  suspension,
};

struct Explanation {
  Setback kind{};
  /// The name of the event's cause, `kicked`, `banned`, or the name of the refusal's reason.
  std::string cause{};
  /// Of the first commit. For refusals that were only counted it is when they began, and for
  /// `waiting` it is the end of the window, or of the log if that is earlier.
  Time at{};
  /// More than one if the same thing was refused for the same cause several times in a row.
  std::vector<Position> positions{};
  /// English that is safe on a terminal. The wording may change between releases.
  std::string text{};
};

}  // namespace partylog
