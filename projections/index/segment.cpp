#include "projections/index/segment.hpp"

#include <map>

#include <boost/sort/spreadsort/integer_sort.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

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

void SegmentBuilder::add(const Commit& commit) {
  using std::chrono::floor;
  using std::chrono::seconds;
  last_ = commit.position;
  const auto index = static_cast<std::uint32_t>(number(last_) - number(after_));
  if (players_.empty()) {
    // About what a segment of UUIDs takes. Growing to that would cost as much as filling it.
    const auto mentions = static_cast<std::size_t>(2 * shape_.segment_commits());
    text_.reserve(36 * mentions);
    players_.reserve(mentions);
    parties_.reserve(mentions);
    occurrences_.reserve(mentions);
    subjects_.reserve(mentions);
  }

  // Most commits name one or two players several times each.
  std::array<std::pair<const std::string*, std::uint32_t>, 2> recent{};
  const auto mention = [&](const PlayerId& player) {
    for (const auto& [text, place] : recent) {
      if (text == &player.str()) return place;
    }
    recent = {{{&player.str(), static_cast<std::uint32_t>(players_.size())}, recent[0]}};
    players_.push_back({static_cast<std::uint32_t>(text_.size()),
                        static_cast<std::uint32_t>(player.str().size()), index});
    text_ += player.str();
    return recent[0].second;
  };
  for_each_of<PlayerId>(commit, [&](const PlayerId& player) {
    if (!player.empty()) mention(player);
  });
  for_each_of<PartyId>(commit, [&](PartyId party) {
    if (parties_.empty() || parties_.back().commit != index || parties_.back().party != party)
      parties_.push_back({party, index});
  });
  if (const auto* connect = std::get_if<Connect>(&commit.request.command);
      connect != nullptr && !connect->name.empty())
    others_.emplace_back(NameOf{commit.request.actor, connect->name}, index);
  if (!commit.facts.code_hash.empty())
    others_.emplace_back(CodeHash{commit.facts.code_hash}, index);
  if (is_host_change(commit)) others_.emplace_back(HostChange{}, index);

  for_each_occurrence(commit,
                      [&](Topic topic, int times, const auto& subject, auto /*party*/, Time at) {
                        const auto topic_index = static_cast<std::uint32_t>(topic.index());
                        if (at == commit.at) {
                          occurrences_.push_back({topic_index, times});
                        } else {
                          displaced_.push_back({at, {topic_index, times}});
                        }
                        for_each_of<PlayerId>(subject, [&](const PlayerId& player) {
                          if (!player.empty()) subjects_.push_back({topic_index, mention(player)});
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

SegmentRows SegmentBuilder::rows(std::string_view salt, KnownEntries& known) const {
  SegmentRows rows;
  const std::vector<PlayerHash> hashes = hash_players(salt, known, rows.directory);
  for (const auto& [mention, commit] : others_) {
    const auto* use = std::get_if<NameOf>(&mention);
    if (use == nullptr ||
        !known.add(std::hash<std::string>{}(use->player.str() + '\t' + use->name)))
      continue;
    const std::string seen = index_layout::value_of({*use, after_ + commit});
    rows.directory.push_back({index_layout::key_by_player(salt, *use), seen});
    rows.directory.push_back({index_layout::key_by_name(salt, *use), seen});
  }
  // `known` may have been emptied halfway.
  std::ranges::sort(rows.directory, {}, &KeyValue::key);
  const auto repeats = std::ranges::unique(rows.directory, {}, &KeyValue::key);
  rows.directory.erase(repeats.begin(), repeats.end());

  const std::int64_t segment = shape_.segment_of(last_);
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
  boost::unordered_flat_map<std::string_view, PlayerHash, std::hash<std::string_view>> seen{
      players_.size()};
  std::vector<PlayerHash> hashes;
  hashes.reserve(players_.size());
  for (const auto& [offset, size, commit] : players_) {
    const std::string_view id = std::string_view{text_}.substr(offset, size);
    const auto [hashed, is_first] = seen.try_emplace(id, id);
    hashes.push_back(hashed->second);
    if (!is_first || !known.add(hashed->second.bits)) continue;
    const NameOf entry{PlayerId{id}, {}};
    directory.push_back({index_layout::key_by_player(salt, entry),
                         index_layout::value_of({entry, after_ + commit})});
  }
  return hashes;
}

std::vector<KeyValue> SegmentBuilder::posting_rows(const std::vector<PlayerHash>& hashes) const {
  const std::int64_t segment = shape_.segment_of(last_);
  const auto skipped = static_cast<std::uint32_t>(number(after_) % shape_.segment_commits());
  // The bucket, the tag and the block, in one number that sorts by them.
  std::vector<std::uint64_t> postings;
  postings.reserve(players_.size() + parties_.size() + others_.size());
  const auto post = [&](Term term, std::uint32_t commit) {
    postings.push_back(std::uint64_t{term.bucket} << 32U | term.tag << 8U |
                       (skipped + commit - 1) / static_cast<std::uint32_t>(shape_.block_commits));
  };
  for (std::size_t index = 0; index < players_.size(); ++index)
    post(hashes[index].term, players_[index].commit);
  for (const auto& [party, commit] : parties_) post(term_of(party), commit);
  for (const auto& [mention, commit] : others_) post(term_of(mention), commit);
  boost::sort::spreadsort::integer_sort(postings.begin(), postings.end());
  postings.erase(std::ranges::unique(postings).begin(), postings.end());

  std::vector<KeyValue> rows;
  for (std::optional<std::uint32_t> row_bucket; const std::uint64_t posting : postings) {
    const auto bucket = static_cast<std::uint32_t>(posting >> 32U);
    if (std::exchange(row_bucket, bucket) != bucket)
      rows.push_back({index_layout::key_of(shape_, segment, Part::postings, bucket), {}});
    index_layout::append(rows.back().value, {static_cast<std::uint32_t>(posting) >> 8U,
                                             static_cast<std::uint8_t>(posting)});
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
  for (const auto& [topic, mention] : subjects_) counts_of(topic).players.add(hashes[mention].bits);
  return counts;
}

}  // namespace partylog
