#include "projections/snapshot/pages.hpp"

#include <absl/hash/hash.h>
#include <boost/sort/spreadsort/integer_sort.hpp>

#include <partylog/log/log.hpp>

#include "log/codec/codec.hpp"
#include "log/codec/packing.hpp"
#include "projections/schema.capnp.h"

namespace partylog {

PARTYLOG_DESCRIBE_ALL(SnapshotHeader, layout, head, time, parent, generation, retries_end, format,
                      hash_key, record_pages, posting_pages)

namespace {

using HeaderCodec = Codec<SnapshotHeader, schema::SnapshotHeader>;

/// Calls `take` with each mention by which `record` is found.
void for_each_mention(const Record& record, const auto& take) {
  std::visit(
      [&]<class Kind>(const Kind& held) {
        if constexpr (std::is_same_v<Kind, Globals> || std::is_same_v<Kind, PendingErasure>) {
          take(HostChange{});
        } else if constexpr (std::is_same_v<Kind, SourceMisses>) {
          take(CodeSource{held.source});
        } else if constexpr (std::is_same_v<Kind, LiveMatch>) {
          take(MatchName{held.id});
        } else if constexpr (!std::is_same_v<Kind, Receipt>) {
          for_each_of<PlayerId, PartyId>(held, take);
        }
        if constexpr (std::is_same_v<Kind, JoinCode>) take(CodeHash{held.hash});
        if constexpr (std::is_same_v<Kind, PendingInvite> || std::is_same_v<Kind, JoinCode> ||
                      std::is_same_v<Kind, Entry>)
          take(held.id);
      },
      record.content);
}

/// Terms of parties are consecutive, so they are mixed to spread over the pages of postings.
std::uint32_t key_of(const Mention& mention) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  const Term term = term_of(mention);
  return static_cast<std::uint32_t>((std::uint64_t{term.bucket} << 25U | term.tag) * golden_ratio >>
                                    32U);
}

/// A key, scaled to the number of pages of postings: which of those has it, and under which tag.
struct PostingPlace {
  static constexpr std::uint64_t tags = std::uint64_t{1} << 16U;

  PostingPlace(std::uint32_t key, std::uint64_t pages)
      : page(key * pages >> 32U), tag((key * pages >> 16U) % tags) {}

  std::uint64_t page;
  std::uint64_t tag;
};

/// Each of `postings` is a key and, in its low half, a page of records.
std::vector<std::string> pages_of_postings(std::vector<std::uint64_t> postings,
                                           std::uint64_t record_pages) {
  constexpr std::size_t postings_a_page = 1024;
  const std::uint64_t count = postings.size() / postings_a_page + 1;
  const std::uint64_t span = PostingPlace::tags * record_pages;
  for (std::uint64_t& posting : postings) {
    const PostingPlace place{static_cast<std::uint32_t>(posting >> 32U), count};
    posting = place.page * span + place.tag * record_pages + static_cast<std::uint32_t>(posting);
  }
  boost::sort::spreadsort::integer_sort(postings.begin(), postings.end());
  postings.erase(std::ranges::unique(postings).begin(), postings.end());

  std::vector<std::string> pages;
  ColumnWriter steps;
  for (auto next = postings.begin(); pages.size() < count; steps.clear()) {
    const std::uint64_t start = pages.size() * span;
    for (std::uint64_t last = start; next != postings.end() && *next < start + span; ++next)
      steps.put(*next - std::exchange(last, *next));
    pages.emplace_back(steps.bytes());
  }
  return pages;
}

void add_postings(std::vector<std::uint64_t>& postings, const Record& record, std::size_t page) {
  for_each_mention(record, [&](const Mention& mention) {
    postings.push_back(std::uint64_t{key_of(mention)} << 32U | page);
  });
}

/// The same for the same records in any order, within one process.
class RecordSum {
 public:
  void add(const Record& record) {
    if (const auto* receipt = std::get_if<Receipt>(&record.content); receipt && receipt->is_pruned)
      return;
    packer_.add(record);
    bytes_.clear();
    packer_.finish(bytes_);
    sum_ += absl::HashOf(bytes_);
  }

  std::size_t value() const { return sum_; }

 private:
  Packer packer_;
  std::string bytes_;
  std::size_t sum_ = 0;
};

/// Calls `take` with each record in `bytes`, and lets it move from that.
void read_records(std::string_view bytes, int layout, const auto& take) {
  for (Record record; !bytes.empty();) {
    if (layout == 1) {
      Codec<Record, schema::Record>::decode(bytes, record);
      take(record);
      continue;
    }
    for (Unpacker block{bytes}; block.size() > 0; take(record)) block.next(record);
  }
}

/// Only reading it tells how long it is.
std::string first_page(const SnapshotPages::Source& source) {
  for (std::size_t size = std::size_t{8} << 10U;; size *= 8) {
    std::string bytes = source({0, size});
    if (const auto length = first_frame_size(bytes)) return bytes.erase(*length);
    if (bytes.size() < size) throw Undecodable("cut short");
  }
}

}  // namespace

