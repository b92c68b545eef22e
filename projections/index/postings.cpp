#include "projections/index/postings.hpp"

namespace partylog {

std::vector<CommitRange> read_postings(SortedStore& store, const IndexShape& shape, Term term,
                                       std::int64_t era) {
  const std::int64_t first = era * shape.era_segments;
  const KeyRange range = index_layout::range_of(shape, first, first + shape.era_segments - 1,
                                                index_layout::Part::postings, term.bucket);
  std::vector<CommitRange> blocks;
  for (const auto& [key, value] : store.scan(range, SIZE_MAX)) {
    const Position start = shape.before_segment(index_layout::segment_in(key));
    for (const auto [tag, block] : index_layout::postings_in(value)) {
      const Position after = start + block * shape.block_commits;
      if (tag == term.tag) blocks.push_back({after, after + shape.block_commits});
    }
  }
  return blocks;
}

}  // namespace partylog
