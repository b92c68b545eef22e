#include "projections/index/index_writer.hpp"

#include "log/store/commit_reader.hpp"
#include "projections/index/index.hpp"
#include "projections/index/name_list.hpp"

namespace partylog {

IndexWriter::IndexWriter(Log& log, const IndexShape& shape)
    : log_(log), number_(index_store_of(log).value_or(StoreNumber{})), root_{.shape = shape} {
  // The index of the first release.
  for (const std::string& name : log.derived().names()) {
    if (name.starts_with("index-")) log.derived().remove(name);
  }
  const Head base = base_of(log).head;
  try {
    store_ = log.derived().write_store(number_);
    const std::optional<IndexRoot> root = index_layout::read_root(*store_);
    if (root && root->shape == shape && root->after <= base.position &&
        contains_head(log, root->head)) {
      root_ = *root;
      trim(base);
      return;
    }
  } catch (const Undecodable&) {  // NOLINT(bugprone-empty-catch): it is replaced.
  }
  start_anew(base);
}

IndexWriter::IndexWriter(Log& log, const IndexShape& shape, StoreNumber store, const Head& base)
    : log_(log), number_(store), root_{.shape = shape} {
  start_anew(base);
}

void IndexWriter::add(const SegmentBuilder& segment, const Head& head) {
  auto [own, rows, names] = segment.rows(root_.salt, known_);
  if (!names.empty()) name_list::merge_bucket(*store_, root_.shape.segment_of(head.position));
  std::ranges::move(names, std::back_inserter(rows));
  std::ranges::move(own, std::back_inserter(rows));
  root_.head = head;
  rows.push_back(index_layout::row_of(root_));
  store_->write(rows);
}

void IndexWriter::extend(Position last, std::span<const SegmentBuilder> built, const Job& job) {
  for (Position next{}; (next = root_.shape.segment_end(end())) <= last;) {
    if (const auto ready = std::ranges::find(built, end(), &SegmentBuilder::after);
        ready != built.end()) {
      add(*ready, head_at(log_, next));
      continue;
    }
    CommitReader reader{log_, root_.head};
    SegmentBuilder segment{root_.shape, end()};
    while (!segment.is_complete()) {
      const Commit* commit = reader.next();
      if (commit == nullptr) throw DamageError(reader.head().position + 1, "the log ends too soon");
      job.reached(commit->position, last);
      segment.add(*commit);
    }
    add(segment, reader.head());
  }
}

void IndexWriter::trim(const Head& base) {
  if (base.position <= root_.after) return;
  if (base.position >= end()) {
    start_anew(base);
    return;
  }
  // The root changes first, since it tells a reader that rows may be gone.
  root_.after = base.position;
  store_->write(std::array{index_layout::row_of(root_)});
  trim_directory(base);
  list_names_anew();
  if (const std::int64_t era = root_.shape.era_of(base.position + 1); era > 0)
    store_->remove(index_layout::eras(0, era - 1));
}

void IndexWriter::start_anew(const Head& base) {
  store_.reset();
  log_.derived().remove_store(number_);
  store_ = log_.derived().write_store(number_);
  root_.after = base.position;
  root_.head = base;
  root_.salt = random_secret().str();
  known_ = {};
  // With a row, the store is listed in any database.
  store_->write(std::array{index_layout::row_of(root_)});
}

void IndexWriter::trim_directory(const Head& base) {
  known_ = {};
  index_layout::for_each_page(*store_, index_layout::directory(), [&](std::vector<KeyValue>& rows) {
    std::erase_if(rows, [&](const KeyValue& row) {
      return index_layout::directory_value_in(row.value).seen > root_.after;
    });
    for (auto& [key, value] : rows) {
      const NameOf entry = index_layout::directory_value_in(value).entry;
      const auto seen = last_seen(index_layout::mention_of(entry), base);
      value = seen ? index_layout::value_of({entry, *seen}) : "";
    }
    store_->write(rows);
  });
  store_->compact(index_layout::directory());
}

void IndexWriter::list_names_anew() {
  NewNames names{root_.salt};
  index_layout::for_each_page(*store_, index_layout::directory_by_name(), [&](const auto& rows) {
    for (const KeyValue& row : rows)
      names.add(index_layout::directory_value_in(row.value).entry.name);
  });
  std::move(names).replace_list(*store_);
}

std::optional<Position> IndexWriter::last_seen(const Mention& mention, const Head& base) {
  const IndexShape& shape = root_.shape;
  for (std::int64_t era = shape.era_of(end()); era >= shape.era_of(root_.after + 1); --era) {
    const std::vector<CommitRange> blocks = read_postings(
        *store_, shape, term_of(mention), {shape.before_era(era), shape.before_era(era + 1)});
    if (blocks.empty()) continue;
    if (blocks.back().last <= root_.after) break;
    if (blocks.back().after >= root_.after) return blocks.back().last;
    // The log now begins within this block, and the mention may have been in either part.
    CommitReader reader{log_, base};
    while (reader.head().position < blocks.back().last && reader.advance()) {
      if (has_mention(reader.commit(), mention)) return reader.head().position;
    }
    break;
  }
  return std::nullopt;
}

}  // namespace partylog
