#pragma once

// How the index lies in its sorted store. docs/architecture.md explains the design.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "log/store/store.hpp"
#include "projections/index/mention.hpp"
#include "projections/index/sketch.hpp"

namespace partylog {

/// A posting points to a *block* of commits. The index grows by a *segment* of blocks at a time,
/// and is sorted by term within each *era* of segments. Each of these counts from 0.
struct IndexShape {
  std::int64_t block_commits = 64;
  /// At most 256.
  std::int64_t segment_blocks = 256;
  std::int64_t era_segments = 256;

  std::int64_t segment_commits() const { return block_commits * segment_blocks; }
  std::int64_t segment_of(Position position) const {
    return (number(position) - 1) / segment_commits();
  }
  std::int64_t era_of(Position position) const { return segment_of(position) / era_segments; }
  Position before_segment(std::int64_t segment) const {
    return Position{segment * segment_commits()};
  }
  Position before_era(std::int64_t era) const { return before_segment(era * era_segments); }
  /// The end of the segment that holds the commit after `after`.
  Position segment_end(Position after) const { return before_segment(segment_of(after + 1) + 1); }

  friend bool operator==(const IndexShape&, const IndexShape&) = default;
};

/// The index covers the commits after `after`, up to and including `head`.
struct IndexRoot {
  /// Increase this when keys, terms or values change.
  static constexpr int current_layout = 6;

  int layout = current_layout;
  IndexShape shape{};
  Position after{};
  Head head{};
  /// Random, for the keys of the directory.
  std::string salt{};
};

/// What a segment has in one round interval of time: commits, and refusals that it counts.
struct Slice {
  Time first_at{};
  Time last_at{};
  std::int64_t commits{};
  /// Those for which `has_refusals` holds.
  std::int64_t refusing_commits{};
};
struct TopicCounts {
  bool is_refusal{};
  std::string name{};
  std::string cause{};
  std::vector<std::int64_t> by_slice{};
  Sketch players{};
};
struct SegmentCounts {
  std::vector<Slice> slices{};
  std::vector<TopicCounts> topics{};
};

/// A row of postings holds, for one bucket and segment, these in order.
struct Posting {
  /// How many its `number` has at most.
  static constexpr unsigned bits = 34;

  std::uint32_t tag;
  /// Whether the commit with the mention has events. A block can have a posting of each kind.
  bool has_events;
  /// Within the segment.
  std::uint8_t block;

  std::uint64_t number() const {
    return std::uint64_t{tag} << 9U | std::uint64_t{block} << 1U | (has_events ? 1U : 0U);
  }
};

namespace index_layout {

/// Each segment has one row of `time` and of `counts`, and one of `postings` for each bucket.
enum class Part : char { time = 't', counts = 'c', postings = 'p' };

std::string key_of(const IndexShape& shape, std::int64_t segment, Part part,
                   std::uint32_t bucket = 0);
/// The rows of the segments from `first` to `last`, which must be of one era.
KeyRange range_of(const IndexShape& shape, std::int64_t first, std::int64_t last, Part part,
                  std::uint32_t bucket = 0);
std::int64_t segment_in(std::string_view key);
/// All rows of the eras from `first` to `last`.
KeyRange eras(std::int64_t first, std::int64_t last);

// The directory has a row for each player, and two for each name that they have used. Its keys are
// salted hashes, since stores copy keys to places that outlive the row, such as a B-tree's pages.

struct DirectoryValue {
  /// With an empty name, it is the player's own row.
  NameOf entry;
  /// Some commit with that mention.
  Position seen;
};

/// Asks for the rows whose id, or name, has the same `search_form` as some text.
struct Lookup {
  std::string_view prefix;
  std::string form;
};
Lookup by_player(std::string_view text);
Lookup by_name(std::string_view text);
/// Takes a form from the list of names.
Lookup by_listed_name(std::string form);

KeyRange range_of(std::string_view salt, const Lookup& lookup);
std::string key_by_player(std::string_view salt, const NameOf& use);
std::string key_by_name(std::string_view salt, const NameOf& use);
KeyRange directory();
KeyRange directory_by_name();
Mention mention_of(const NameOf& entry);

// The list of names is cut into buckets by a salted hash of their first character. A bucket has
// rows of merged names, and one for each segment that has added some since.

inline constexpr std::uint8_t name_buckets = 64;

/// Takes a `search_form`.
std::uint8_t name_bucket_of(std::string_view salt, std::string_view form);
std::string key_of_new_names(std::uint8_t bucket, std::int64_t segment);
/// These come after those of the new names.
std::string key_of_merged_names(std::uint8_t bucket, std::size_t row);
KeyRange name_list(std::uint8_t bucket);
KeyRange name_list();

// Values. Reading one throws `Undecodable`.

std::string value_of(std::int64_t number);
std::int64_t number_in(std::string_view value);
std::string value_of(const DirectoryValue& value);
DirectoryValue directory_value_in(std::string_view value);
/// Takes their numbers in order, and ignores any higher bits.
std::string value_of_postings(std::span<const std::uint64_t> numbers);
/// The `block` of each of those that has `tag`.
std::vector<std::uint8_t> blocks_with(std::uint32_t tag, Commits among, std::string_view value);
std::string value_of(const SegmentCounts& counts);
SegmentCounts counts_in(std::string_view value);

KeyValue row_of(const IndexRoot& root);
/// Empty if there is none, or it is in another layout.
std::optional<IndexRoot> read_root(SortedStore& store);
/// Empty if there is none.
std::string get(SortedStore& store, const std::string& key);
/// Reads `range` a page at a time.
void for_each_page(SortedStore& store, KeyRange range,
                   const std::function<void(std::vector<KeyValue>&)>& visit);

}  // namespace index_layout
}  // namespace partylog
