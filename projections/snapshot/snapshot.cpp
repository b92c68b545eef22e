#include "projections/snapshot/snapshot.hpp"

#include <fmt/format.h>

#include <partylog/log/log.hpp>

#include "log/codec/codec.hpp"
#include "log/codec/compression.hpp"
#include "projections/schema.capnp.h"
#include "projections/snapshot/capture.hpp"
#include "projections/snapshot/records.hpp"
#include "projections/state/invariants.hpp"

namespace partylog {

PARTYLOG_DESCRIBE_ALL(SnapshotHeader, layout, head, time, parent, generation, retries_end, format,
                      hash_key)

namespace {

/// Increase this when records change so that an older release would misread them.
constexpr int snapshot_layout = 2;

using HeaderCodec = Codec<SnapshotHeader, schema::SnapshotHeader>;
using RecordCodec = Codec<Record, schema::Record>;

/// Calls `take` with each record in `bytes`, and lets it move from that.
void read_records(std::string_view bytes, int layout, const auto& take) {
  for (Record record; !bytes.empty();) {
    if (layout == 1) {
      RecordCodec::decode(bytes, record);
      take(record);
      continue;
    }
    for (Unpacker block{bytes}; block.size() > 0; take(record)) block.next(record);
  }
}

}  // namespace

SnapshotHeader header_of(const State& state, const Head& head) {
  return {snapshot_layout,   head,         state.time,    state.parent, state.generation,
          state.retries_end, state.format, state.hash_key};
}

Projection blank_projection(const SnapshotHeader& header) {
  Projection projection{.head = header.head};
  State& state = *projection.state;
  state.log = header.head.log;
  state.position = header.head.position;
  state.time = header.time;
  state.parent = header.parent;
  state.generation = header.generation;
  state.retries_end = header.retries_end;
  state.format = header.format;
  state.hash_key = header.hash_key;
  return projection;
}

std::string encode_snapshot(const Projection& projection) {
  Capture capture{*projection.state};
  capture.complete();
  for_each_pruned_receipt(*projection.state, std::bind_front(&Capture::add, &capture));
  return encode_snapshot(capture, projection.head);
}

std::string encode_snapshot(Capture& capture, const Head& head) {
  SnapshotHeader header = capture.header();
  header.head = head;
  std::string bytes;
  HeaderCodec::encode(header, bytes);
  capture.write(bytes);
  return compress(bytes);
}

Base as_base(Projection projection, Projection* read_back) {
  const Hash digest = digest_of(*projection.state);
  const Head head = projection.head;
  const std::string snapshot = encode_snapshot(std::exchange(projection, {}));
  try {
    Base base = Base::parse(Base{head, snapshot}.bytes());
    const Projection read = decode_snapshot(base.snapshot);
    if (read.head != head || digest_of(*read.state) != digest) throw Undecodable("another state");
    if (read_back != nullptr) *read_back = read;
    return base;
  } catch (const Undecodable& error) {
    throw StoreError(
        fmt::format("the new base would not read back ({}), so it was discarded", error.what()));
  }
}

Projection decode_snapshot(std::string_view bytes) {
  const std::string messages = decompress(bytes);
  std::string_view rest = messages;
  SnapshotHeader header;
  HeaderCodec::decode(rest, header);
  if (header.layout < 1 || header.layout > snapshot_layout || header.format > format_version)
    throw Undecodable("a snapshot in another layout");

  Projection projection = blank_projection(header);
  State& state = *projection.state;
  try {
    // These go in last and in order, which keeps each list of invites oldest first.
    std::vector<PendingInvite> invites;
    read_records(rest, header.layout, [&](Record& record) {
      if (auto* invite = std::get_if<PendingInvite>(&record.content)) {
        invites.push_back(std::move(*invite));
      } else {
        restore(state, std::move(record));
      }
    });
    std::ranges::sort(invites, {}, &PendingInvite::id);
    for (PendingInvite& invite : invites) restore(state, {std::move(invite)});
    check_invariants(state);
  } catch (const DamageError& error) {
    throw Undecodable(error.what());
  }
  return projection;
}

Hash digest_of(const State& state) {
  Sha256 hasher;
  for_each_record(state, [&](const Record& record) {
    const auto* receipt = std::get_if<Receipt>(&record.content);
    if (receipt == nullptr || !receipt->is_pruned) RecordCodec::hash(record, hasher);
  });
  return hasher.finish();
}

}  // namespace partylog
