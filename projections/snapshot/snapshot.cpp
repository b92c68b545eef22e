#include "projections/snapshot/snapshot.hpp"

#include <fmt/format.h>

#include <partylog/log/log.hpp>

#include "log/codec/codec.hpp"
#include "projections/schema.capnp.h"
#include "projections/snapshot/capture.hpp"
#include "projections/snapshot/records.hpp"
#include "projections/state/invariants.hpp"

namespace partylog {

SnapshotHeader header_of(const State& state, const Head& head) {
  return {SnapshotHeader::current_layout,
          head,
          state.time,
          state.parent,
          state.generation,
          state.retries_end,
          state.format,
          state.hash_key};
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
  return write_pages(std::move(header), capture.take_blocks());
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
  SnapshotPages pages{[&](ByteRange range) { return range.of(bytes); }};
  Projection projection = blank_projection(pages.header());
  State& state = *projection.state;
  try {
    // These go in last and in order, which keeps each list of invites oldest first.
    std::vector<PendingInvite> invites;
    pages.for_each_record([&](Record& record) {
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
    if (receipt == nullptr || !receipt->is_pruned)
      Codec<Record, schema::Record>::hash(record, hasher);
  });
  return hasher.finish();
}

}  // namespace partylog