std::string encode(const SnapshotHeader& header) {
  std::string bytes;
  HeaderCodec::encode(header, bytes);
  return bytes;
}

std::string write_pages(SnapshotHeader header, std::vector<std::string> blocks) {
  Compressor compressor{Compressor::Checksum::with};
  std::string pages;
  const auto add_page = [&](std::string_view content, std::vector<std::int64_t>& sizes) {
    const std::string page = compressor.compress(content);
    sizes.push_back(std::ssize(page));
    pages += page;
  };
  std::vector<std::uint64_t> postings;
  for (std::string& block : blocks) {
    read_records(block, header.layout, [&](const Record& record) {
      add_postings(postings, record, header.record_pages.size());
    });
    add_page(std::exchange(block, {}), header.record_pages);
  }
  for (const std::string& page : pages_of_postings(std::move(postings), blocks.size()))
    add_page(page, header.posting_pages);
  return pages.insert(0, compressor.compress(encode(header)));
}

SnapshotPages::SnapshotPages(Source source) : source_(std::move(source)) {
  const std::string stored = first_page(source_);
  first_records_ = decompressor_.decompress(stored);
  std::string_view rest = first_records_;
  HeaderCodec::decode(rest, header_);
  first_records_.erase(0, first_records_.size() - rest.size());
  if (header_.layout < 1 || header_.layout > SnapshotHeader::current_layout ||
      header_.format > format_version)
    throw Undecodable("a snapshot in another layout");
  offsets_ = {stored.size()};
  for (const auto* sizes : {&header_.record_pages, &header_.posting_pages}) {
    for (const std::int64_t size : *sizes)
      offsets_.push_back(offsets_.back() + static_cast<std::size_t>(size));
  }
}

void SnapshotPages::for_each_record(const std::function<void(Record&)>& take) {
  read_records(first_records_, header_.layout, take);
  for (std::size_t index = 0; index < header_.record_pages.size(); ++index)
    read_records(page(index), header_.layout, take);
}

bool SnapshotPages::matches(const State& state) {
  RecordSum stored;
  RecordSum folded;
  partylog::for_each_record(state, std::bind_front(&RecordSum::add, &folded), RecordOrder::any);
  read_records(first_records_, header_.layout, std::bind_front(&RecordSum::add, &stored));
  const std::size_t pages = header_.record_pages.size();
  std::vector<std::uint64_t> postings;
  for (std::size_t index = 0; index < pages; ++index) {
    read_records(page(index), header_.layout, [&](const Record& record) {
      stored.add(record);
      add_postings(postings, record, index);
    });
  }
  std::vector<std::string> stored_postings;
  for (std::size_t index = pages; index + 1 < offsets_.size(); ++index)
    stored_postings.push_back(page(index));
  return stored.value() == folded.value() &&
         (!has_postings() || stored_postings == pages_of_postings(std::move(postings), pages));
}

std::vector<Record> SnapshotPages::records_with(const Mention& mention) {
  const std::size_t pages = header_.record_pages.size();
  if (pages == 0 || !has_postings()) throw Undecodable("it has no postings");
  const PostingPlace place{key_of(mention), header_.posting_pages.size()};
  const std::string postings = page(pages + place.page);
  std::vector<Record> found;
  std::uint64_t posting = 0;
  for (ColumnReader steps{postings}; !steps.rest.empty() && posting < (place.tag + 1) * pages;) {
    posting += steps.number();
    if (posting < place.tag * pages || posting >= (place.tag + 1) * pages) continue;
    std::ranges::copy_if(records_in(posting % pages), std::back_inserter(found),
                         [&](const Record& record) {
                           bool has_it = false;
                           for_each_mention(record, [&]<class Kind>(const Kind& named) {
                             const Kind* wanted = std::get_if<Kind>(&mention);
                             has_it = has_it || (wanted != nullptr && *wanted == named);
                           });
                           return has_it;
                         });
  }
  return found;
}

std::string SnapshotPages::page(std::size_t index) {
  return decompressor_.decompress(
      source_({offsets_[index], offsets_[index + 1] - offsets_[index]}));
}

const std::vector<Record>& SnapshotPages::records_in(std::size_t index) {
  if (const auto known = recent_.find(index); known != recent_.end()) return known->second;
  constexpr std::size_t most_kept = 8;
  if (recent_.size() == most_kept) recent_.clear();
  std::vector<Record> records;
  read_records(page(index), header_.layout,
               [&](Record& record) { records.push_back(std::move(record)); });
  return recent_[index] = std::move(records);
}

}  // namespace partylog
