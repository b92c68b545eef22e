#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "log/codec/undecodable.hpp"
#include "log/store/head.hpp"
#include "projections/state/state.hpp"

namespace partylog {

/// A state, and the log content that it was folded from.
struct Projection {
  std::shared_ptr<State> state = std::make_shared<State>();
  Head head{};
};

std::string encode_snapshot(const Projection& projection);

/// Throws `Undecodable`, also if the state in it breaks an invariant.
Projection decode_snapshot(std::string_view bytes);

Hash digest_of(const State& state);

}  // namespace partylog
