#include "projections/index/index.hpp"

#include <ranges>

#include "log/store/commit_reader.hpp"

namespace partylog {
namespace {

CommitRange overlap(CommitRange one, CommitRange other) {
  return {std::max(one.after, other.after), std::min(one.last, other.last)};
}

}  // namespace

std::vector<CommitRange> read_postings(SortedStore& store, const IndexShape& shape, Term term,
                                       CommitRange within, Commits among) {
  if (within.empty()) return {};
  const KeyRange range = index_layout::range_of(shape, shape.segment_of(within.after + 1),
                                                shape.segment_of(within.last),
                                                index_layout::Part::postings, term.bucket);
  std::vector<CommitRange> blocks;
  for (const auto& [key, value] : store.scan(range, SIZE_MAX)) {
    const Position start = shape.before_segment(index_layout::segment_in(key));
    for (const std::uint8_t block : index_layout::blocks_with(term.tag, among, value)) {
      const Position after = start + block * shape.block_commits;
      blocks.push_back({after, after + shape.block_commits});
    }
  }
  return blocks;
}

std::optional<StoreNumber> index_store_of(Log& log) {
  const std::vector<StoreNumber> stores = log.derived().stores();
  return stores.empty() ? std::nullopt : std::optional{stores.front()};
}

bool Index::attempt(const auto& read) {
  try {
    read();
  } catch (const Outage&) {
    throw;
  } catch (const StoreError&) {
    store_.reset();
  } catch (const Undecodable&) {
    store_.reset();
  }
  return store_ != nullptr;
}

Index::Index(Log& log) {
  attempt([&] {
    const std::optional<StoreNumber> number = index_store_of(log);
    std::unique_ptr<SortedStore> store = number ? log.derived().read_store(*number) : nullptr;
    const std::optional<IndexRoot> root = store ? index_layout::read_root(*store) : std::nullopt;
    if (!root) return;
    // The index may be newer than this reader's view of the log.
    if (root->head.position > log.known_head().position) log.catch_up();
    if (!contains_head(log, root->head)) return;
    root_ = *root;
    store_ = std::move(store);
  });
}

CommitRange Index::first_with(const Mention& mention, CommitRange within, Commits among) {
  const CommitRange known = overlap(within, covered());
  if (known.empty()) return within;
  if (within.after < known.after) return {within.after, known.after};
  CommitRange found{known.last, within.last};
  const bool is_sound = attempt([&] {
    Postings& postings = postings_of(mention, among);
    for (std::int64_t era = shape().era_of(known.after + 1);
         !postings.is_absent && era <= shape().era_of(known.last); ++era) {
      const std::vector<CommitRange>& blocks = blocks_in(postings, era, known);
      const auto block = std::ranges::upper_bound(blocks, known.after, {}, &CommitRange::last);
      if (block == blocks.end()) continue;
      if (block->after < known.last) found = overlap(*block, known);
      return;
    }
  });
  return is_sound ? found : within;
}

CommitRange Index::last_with(const Mention& mention, CommitRange within, Commits among) {
  const CommitRange known = overlap(within, covered());
  if (known.empty()) return within;
  if (known.last < within.last) return {known.last, within.last};
  CommitRange found{within.after, known.after};
  const bool is_sound = attempt([&] {
    Postings& postings = postings_of(mention, among);
    for (std::int64_t era = shape().era_of(known.last);
         !postings.is_absent && era >= shape().era_of(known.after + 1); --era) {
      const std::vector<CommitRange>& blocks = blocks_in(postings, era, known);
      const auto end = std::ranges::lower_bound(blocks, known.last, {}, &CommitRange::after);
      if (end == blocks.begin()) continue;
      if (std::prev(end)->last > known.after) found = overlap(*std::prev(end), known);
      return;
    }
  });
  return is_sound ? found : within;
}

Position Index::before(Time time) {
  std::int64_t segment = 0;
  const bool is_sound = store_ && attempt([&] { segment = segment_at(time); });
  const Position position = shape().before_segment(segment);
  return is_sound && position > root_.after ? position : Position{};
}

std::optional<Position> Index::past(Time time) {
  std::int64_t segment = 0;
  if (time == Time::max() || !store_ || !attempt([&] { segment = segment_at(time + Duration{1}); }))
    return std::nullopt;
  const Position end = shape().before_segment(segment + 1);
  return end <= root_.head.position ? std::optional{end} : std::nullopt;
}

std::vector<NameOf> Index::entries(const index_layout::Lookup& lookup) {
  std::vector<NameOf> found;
  if (!store_) return found;
  attempt([&] {
    for (const KeyValue& row : store_->scan(index_layout::range_of(root_.salt, lookup), SIZE_MAX))
      found.push_back(index_layout::directory_value_in(row.value).entry);
    check_still_covers(root_.after);
  });
  return found;
}

void Index::search_names(std::string_view part, name_list::Where where,
                         const name_list::Visitor& visit) {
  if (!store_) return;
  attempt([&] {
    name_list::search(*store_, root_.salt, part, where, visit);
    check_still_covers(root_.after);
  });
}

bool Index::read_in_one_go(const std::function<void()>& read) {
  if (!store_) {
    read();
    return true;
  }
  is_in_one_go_ = true;
  try {
    read();
  } catch (...) {
    *this = {};
    throw;
  }
  is_in_one_go_ = false;
  return store_ && attempt([&] { check_still_covers(root_.after); });
}

std::vector<SegmentCounts> Index::counts(std::int64_t first, std::int64_t last) {
  const Position start = shape().before_segment(first);
  if (start < covered().after || start >= covered().last) return {};
  const std::int64_t next_era = first / shape().era_segments + 1;
  last = std::min({last, next_era * shape().era_segments - 1, shape().segment_of(covered().last)});
  std::vector<SegmentCounts> found;
  attempt([&] {
    const KeyRange range = index_layout::range_of(shape(), first, last, index_layout::Part::counts);
    for (const auto& [key, value] : store_->scan(range, SIZE_MAX)) {
      if (index_layout::segment_in(key) != first + std::ssize(found)) break;
      found.push_back(index_layout::counts_in(value));
    }
  });
  return found;
}

Index::Postings& Index::postings_of(const Mention& mention, Commits among) {
  std::pair key{mention, among};
  if (const auto found = postings_.find(key); found != postings_.end()) return found->second;
  constexpr std::size_t most_kept = 1024;
  if (postings_.size() == most_kept) postings_.clear();
  Postings postings{term_of(mention), among};
  // Only a search can be for a mistyped id, which this spares reading every era.
  if (const auto* player = std::get_if<PlayerId>(&mention);
      player != nullptr && among == Commits::all) {
    postings.is_absent =
        index_layout::get(*store_, index_layout::key_by_player(root_.salt, {*player, {}})).empty();
    if (postings.is_absent) check_still_covers(root_.after);
  }
  return postings_.emplace(std::move(key), std::move(postings)).first->second;
}

const std::vector<CommitRange>& Index::blocks_in(Postings& postings, std::int64_t era,
                                                 CommitRange within) {
  // A read has a cost of its own, so a reader who goes on in small steps should need few.
  const std::int64_t stride = 16 * shape().segment_commits();
  const CommitRange wanted =
      overlap({within.after - number(within.after) % stride,
               within.last + (stride - number(within.last) % stride) % stride},
              {shape().before_era(era), shape().before_era(era + 1)});
  constexpr std::size_t most_eras = 4;
  if (postings.eras.size() == most_eras && !postings.eras.contains(era)) postings.eras.clear();
  auto& [read, found] =
      postings.eras.try_emplace(era, Blocks{{wanted.after, wanted.after}}).first->second;
  if (read.after <= wanted.after && wanted.last <= read.last) return found;

  const auto blocks_of = [&](CommitRange part) {
    return read_postings(*store_, shape(), postings.term, part, postings.among);
  };
  std::vector<CommitRange> all = blocks_of({wanted.after, read.after});
  std::ranges::copy(found, std::back_inserter(all));
  std::ranges::copy(blocks_of({read.last, wanted.last}), std::back_inserter(all));
  check_still_covers(std::max(root_.after, shape().before_era(era)));
  read = {std::min(read.after, wanted.after), std::max(read.last, wanted.last)};
  return found = std::move(all);
}

std::int64_t Index::segment_at(Time time) {
  const std::int64_t first = shape().segment_of(root_.after + 1);
  const std::int64_t end = shape().segment_of(root_.head.position) + 1;
  const auto is_earlier = [&](std::int32_t offset) {
    const std::string key = index_layout::key_of(shape(), first + offset, index_layout::Part::time);
    return Time{Duration{index_layout::number_in(index_layout::get(*store_, key))}} < time;
  };
  const auto offsets = std::views::iota(0, static_cast<std::int32_t>(end - first));
  return first + (std::ranges::partition_point(offsets, is_earlier) - offsets.begin());
}

void Index::check_still_covers(Position position) {
  if (is_in_one_go_) return;
  const std::optional<IndexRoot> now = index_layout::read_root(*store_);
  if (!now || now->salt != root_.salt || now->after > position ||
      now->head.position < root_.head.position)
    throw Undecodable("the index was trimmed or replaced");
}

}  // namespace partylog
