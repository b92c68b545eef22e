#include "projections/snapshot/snapshot.hpp"

#include "log/codec/codec.hpp"
#include "projections/schema.capnp.h"
#include "projections/snapshot/compression.hpp"
#include "projections/snapshot/records.hpp"
#include "projections/state/invariants.hpp"

namespace partylog {
namespace {

/// Increase this when records change so that an older release would misread them.
constexpr int snapshot_layout = 1;

struct SnapshotHeader {
  int layout{};
  Head head{};
  Time time{};
  std::optional<LogId> parent{};
  Generation generation{};
};
BOOST_DESCRIBE_STRUCT(SnapshotHeader, (), (layout, head, time, parent, generation))

using HeaderCodec = Codec<SnapshotHeader, schema::SnapshotHeader>;
using RecordCodec = Codec<Record, schema::Record>;

}  // namespace

std::string encode_snapshot(const Projection& projection) {
  std::string bytes;
  const State& state = *projection.state;
  HeaderCodec::encode(
      {snapshot_layout, projection.head, state.time, state.parent, state.generation}, bytes);
  for_each_record(state, [&](const Record& record) { RecordCodec::encode(record, bytes); });
  return compress(bytes);
}

Projection decode_snapshot(std::string_view bytes) {
  const std::string messages = decompress(bytes);
  std::string_view rest = messages;
  SnapshotHeader header;
  HeaderCodec::decode(rest, header);
  if (header.layout != snapshot_layout) throw Undecodable("a snapshot in another layout");

  Projection projection{.head = header.head};
  State& state = *projection.state;
  state.log = header.head.log;
  state.position = header.head.position;
  state.time = header.time;
  state.parent = header.parent;
  state.generation = header.generation;
  try {
    while (!rest.empty()) {
      Record record;
      RecordCodec::decode(rest, record);
      restore(state, std::move(record));
    }
    check_invariants(state);
  } catch (const DamageError& error) {
    throw Undecodable(error.what());
  }
  return projection;
}

Hash digest_of(const State& state) {
  Sha256 hasher;
  for_each_record(state, [&](const Record& record) { RecordCodec::hash(record, hasher); });
  return hasher.finish();
}

}  // namespace partylog
