#include "projections/index/index_check.hpp"

#include "log/store/commit_reader.hpp"
#include "projections/index/index.hpp"

namespace partylog {
namespace {

std::size_t hash_of_row(const KeyValue& row) {
  return std::hash<std::string>{}(row.key + row.value);
}

std::size_t short_hash_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

}  // namespace

void IndexCheck::attempt(const auto& read) {
  try {
    read();
  } catch (const Undecodable&) {
    is_unusable_ = !has_changed();
    store_.reset();
  }
  if (!first_difference_) return;
  if (has_changed()) first_difference_.reset();
  store_.reset();
}

IndexCheck::IndexCheck(Log& log, Position base) : log_(log), number_(index_store_of(log)) {
  attempt([&] {
    std::unique_ptr<SortedStore> store = number_ ? log.derived().read_store(*number_) : nullptr;
    const std::optional<IndexRoot> root = store ? index_layout::read_root(*store) : std::nullopt;
    if (!root || root->head.position <= std::max(root->after, base)) return;
    root_ = *root;
    log.catch_up();
    if (!contains_head(log, root_.head)) {
      // A prune leaves it behind for a moment, or until the next writer.
      if (root_.head.position <= base_of(log).head.position) return;
      throw Undecodable("it is of another log");
    }
    store_ = std::move(store);
    for (std::uint8_t bucket = 0; bucket < index_layout::name_buckets; ++bucket) {
      for (const KeyValue& row : store_->scan(index_layout::name_list(bucket), SIZE_MAX))
        std::ranges::transform(name_list::forms_in(row), std::inserter(listed_, listed_.end()),
                               short_hash_of);
    }
    index_layout::for_each_page(*store_, index_layout::directory(), [&](const auto& rows) {
      for (const KeyValue& row : rows) directory_.insert(short_hash_of(row.key));
    });
    // A segment that lacks its first commits cannot be built again.
    const Position start = std::max(root_.after, base);
    segment_.emplace(root_.shape, start == Position{} ? start : root_.shape.segment_end(start - 1));
  });
}

void IndexCheck::add(const Commit& commit) {
  if (!store_ || commit.position <= segment_->after() || commit.position > root_.head.position)
    return;
  segment_->add(commit);
  if (!segment_->is_complete()) return;
  const IndexShape& shape = root_.shape;
  attempt([&] {
    check_segment(*std::exchange(segment_, SegmentBuilder{shape, commit.position}));
    const std::int64_t era = shape.era_of(commit.position);
    if (commit.position == std::min(root_.head.position, shape.before_era(era + 1))) check_era(era);
  });
}

void IndexCheck::check_segment(const SegmentBuilder& segment) {
  const auto [own, directory, names] = segment.rows(root_.salt, known_);
  std::size_t& sum = sums_[root_.shape.segment_of(segment.after() + 1)];
  for (const KeyValue& row : own) sum += hash_of_row(row);
  for (const KeyValue& row : directory) {
    if (!directory_.contains(short_hash_of(row.key))) first_difference_ = segment.after() + 1;
  }
  for (const KeyValue& row : names) {
    for (const std::string_view form : name_list::forms_in(row)) {
      if (!listed_.contains(short_hash_of(form))) first_difference_ = segment.after() + 1;
    }
  }
}

void IndexCheck::check_era(std::int64_t era) {
  index_layout::for_each_page(*store_, index_layout::eras(era, era), [&](const auto& rows) {
    for (const KeyValue& row : rows) {
      const auto sum = sums_.find(index_layout::segment_in(row.key));
      if (sum != sums_.end()) sum->second -= hash_of_row(row);
    }
  });
  for (const auto& [segment, left] : std::exchange(sums_, {})) {
    if (left != 0 && !first_difference_)
      first_difference_ = root_.shape.before_segment(segment) + 1;
  }
}

bool IndexCheck::has_changed() {
  if (index_store_of(log_) != number_) return true;
  try {
    const auto store = log_.derived().read_store(number_.value());
    const std::optional<IndexRoot> root = store ? index_layout::read_root(*store) : std::nullopt;
    return !root || root->salt != root_.salt || root->after != root_.after ||
           root->head.position < root_.head.position || root_.head == Head{};
  } catch (const Undecodable&) {
    return false;
  }
}

}  // namespace partylog
