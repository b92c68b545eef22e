#pragma once

// How a snapshot is stored, so that a few records can be read without the rest.
// docs/log-format.md specifies it.

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "log/codec/compression.hpp"
#include "log/store/derived_data.hpp"
#include "projections/index/mention.hpp"
#include "projections/snapshot/records.hpp"

namespace partylog {

/// What a snapshot holds besides the records.
struct SnapshotHeader {
  /// Increase this when records change so that an older release would misread them.
  static constexpr int current_layout = 2;

  int layout = current_layout;
  Head head{};
  Time time{};
  std::optional<LogId> parent{};
  Generation generation{};
  Deadline retries_end{};
  int format = 1;
  Secret hash_key{};
  /// The stored size of each page after the first.
  std::vector<std::int64_t> record_pages{};
  std::vector<std::int64_t> posting_pages{};
};

/// The start of the first page, before compression.
std::string encode(const SnapshotHeader& header);

/// Each of the packed `blocks` becomes a page.
std::string write_pages(SnapshotHeader header, std::vector<std::string> blocks);

/// Reads one snapshot. Its calls throw `Undecodable`, and whatever its source throws.
class SnapshotPages {
 public:
  using Source = std::function<std::string(ByteRange)>;
  explicit SnapshotPages(Source source);

  const SnapshotHeader& header() const { return header_; }
  /// If not, as in layout 1, it can only be read whole.
  bool has_postings() const { return !header_.posting_pages.empty(); }

  /// `take` may move from each.
  void for_each_record(const std::function<void(Record&)>& take);
  /// Whether its records are those of `state`, pruned receipts aside, and its postings theirs.
  bool matches(const State& state);
  /// Those that name a player or a party, or have the id, code or source. `HostChange` finds the
  /// rules and the pending erasures. Nothing finds a receipt.
  std::vector<Record> records_with(const Mention& mention);

 private:
  /// The pages of records count from 0, and those of postings follow.
  std::string page(std::size_t index);
  const std::vector<Record>& records_in(std::size_t index);

  Source source_;
  Decompressor decompressor_;
  SnapshotHeader header_;
  /// What follows the header in the first page.
  std::string first_records_;
  /// Where each page begins, and where the last ends.
  std::vector<std::size_t> offsets_;
  std::map<std::size_t, std::vector<Record>> recent_;
};

}  // namespace partylog
