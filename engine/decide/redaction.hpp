#pragma once

#include "engine/decide/decide.hpp"
#include "projections/erasure/personal_text.hpp"

namespace partylog {

/// The events that take all that is `personal` out of one live record; none if it has nothing, or
/// is gone. They remove just what an `Eraser` disguises, so both logs lead to the same state.
Decision decide_redaction(const State& state, const Holder& holder, const PersonalText& personal,
                          Time now, Oracle& oracle);

}  // namespace partylog
