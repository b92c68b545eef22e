#pragma once

#include <optional>
#include <vector>

#include "projections/index/layout.hpp"

namespace partylog {

/// The commits after `after`, up to and including `last`.
struct CommitRange {
  Position after{};
  Position last{};

  bool empty() const { return last <= after; }
};

/// The blocks of `era` that may have `term`, in order. Throws as `SortedStore` does.
std::vector<CommitRange> read_postings(SortedStore& store, const IndexShape& shape, Term term,
                                       std::int64_t era);

}  // namespace partylog
