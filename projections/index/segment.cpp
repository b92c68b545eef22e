#include "projections/index/segment.hpp"

#include <map>

#include <absl/hash/hash.h>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "log/platform/cache_hints.hpp"
#include "projections/index/name_list.hpp"
#include "projections/index/occurrences.hpp"

namespace partylog {
namespace {

using index_layout::Part;

/// The shortest round length that cuts `span` into few slices.
Duration slice_length(Duration span) {
  using namespace std::chrono_literals;
  constexpr std::int64_t most_slices = 64;
  for (const Duration length : std::array<Duration, 5>{1s, 10s, 1min, 10min, 1h}) {
    if (span / length < most_slices) return length;
  }
  return 24h;
}

}  // namespace

std::vector<PlayerHash> KnownEntries::add(std::span<const std::string_view> entries,
                                          const std::function<void(std::size_t)>& on_new) {
  make_room(entries.size());
  // In a loop of their own, the look-ups wait for memory together.
  std::vector<std::uint64_t> keys(entries.size());
  std::ranges::transform(entries, keys.begin(), absl::Hash<std::string_view>{});
  std::vector<PlayerHash> hashes(entries.size());
  std::vector<std::size_t> unknown;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (const auto known = hashes_.find(keys[index]); known != hashes_.end()) {
      hashes[index] = known->second;
    } else {
      unknown.push_back(index);
    }
  }
  for (const std::size_t index : unknown) {
    const auto [known, is_new] = hashes_.try_emplace(keys[index], entries[index]);
    hashes[index] = known->second;
    if (is_new) on_new(index);
  }
  return hashes;
}

bool KnownEntries::add(std::string_view entry) {
  make_room(1);
  return hashes_.try_emplace(absl::HashOf(entry)).second;
}

void KnownEntries::make_room(std::size_t entries) {
  constexpr std::size_t most = std::size_t{3} << 19;
  if (hashes_.size() + entries > most) hashes_.clear();
}

void SegmentBuilder::add(const Commit& commit) {
  using std::chrono::floor;
  using std::chrono::seconds;
  last_ = commit.position;
  const auto index = static_cast<std::uint32_t>(number(last_) - number(after_));
  if (players_.empty()) {
    // About what a segment of UUIDs takes. Growing to that would cost as much as filling it.
    const auto mentions = static_cast<std::size_t>(2 * shape_.segment_commits());
    text_.make_room(36 * mentions);
    players_.reserve(mentions);
    parties_.reserve(mentions);
    occurrences_.reserve(mentions);
    subjects_.reserve(mentions);
  }

  prefetch_for_appends(text_.bytes(), players_, parties_, occurrences_, subjects_);
  named_.clear();
  has_events_.push_back(!commit.events.empty());
  for_each_of<PlayerId, PartyId>(commit, [&]<class Name>(const Name& name) {
    if constexpr (std::is_same_v<Name, PlayerId>) {
      if (!name.empty()) note(name, index);
    } else if (parties_.empty() || parties_.back().commit != index ||
               parties_.back().party != name) {
      parties_.emplace_back(name, index);
    }
  });
  for_each_other_mention(commit,
                         [&](const auto& mention) { others_.emplace_back(mention, index); });

  for_each_occurrence(commit,
                      [&](Topic topic, int times, const auto& subject, auto /*party*/, Time at) {
                        const auto topic_index = static_cast<std::uint32_t>(topic.index());
                        if (at == commit.at) {
                          occurrences_.emplace_back(topic_index, times);
                        } else {
                          displaced_.push_back({at, {topic_index, times}});
                        }
                        for_each_of<PlayerId>(subject, [&](const PlayerId& player) {
                          if (!player.empty())
                            subjects_.emplace_back(topic_index, note(player, index));
                        });
                      });
  if (seconds_.empty() ||
      floor<seconds>(seconds_.back().slice.first_at) != floor<seconds>(commit.at))
    seconds_.push_back({{.first_at = commit.at}, 0});
  auto& [slice, end] = seconds_.back();
  slice.last_at = commit.at;
  ++slice.commits;
  slice.refusing_commits += has_refusals(commit) ? 1 : 0;
  end = occurrences_.size();
}

std::uint32_t SegmentBuilder::note(const PlayerId& player, std::uint32_t commit) {
  const std::string& text = player.str();
  for (const auto& [named, place] : named_) {
    if (named == &text) return place;
  }
  const auto place = static_cast<std::uint32_t>(players_.size());
  if (named_.size() < most_named) named_.emplace_back(&text, place);
  players_.emplace_back(static_cast<std::uint32_t>(text_.bytes().size()),
                        static_cast<std::uint32_t>(text.size()), commit);
  text_.put(text);
  return place;
}

SegmentRows SegmentBuilder::rows(std::string_view salt, KnownEntries& known) const {
  SegmentRows rows;
  const std::vector<PlayerHash> hashes = hash_players(salt, known, rows.directory);
  NewNames names{salt};
  for (const auto& [mention, commit] : others_) {
    const auto* use = std::get_if<NameOf>(&mention);
    if (use == nullptr || !known.add(use->player.str() + '\t' + use->name)) continue;
    const std::string value = index_layout::value_of({*use, after_ + commit});
    rows.directory.push_back({index_layout::key_by_player(salt, *use), value});
    rows.directory.push_back({index_layout::key_by_name(salt, *use), value});
    names.add(use->name);
  }
  // `known` may have been emptied halfway.
  std::ranges::sort(rows.directory, {}, &KeyValue::key);
  const auto repeats = std::ranges::unique(rows.directory, {}, &KeyValue::key);
  rows.directory.erase(repeats.begin(), repeats.end());

  const std::int64_t segment = shape_.segment_of(last_);
  rows.names = std::move(names).rows(segment);
  rows.own = posting_rows(hashes);
  rows.own.insert(rows.own.begin(), {index_layout::key_of(shape_, segment, Part::counts),
                                     index_layout::value_of(counts(hashes))});
  rows.own.push_back(
      {index_layout::key_of(shape_, segment, Part::time),
       index_layout::value_of(seconds_.back().slice.last_at.time_since_epoch().count())});
  return rows;
}

