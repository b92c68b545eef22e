#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <partylog/log/commit.hpp>
#include <partylog/log/errors.hpp>
#include <partylog/log/log.hpp>

#include "log/codec/compression.hpp"
#include "log/codec/packing.hpp"
#include "log/codec/undecodable.hpp"
#include "log/store/head.hpp"

namespace partylog {

/// The error for a log in a format that this release cannot read.
StoreError newer_format(int format);

/// Consecutive commits that are stored atomically, as one value. docs/log-format.md says how they
/// are hashed.
class Frame {
 public:
  /// Throws `Undecodable`, or a `StoreError` that names the format if it is a newer one. It checks
  /// no hash.
  static Frame parse(std::string_view bytes);
  std::string bytes() const;

  /// Ends a rewritten part of the log. The chain goes on from `original`, the hash that the last
  /// commit had before, so that later frames stay as they are.
  void seal(const Hash& original);

  /// Forgets the commits up to and including `position`. The others keep their hashes. Throws
  /// `Undecodable`.
  void drop_through(Position position);

  Position first() const { return head_.position - count_ + 1; }
  /// The head after the frame's last commit.
  const Head& head() const { return head_; }
  /// The head before its first commit. Formats 1 and 2 do not record it.
  std::optional<Head> start() const;
  Generation generation() const { return generation_; }
  /// Whether an erasure has rewritten the log up to its end.
  bool is_sealed() const;

  /// The hash at each position after `start`, which must be from `first() - 1` on. Empty unless
  /// the frame is sound and goes on from there.
  std::vector<Hash> hashes_after(const Head& start) const;

 private:
  friend class FrameBuilder;
  friend class FrameReader;

  struct Block {
    Hash previous{};
    std::string compressed{};
    std::string plain{};
    bool is_tail = false;

    /// The hash at each position but the last, given the block's `own`.
    Hash inner_hash(const Hash& own) const { return is_tail ? previous : own; }
  };
  /// Formats 1 and 2 have a message and a hash for each commit.
  struct Messages {
    int format{};
    std::string bytes{};
    std::vector<std::size_t> ends{};

    std::string_view at(std::size_t index) const;
  };

  Frame() = default;
  Hash hash_of(const Block& block) const;
  /// Whether hashing the frame should give `reached`.
  bool ends_at(const Hash& reached) const;
  std::size_t index_of(Position position) const {
    return static_cast<std::size_t>(number(position) - number(first()));
  }

  Head head_;
  Generation generation_{};
  std::int64_t count_ = 0;
  /// Ties the hash that the commits lead to to that of `head_`.
  std::optional<Hash> seal_;
  std::variant<Block, Messages> commits_ = Block{};
};

/// Collects the commits of one frame after another, in the same memory.
class FrameBuilder {
 public:
  /// Returns the bytes that `commit` takes before compression.
  std::size_t add(const Commit& commit);

  std::size_t size() const { return count_; }
  bool full() const;

  /// The frame of what was added since the last call, which must not be nothing. The first commit
  /// of a log gives it its log id.
  Frame finish(const Head& previous, Generation generation);

 private:
  Packer packer_;
  ColumnWriter restarts_;
  std::size_t count_ = 0;
  LogId started_{};
  std::string block_;
  std::optional<Compressor> compressor_;
};

/// Decodes a frame's commits, which is quickest in order. It checks no hash.
class FrameReader {
 public:
  explicit FrameReader(Frame frame) : frame_(std::move(frame)) {}

  const Frame& frame() const { return frame_; }
  void go_on_with(Frame frame) {
    frame_ = std::move(frame);
    unpacking_.reset();
  }

  /// Overwrites `commit` with that at `position`, which must be in the frame, and returns the bytes
  /// that it takes before compression. Throws `Undecodable`.
  std::size_t read(Position position, Commit& commit);

 private:
  struct Unpacking {
    Unpacking(std::string bytes, std::size_t count);

    std::string block;
    /// The place of each run but the first.
    std::vector<ColumnReader> restarts;
    std::optional<Unpacker> start;
    std::optional<Unpacker> commits;
    std::size_t next = 0;
  };

  std::size_t unpack(std::size_t index, Commit& commit);

  Frame frame_;
  std::unique_ptr<Unpacking> unpacking_;
  Decompressor decompressor_;
};

/// What stands in for the commits that were pruned: the state after `head`.
struct Base {
  Head head;
  std::string snapshot;
  /// The log format in which it was written.
  int format = format_version;

  /// Throws as `Frame::parse` does.
  static Base parse(std::string_view bytes);
  std::string bytes() const;
};

}  // namespace partylog
