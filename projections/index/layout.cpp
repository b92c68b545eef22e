#include "projections/index/layout.hpp"

#include <boost/endian/conversion.hpp>

#include "log/codec/codec.hpp"
#include "log/codec/packing.hpp"
#include "log/text/text.hpp"
#include "projections/schema.capnp.h"
#include "projections/state/describe.hpp"

namespace partylog {

PARTYLOG_DESCRIBE_ALL(IndexShape, block_commits, segment_blocks, era_segments)
PARTYLOG_DESCRIBE_ALL(IndexRoot, layout, shape, after, head, salt)
PARTYLOG_DESCRIBE_ALL(Slice, first_at, last_at, commits, refusing_commits)
PARTYLOG_DESCRIBE_ALL(Sketch, ranks)
PARTYLOG_DESCRIBE_ALL(TopicCounts, is_refusal, name, cause, by_slice, players)
PARTYLOG_DESCRIBE_ALL(SegmentCounts, slices, topics)
PARTYLOG_DESCRIBE_ALL(NameOf, player, name)

namespace index_layout {

BOOST_DESCRIBE_STRUCT(DirectoryValue, (), (entry, seen))

namespace {

// The root sorts first, so that a store which is being removed loses it first. Eras come newest
// first. So all keys that are still written to are adjacent, and merging them leaves old eras
// alone.
constexpr const char* root_key = "a";
constexpr const char* player_prefix = "di";
constexpr const char* name_prefix = "dn";
constexpr const char* name_list_prefix = "dv";
constexpr const char* era_prefix = "e";
/// No UTF-8 holds this byte.
constexpr char separator = '\xff';

template <std::size_t Size>
std::string big_endian(std::uint64_t number) {
  std::array<std::uint8_t, Size> bytes{};
  boost::endian::endian_store<std::uint64_t, Size, boost::endian::order::big>(bytes.data(), number);
  return std::string{as_text(bytes)};
}

std::string start_of_era(std::int64_t era) {
  return era_prefix + big_endian<4>(~static_cast<std::uint64_t>(era));
}

std::string salted(std::string_view salt, std::string_view text) {
  constexpr std::size_t kept_bytes = 8;
  return std::string{as_text(sha256({salt, text})).substr(0, kept_bytes)};
}

std::string directory_key(std::string_view salt, const Lookup& lookup, const NameOf& use) {
  return range_of(salt, lookup).from + salted(salt, use.player.str() + separator + use.name);
}

}  // namespace

std::string key_of(const IndexShape& shape, std::int64_t segment, Part part, std::uint32_t bucket) {
  return start_of_era(segment / shape.era_segments) + static_cast<char>(part) +
         big_endian<4>(bucket) + big_endian<4>(static_cast<std::uint64_t>(segment));
}

KeyRange range_of(const IndexShape& shape, std::int64_t first, std::int64_t last, Part part,
                  std::uint32_t bucket) {
  return {key_of(shape, first, part, bucket), key_of(shape, last, part, bucket) + '\0'};
}

std::int64_t segment_in(std::string_view key) {
  if (key.size() < 4) throw Undecodable("a key of the index is cut short");
  return boost::endian::load_big_u32(as_bytes(key).last(4).data());
}

KeyRange eras(std::int64_t first, std::int64_t last) {
  return {start_of_era(last), start_of_era(first) + separator};
}

Lookup by_player(std::string_view text) { return {player_prefix, search_form(text)}; }
Lookup by_name(std::string_view text) { return by_listed_name(search_form(text)); }
Lookup by_listed_name(std::string form) { return {name_prefix, std::move(form)}; }

KeyRange range_of(std::string_view salt, const Lookup& lookup) {
  const std::string start = std::string{lookup.prefix} + salted(salt, lookup.form);
  return {start + '\0', start + separator};
}

std::string key_by_player(std::string_view salt, const NameOf& use) {
  return directory_key(salt, by_player(use.player), use);
}

std::string key_by_name(std::string_view salt, const NameOf& use) {
  return directory_key(salt, by_name(use.name), use);
}

KeyRange directory() { return {player_prefix, name_list_prefix}; }
KeyRange directory_by_name() { return {name_prefix, name_list_prefix}; }

Mention mention_of(const NameOf& entry) {
  return entry.name.empty() ? Mention{entry.player} : Mention{entry};
}

std::uint8_t name_bucket_of(std::string_view salt, std::string_view form) {
  const auto is_trail = [](unsigned char byte) { return (byte & 0xc0U) == 0x80; };
  std::size_t size = 1;
  while (size < form.size() && is_trail(as_bytes(form)[size])) ++size;
  return sha256({salt, form.substr(0, size)}).front() % name_buckets;
}

std::string key_of_new_names(std::uint8_t bucket, std::int64_t segment) {
  return name_list(bucket).from + big_endian<4>(static_cast<std::uint64_t>(segment));
}

std::string key_of_merged_names(std::uint8_t bucket, std::size_t row) {
  return name_list(bucket).from + separator + big_endian<4>(row);
}

KeyRange name_list(std::uint8_t bucket) {
  return {name_list_prefix + big_endian<1>(bucket), name_list_prefix + big_endian<1>(bucket + 1U)};
}

KeyRange name_list() { return {name_list_prefix, era_prefix}; }

std::string value_of(std::int64_t number) {
  return big_endian<sizeof number>(static_cast<std::uint64_t>(number));
}

std::int64_t number_in(std::string_view value) {
  if (value.size() != sizeof(std::int64_t)) throw Undecodable("the index lacks a number");
  return boost::endian::load_big_s64(as_bytes(value).data());
}

std::string value_of(const DirectoryValue& value) {
  Packer packer;
  packer.add(value);
  std::string bytes;
  packer.finish(bytes);
  return bytes;
}

DirectoryValue directory_value_in(std::string_view value) {
  DirectoryValue read;
  Unpacker{value}.next(read);
  return read;
}

std::string value_of_postings(std::span<const std::uint64_t> numbers) {
  ColumnWriter steps;
  for (std::uint64_t last = 0; const std::uint64_t number : numbers)
    steps.put((number - std::exchange(last, number)) % (std::uint64_t{1} << Posting::bits));
  return std::string{steps.bytes()};
}

std::vector<std::uint8_t> blocks_with(std::uint32_t tag, Commits among, std::string_view value) {
  std::vector<std::uint8_t> blocks;
  std::uint64_t number = 0;
  for (ColumnReader steps{value}; !steps.rest.empty() && number >> 9U <= tag;) {
    number += steps.number();
    if (number >> 9U == tag && (number % 2 == 1 || among == Commits::all))
      blocks.push_back(static_cast<std::uint8_t>(number >> 1U));
  }
  return blocks;
}

std::string value_of(const SegmentCounts& counts) {
  std::string value;
  Codec<SegmentCounts, schema::SegmentCounts>::encode(counts, value);
  return value;
}

SegmentCounts counts_in(std::string_view value) {
  SegmentCounts counts;
  Codec<SegmentCounts, schema::SegmentCounts>::decode(value, counts);
  for (const TopicCounts& topic : counts.topics) {
    if (topic.by_slice.size() != counts.slices.size()) throw Undecodable("a count has no time");
  }
  return counts;
}

KeyValue row_of(const IndexRoot& root) {
  KeyValue row{root_key, {}};
  Codec<IndexRoot, schema::IndexRoot>::encode(root, row.value);
  return row;
}

std::optional<IndexRoot> read_root(SortedStore& store) {
  const std::string value = get(store, root_key);
  if (value.empty()) return std::nullopt;
  std::string_view rest = value;
  IndexRoot root;
  Codec<IndexRoot, schema::IndexRoot>::decode(rest, root);
  if (root.layout != IndexRoot::current_layout) return std::nullopt;
  const auto [least, most] =
      std::minmax({root.shape.block_commits, root.shape.segment_blocks, root.shape.era_segments});
  if (least < 1 || most > UINT16_MAX) throw Undecodable("the index has no sound shape");
  return root;
}

std::string get(SortedStore& store, const std::string& key) {
  std::vector<KeyValue> rows = store.scan({key, key + '\0'}, 1);
  return rows.empty() ? "" : std::move(rows.front().value);
}

void for_each_page(SortedStore& store, KeyRange range,
                   const std::function<void(std::vector<KeyValue>&)>& visit) {
  constexpr std::size_t page_rows = 4096;
  for (std::vector<KeyValue> rows; !(rows = store.scan(range, page_rows)).empty();) {
    const bool is_last = rows.size() < page_rows;
    range.from = rows.back().key + '\0';
    visit(rows);
    if (is_last) return;
  }
}

}  // namespace index_layout
}  // namespace partylog
