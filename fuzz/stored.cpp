#include <partylog/replay/redecide.hpp>
#include <partylog/replay/report.hpp>
#include <partylog/replay/statistics.hpp>
#include <partylog/replay/verify.hpp>

#include "fuzz/targets.hpp"
#include "log/codec/compression.hpp"
#include "log/store/store.hpp"
#include "projections/snapshot/snapshot.hpp"
#include "replay/past/cut_short.hpp"

namespace partylog::fuzz {
namespace {

/// A log of the commits in one block, as far as they can be read.
std::shared_ptr<Log> log_holding(std::string_view bytes) {
  auto log = memory_log();
  const Generation generation = log->claim({});
  Head head;
  try {
    Unpacker block{bytes};
    FrameBuilder builder;
    for (Commit commit; block.size() > 0;) {
      block.next(commit);
      builder.add(commit);
      const Frame frame = builder.finish(head, generation);
      log->append(std::exchange(head, frame.head()), frame);
    }
  } catch (const Undecodable&) {
    return log;
  }
  return log;
}

}  // namespace

void frame(std::string_view bytes) {
  try {
    FrameReader reader{Frame::parse(bytes)};
    Frame frame = reader.frame();
    promise(Frame::parse(frame.bytes()).bytes() == frame.bytes(),
            "a frame is stored as it was read");
    frame.hashes_after({.position = frame.first() - 1});
    Commit commit;
    reader.read(frame.head().position, commit);
    reader.read(frame.first(), commit);
    if (frame.first() < frame.head().position) frame.drop_through(frame.first());
  } catch (const Undecodable&) {
    return;
  } catch (const StoreError&) {
    return;  // A newer format.
  }
}

void commits(std::string_view bytes) {
  static const TimeZone zone = TimeZone::named("UTC");
  const auto log = log_holding(bytes);
  const Verification verification = verify(*log);
  const auto [past, damage] = sound_part([&] { return replay(*log); });
  promise(verification.state.digest() == past.state.digest() && (!damage || verification.damage),
          "verify and replay agree");
  try {
    statistics(*log);
    report(*log, {.player = "ann"}, zone);
    redecide(*log);
    redecide(*log, {.changes = {{"offline_grace", "7s"}, {"invite_ttl", "7s"}}});
  } catch (const InputError&) {
    return;  // Rules or JSON in the log that no engine would have written.
  } catch (const DamageError&) {
    promise(verification.damage.has_value(), "only a damaged log is cut short");
  }
}

void snapshot(std::string_view bytes) {
  std::optional<Projection> read;
  try {
    read = decode_snapshot(compress(bytes));
  } catch (const Undecodable&) {
    return;
  }
  const std::string stored = encode_snapshot(*read);
  promise(digest_of(*decode_snapshot(stored).state) == digest_of(*read->state),
          "a snapshot reads back the same");
  SnapshotPages pages{[&](ByteRange range) { return range.of(stored); }};
  read->state->parties.for_each([&](const Party& party) {
    promise(!pages.records_with(party.id).empty(), "a party is found in a snapshot");
  });
}

}  // namespace partylog::fuzz
