#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <partylog/log/log.hpp>

#include "log/codec/undecodable.hpp"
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

/// The commits that were to be read next have been pruned.
class Pruned : public StoreError {
 public:
  Pruned() : StoreError("the log was pruned past what was being read; start again") {}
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

/// Named blobs computed from the commits. Any of them may be missing, stale or damaged, so
/// whoever reads a blob checks it. Each call throws `StoreError` if the store fails.
class DerivedData {
 public:
  virtual ~DerivedData() = default;

  /// Sorted.
  virtual std::vector<std::string> names() const = 0;
  /// Empty if there is none.
  virtual std::string get(const std::string& name) const = 0;
  virtual void put(const std::string& name, std::string_view bytes) = 0;
  virtual void remove(const std::string& name) = 0;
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

  /// Replaces the commits up to `base.head` by `base`, atomically. For the writer only.
  virtual void prune(const Base& base) = 0;

  /// From the first frame that ends at or after `from`.
  virtual std::unique_ptr<FrameCursor> read(Position from) const = 0;

  /// Empty unless the log was pruned. Throws `Undecodable`.
  virtual std::optional<Base> base() const = 0;

  /// A head that the log is known to have reached, from a record kept apart from the frames.
  /// Throws `Undecodable` if that record is lost.
  virtual Head known_head() const = 0;

  /// Lets later reads see what another process has appended.
  virtual void catch_up() = 0;

  virtual DerivedData& derived() = 0;

  /// The clock that all writers of the log share. Throws `StoreError`.
  virtual Time now() const { return system_time(); }

  /// Throws `StoreError` if the log has been removed or replaced since it was opened. Every write
  /// checks this too.
  virtual void require_in_place() const {}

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
