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

/// The store cannot serve just now. What it was asked may or may not have been done.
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

  /// Good until the next call; empty at the end. Throws `Undecodable` at bytes that are bad or
  /// missing. After a `StoreError`, which says nothing about the bytes, it can be called again.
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

/// A store of frames. It gives back bytes as it finds them; `CommitReader` checks them.
/// Reading is safe from any thread, beside one thread that writes. A read that fails for another
/// cause than bad data throws `StoreError`.
class Log {
 public:
  virtual ~Log() = default;

  /// Makes the caller the only writer. Check the log first: a store may tidy away the evidence of
  /// damage here. Throws `StoreError`.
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

  /// What has gone wrong in the background without harm to the log, if anything; once.
  virtual std::optional<std::string> take_warning() { return std::nullopt; }
};

/// A place where a log is built out of sight. What is there is removed unless it is published, at
/// the latest by the next staging for the same destination. Its calls throw `StoreError`.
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
