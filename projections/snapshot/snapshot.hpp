#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "log/codec/undecodable.hpp"
#include "log/store/frame.hpp"
#include "log/store/head.hpp"
#include "projections/snapshot/pages.hpp"

namespace partylog {

class Capture;
class Receipts;

/// A state, and the log content that it was folded from.
struct Projection {
  std::shared_ptr<State> state = std::make_shared<State>();
  Head head{};
  /// Null unless it is for a writer.
  std::shared_ptr<Receipts> receipts{};
};

SnapshotHeader header_of(const State& state, const Head& head);
/// It has no records yet.
Projection blank_projection(const SnapshotHeader& header);

std::string encode_snapshot(const Projection& projection);
/// `head` is the log's head at the position of `capture`, which is complete and is used up.
std::string encode_snapshot(Capture& capture, const Head& head);

/// A base replaces commits for good, so this reads it back first. Throws `StoreError` unless that
/// gives the same state. A caller that goes on from the base gets that state in `read_back`.
Base as_base(Projection projection, Projection* read_back = nullptr);

/// Throws `Undecodable`, also if the state in it breaks an invariant.
Projection decode_snapshot(std::string_view bytes);

Hash digest_of(const State& state);

}  // namespace partylog
