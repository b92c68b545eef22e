#pragma once

#include <partylog/replay/history.hpp>
#include <partylog/replay/why.hpp>

#include "log/json/json.hpp"
#include "replay/narration/narrator.hpp"

namespace partylog {

struct WhyAnswer {
  Explanations explanations;
  /// Whether the player has any commit in the window.
  bool has_history = false;
};

/// `why`, for the filter's `player` and window.
WhyAnswer explain(Log& log, const Filter& filter, const TimeZone& zone, Recipient recipient);

json::object explanation_json(const Explanation& explanation);

}  // namespace partylog
