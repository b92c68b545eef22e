#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <boost/container/static_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "log/codec/columns.hpp"
#include "projections/index/layout.hpp"

namespace partylog {

/// Remembers many of the directory's entries that are stored, so that few are written again, and
/// few ids are hashed again.
class KnownEntries {
 public:
  /// Returns the hash of each entry, and calls `on_new` with the index of each that was not known.
  std::vector<PlayerHash> add(std::span<const std::string_view> entries,
                              const std::function<void(std::size_t)>& on_new);
  /// For an entry whose hash is not needed. False if it was known.
  bool add(std::string_view entry);

 private:
  void make_room(std::size_t entries);

  boost::unordered_flat_map<std::uint64_t, PlayerHash> hashes_;
};

struct SegmentRows {
  /// In the order of their keys.
  std::vector<KeyValue> own;
  std::vector<KeyValue> directory;
  /// They add the names of `directory` to the list.
  std::vector<KeyValue> names;
};

/// Collects what the commits of one segment mention. Adding is quick, and the work is in `rows`.
class SegmentBuilder {
 public:
  SegmentBuilder(const IndexShape& shape, Position after)
      : shape_(shape), after_(after), last_(after) {}

  /// Commits come in order.
  void add(const Commit& commit);

  Position after() const { return after_; }
  bool is_complete() const { return last_ == shape_.segment_end(after_); }

  /// It leaves out the entries that are `known`, and adds the others to them.
  SegmentRows rows(std::string_view salt, KnownEntries& known) const;

 private:
  struct PlayerMention {
    /// Its place in `text_`.
    std::uint32_t offset;
    std::uint32_t size;
    /// Counted from `after_`, as in `parties_` and `others_`.
    std::uint32_t commit;
  };
  struct PartyMention {
    PartyId party;
    std::uint32_t commit;
  };
  struct Occurrence {
    std::uint32_t topic;
    std::int32_t times;
  };
  /// One that is not from the time of its commit.
  struct Displaced {
    Time at;
    Occurrence occurrence;
  };
  struct Subject {
    std::uint32_t topic;
    /// In `players_`.
    std::uint32_t mention;
  };
  /// The commits of one second.
  struct Second {
    Slice slice;
    /// In `occurrences_`.
    std::size_t end;
  };

  static constexpr std::size_t most_named = 4;

  /// Returns the player's place in `players_`.
  std::uint32_t note(const PlayerId& player, std::uint32_t commit);
  /// The hash of each of `players_`.
  std::vector<PlayerHash> hash_players(std::string_view salt, KnownEntries& known,
                                       std::vector<KeyValue>& directory) const;
  std::vector<KeyValue> posting_rows(const std::vector<PlayerHash>& hashes) const;
  SegmentCounts counts(const std::vector<PlayerHash>& hashes) const;

  IndexShape shape_;
  Position after_;
  Position last_;
  /// For each commit.
  std::vector<bool> has_events_;
  ColumnWriter text_;
  std::vector<PlayerMention> players_;
  /// The places of the last commit's first players, since it names most of them several times.
  boost::container::static_vector<std::pair<const std::string*, std::uint32_t>, most_named> named_;
  std::vector<PartyMention> parties_;
  std::vector<std::pair<Mention, std::uint32_t>> others_;
  std::vector<Occurrence> occurrences_;
  std::vector<Displaced> displaced_;
  std::vector<Subject> subjects_;
  std::vector<Second> seconds_;
};

}  // namespace partylog
