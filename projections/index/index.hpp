#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "projections/index/layout.hpp"
#include "projections/index/name_list.hpp"

namespace partylog {

/// The commits after `after`, up to and including `last`.
struct CommitRange {
  Position after{};
  Position last{};

  bool empty() const { return last <= after; }
};

/// The blocks that may have `term`, in order, of the segments that `within` touches. Those must be
/// of one era. Throws as `SortedStore` does.
std::vector<CommitRange> read_postings(SortedStore& store, const IndexShape& shape, Term term,
                                       CommitRange within, Commits among = Commits::all);

/// A log's index, opened for reading by one thread. If it is missing or fails, it covers nothing,
/// which makes a search slower and changes no answer. Its calls throw only `Outage`.
class Index {
 public:
  /// It covers nothing.
  Index() = default;
  /// `log` must outlive it.
  explicit Index(Log& log);

  /// It may become empty during any other call.
  CommitRange covered() const {
    return store_ ? CommitRange{root_.after, root_.head.position} : CommitRange{};
  }
  const IndexShape& shape() const { return root_.shape; }

  /// The first part of `within` that may have `mention`; empty if none may. Whatever is not covered
  /// may.
  CommitRange first_with(const Mention& mention, CommitRange within, Commits among = Commits::all);
  /// The last such part.
  CommitRange last_with(const Mention& mention, CommitRange within, Commits among = Commits::all);

  /// A position up to which every commit is from before `time`. If that is covered, it is at most a
  /// segment short of the last such.
  Position before(Time time);
  /// A position after which every commit is from after `time`, if one is covered.
  std::optional<Position> past(Time time);

  /// The covered entries of the directory that match. Pruning may have left some that are outdated.
  std::vector<NameOf> entries(const index_layout::Lookup& lookup);
  /// As `name_list::search`, for the names of those entries.
  void search_names(std::string_view part, name_list::Where where, const name_list::Visitor& visit);

  /// Each call reads the root again, to see that the writer has not trimmed the index. Within
  /// `read` none does, and what they give is right only if this returns true.
  bool read_in_one_go(const std::function<void()>& read);

  /// The counts of the covered segments from `first` on, up to `last` or the end of an era. Empty
  /// if there are none.
  std::vector<SegmentCounts> counts(std::int64_t first, std::int64_t last);

 private:
  /// All of one mention's blocks within `read`.
  struct Blocks {
    CommitRange read{};
    std::vector<CommitRange> found{};
  };
  /// What was last read for one mention.
  struct Postings {
    Term term{};
    Commits among{};
    bool is_absent = false;
    /// Of the last few eras that were asked for.
    std::map<std::int64_t, Blocks> eras{};
  };

  /// Runs `read` unless the index has failed. Returns whether it is still sound.
  bool attempt(const auto& read);
  Postings& postings_of(const Mention& mention, Commits among);
  /// At least those of `era` that are `within`.
  const std::vector<CommitRange>& blocks_in(Postings& postings, std::int64_t era,
                                            CommitRange within);
  /// The first covered segment whose last commit is from `time` or later.
  std::int64_t segment_at(Time time);
  /// Throws `Undecodable` if the writer has since removed what the index had after `position`.
  void check_still_covers(Position position);

  std::unique_ptr<SortedStore> store_;
  IndexRoot root_;
  std::map<std::pair<Mention, Commits>, Postings> postings_;
  bool is_in_one_go_ = false;
};

/// The store that holds a log's index, if it has any.
std::optional<StoreNumber> index_store_of(Log& log);

}  // namespace partylog
