#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/log/log.hpp>

#include "log/codec/undecodable.hpp"
#include "log/store/derived_data.hpp"
#include "log/store/frame.hpp"
#include "log/store/head.hpp"
#include "log/text/system_time.hpp"

namespace partylog {

enum class Access : std::uint8_t {
  /// An existing log, which cannot be claimed.
  read,
  /// An existing log.
  write,
  /// A new, empty log.
  create,
  write_or_create,
};

/// The store is temporarily unavailable. The operation may or may not have taken effect.
class Outage : public StoreError {
 public:
  using StoreError::StoreError;
};

/// The writer has changed what was being read. Reading again from the start will work.
class Overtaken : public StoreError {
 public:
  using StoreError::StoreError;
};

/// The commits that were to be read next have been pruned.
class Pruned : public Overtaken {
 public:
  Pruned() : Overtaken("the log was pruned past what was being read; start again") {}
};

/// An erasure has rewritten the commits that were read. They all keep their positions.
class Rewritten : public Overtaken {
 public:
  Rewritten() : Overtaken("an erasure has rewritten what was being read; start again") {}
};

enum class Appended : std::uint8_t {
  /// Durable.
  committed,
  /// Not written: another writer has claimed the log, or the head is not the expected one.
  fenced,
  /// The write failed, and may or may not be found after a reopen.
  unknown,
};

struct AppendResult {
  Appended outcome;
  /// Why, unless it was committed.
  std::string cause{};
};

/// The stored frames of a log, in order.
class FrameCursor {
 public:
  virtual ~FrameCursor() = default;

  /// The next frame, valid until the next call; empty at the end. Throws `Undecodable` if bytes are
  /// bad or missing. A `StoreError` says nothing about the bytes, and the call can be retried.
  virtual std::optional<std::string_view> next() = 0;
};

/// New frames for the beginning of a log. Readers see none of them until they see all. Its calls
/// throw `StoreError`.
class Rewrite {
 public:
  virtual ~Rewrite() = default;

  /// Frames come in order. Up to the last of them, one must end wherever a stored frame does.
  virtual void add(const Frame& frame) = 0;
  /// After a failure, the log may have the old frames or the new.
  virtual void publish() = 0;
};

/// A store of frames. It returns bytes unchecked; `CommitReader` checks them. Any number of threads
/// may read while one writes. A read that fails for a reason other than bad data throws
/// `StoreError`.
class Log {
 public:
  virtual ~Log() = default;

  /// Makes the caller the only writer. Check the log first, since a store's recovery may remove the
  /// evidence of damage here. Throws `StoreError`.
  virtual Generation claim(Generation at_least) = 0;

  /// Stores `frame` if the log ends at `expected` and the frame's generation is the last claimed.
  virtual AppendResult append(const Head& expected, const Frame& frame) = 0;

  // These three are for the writer only, one at a time. They do not hold up `append` for long.
  /// Replaces the commits up to `base.head` by `base`, atomically.
  virtual void prune(const Base& base) = 0;
  /// `base` replaces that of a pruned log, at the same position. The log must outlive the rewrite.
  virtual std::unique_ptr<Rewrite> rewrite(const std::optional<Base>& base) = 0;
  /// Takes what a rewrite up to `last` has replaced off the disk, and throws `StoreError` if any of
  /// it is left. It may return early on `stop`.
  virtual void purge(Position /*last*/, const std::stop_token& /*stop*/) {}

  /// From the first frame that ends at or after `from`.
  virtual std::unique_ptr<FrameCursor> read(Position from) const = 0;

  /// Empty unless the log was pruned. Throws `Undecodable`.
  virtual std::optional<Base> base() const = 0;
  /// Its head, or a blank one. A reader may go by an earlier answer, since a base can be large, and
  /// `CommitReader` notices a prune.
  virtual Head base_head() const { return base().value_or(Base{}).head; }

  /// A head that the log is known to have reached, from a record kept apart from the frames.
  /// Throws `Undecodable` if that record is lost.
  virtual Head known_head() const = 0;

  /// How far no crash or failover can take the log back. Reads may reach further. It may wait for
  /// a replica. Throws as `known_head` does.
  virtual Position durable_end() { return known_head().position; }

  /// Lets later reads see what another process has appended.
  virtual void catch_up() = 0;

  virtual DerivedData& derived() = 0;

  /// The clock that all writers of the log share. Throws `StoreError`.
  virtual Time now() const { return system_time(); }

  /// Throws `StoreError` if the log has been removed or replaced since it was opened. Every write
  /// checks this too.
  virtual void require_in_place() const {}

  /// The bytes that are free on the log's disk, if the store can tell.
  virtual std::optional<std::uintmax_t> free_bytes() const { return std::nullopt; }

  /// Returns a background failure that has not harmed the log, if there is one, and clears it.
  virtual std::optional<std::string> take_warning() { return std::nullopt; }
};

/// A hidden place in which a log is built. Unless the log is published it is removed, at the latest
/// by the next staging for the same destination. Its calls throw `StoreError`.
class Staging {
 public:
  virtual ~Staging() = default;

  virtual std::shared_ptr<Log> open(Access access) = 0;
  /// Moves the log, which must be closed, to the destination.
  virtual void publish() = 0;
};

/// The answer to an append that lost its race.
inline AppendResult fenced() { return {Appended::fenced, "another writer has taken over the log"}; }

}  // namespace partylog