std::vector<PlayerHash> SegmentBuilder::hash_players(std::string_view salt, KnownEntries& known,
                                                     std::vector<KeyValue>& directory) const {
  std::vector<std::string_view> ids;
  ids.reserve(players_.size());
  for (const PlayerMention& player : players_)
    ids.push_back(text_.bytes().substr(player.offset, player.size));
  return known.add(ids, [&](std::size_t index) {
    const NameOf entry{PlayerId{ids[index]}, {}};
    directory.push_back({index_layout::key_by_player(salt, entry),
                         index_layout::value_of({entry, after_ + players_[index].commit})});
  });
}

std::vector<KeyValue> SegmentBuilder::posting_rows(const std::vector<PlayerHash>& hashes) const {
  const std::int64_t segment = shape_.segment_of(last_);
  const auto skipped = static_cast<std::uint32_t>(number(after_) % shape_.segment_commits());
  // The bucket, the tag and the block, in one number that sorts by them.
  std::vector<std::uint64_t> postings;
  postings.reserve(players_.size() + parties_.size() + others_.size());
  const auto post = [&](Term term, std::uint32_t commit) {
    const std::uint32_t block =
        (skipped + commit - 1) / static_cast<std::uint32_t>(shape_.block_commits);
    const Posting posting{term.tag, has_events_[commit - 1], static_cast<std::uint8_t>(block)};
    postings.push_back(std::uint64_t{term.bucket} << Posting::bits | posting.number());
  };
  for (std::size_t index = 0; index < players_.size(); ++index)
    post(hashes[index].term(), players_[index].commit);
  for (const auto& [party, commit] : parties_) post(term_of(party), commit);
  for (const auto& [mention, commit] : others_) post(term_of(mention), commit);
  boost::sort::spreadsort::integer_sort(postings.begin(), postings.end());
  postings.erase(std::ranges::unique(postings).begin(), postings.end());

  std::vector<KeyValue> rows;
  for (std::span rest{postings}; !rest.empty();) {
    const auto bucket = static_cast<std::uint32_t>(rest.front() >> Posting::bits);
    const std::span row{
        rest.begin(), std::ranges::lower_bound(rest, (bucket + std::uint64_t{1}) << Posting::bits)};
    rows.push_back({index_layout::key_of(shape_, segment, Part::postings, bucket),
                    index_layout::value_of_postings(row)});
    rest = rest.subspan(row.size());
  }
  return rows;
}

SegmentCounts SegmentBuilder::counts(const std::vector<PlayerHash>& hashes) const {
  SegmentCounts counts;
  std::array<std::optional<std::size_t>, Topic::count> places{};
  const auto counts_of = [&](std::uint32_t index) -> TopicCounts& {
    if (!places[index]) {
      places[index] = counts.topics.size();
      const Topic topic{index};
      counts.topics.push_back(
          {topic.is_refusal(), std::string{topic.name()}, std::string{topic.cause()}});
    }
    return counts.topics[*places[index]];
  };

  const Duration length = slice_length(seconds_.back().slice.last_at - seconds_[0].slice.first_at);
  const auto interval_of = [&](Time time) { return time.time_since_epoch() / length; };
  std::map<std::int64_t, Slice> slices;
  const auto merge = [&](const Slice& part) {
    const auto [found, is_new] = slices.try_emplace(interval_of(part.first_at), part);
    Slice& slice = found->second;
    if (is_new) return;
    slice = {std::min(slice.first_at, part.first_at), std::max(slice.last_at, part.last_at),
             slice.commits + part.commits, slice.refusing_commits + part.refusing_commits};
  };
  for (const Second& second : seconds_) merge(second.slice);
  for (const Displaced& displaced : displaced_) merge({displaced.at, displaced.at});
  for (const auto& by_interval : slices) counts.slices.push_back(by_interval.second);

  const auto slice_at = [&](Time at) {
    return static_cast<std::size_t>(
        std::ranges::lower_bound(counts.slices, at, {}, &Slice::last_at) - counts.slices.begin());
  };
  const auto count = [&](const Occurrence& occurrence, std::size_t slice) {
    std::vector<std::int64_t>& by_slice = counts_of(occurrence.topic).by_slice;
    by_slice.resize(counts.slices.size());
    by_slice[slice] += occurrence.times;
  };
  for (std::size_t next = 0; const auto& [second, end] : seconds_) {
    for (const std::size_t slice = slice_at(second.first_at); next < end; ++next)
      count(occurrences_[next], slice);
  }
  for (const auto& [at, occurrence] : displaced_) count(occurrence, slice_at(at));
  for (const auto& [topic, mention] : subjects_)
    counts_of(topic).players.add(hashes[mention].bits());
  return counts;
}

}  // namespace partylog
