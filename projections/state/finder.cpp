#include "projections/state/finder.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "log/text/text.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {
namespace {

/// How many of a `double`'s leading bits are kept. The first is exact.
constexpr std::array precisions{64, 24, 18, 12};

double rounded_to(int precision, double value) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & UINT64_MAX
                                                                         << (64 - precision));
}

/// Merges sets of parties into the order of a search.
class PartyMerge {
 public:
  explicit PartyMerge(const PartySearch& search) : search_(search) {}

  void add(const std::set<PartyId>& ids, int free_seats) {
    const int first_seats = search_.after_seats.value_or(free_seats);
    if (free_seats < search_.seats || free_seats < first_seats) return;
    const bool goes_on = search_.after != PartyId{} && free_seats == first_seats;
    Run run{&ids, is_backward_ ? ids.end() : ids.begin(), free_seats};
    if (goes_on)
      run.next = is_backward_ ? ids.lower_bound(search_.after) : ids.upper_bound(search_.after);
    if (advance(run)) runs_.push_back(run);
  }

  void visit_each(const Finder::Visit& visit) && {
    std::ranges::make_heap(runs_, std::greater{}, &Run::rank);
    while (!runs_.empty() && visit(runs_.front().id, runs_.front().free_seats)) {
      std::ranges::pop_heap(runs_, std::greater{}, &Run::rank);
      if (advance(runs_.back())) {
        std::ranges::push_heap(runs_, std::greater{}, &Run::rank);
      } else {
        runs_.pop_back();
      }
    }
  }

 private:
  struct Run {
    const std::set<PartyId>* ids;
    /// Where the walk stands, past `id`.
    std::set<PartyId>::const_iterator next;
    int free_seats;
    PartyId id{};
    std::pair<int, std::int64_t> rank{};
  };

  /// False at the run's end.
  bool advance(Run& run) const {
    if (run.next == (is_backward_ ? run.ids->begin() : run.ids->end())) return false;
    run.id = is_backward_ ? *--run.next : *run.next++;
    run.rank = {search_.order == PartyOrder::fullest ? run.free_seats : 0,
                is_backward_ ? -number(run.id) : number(run.id)};
    return true;
  }

  const PartySearch& search_;
  bool is_backward_ = search_.order == PartyOrder::newest;
  std::vector<Run> runs_;
};

}  // namespace

void Finder::Postings::add(PartyId id, int free_seats) {
  by_free_seats[free_seats].insert(id);
  ++size;
}

void Finder::Postings::remove(PartyId id, int free_seats) {
  std::set<PartyId>& ids = by_free_seats.at(free_seats);
  ids.erase(id);
  if (ids.empty()) by_free_seats.erase(free_seats);
  --size;
}

void Finder::edit_postings(const Keys& keys, const auto& edit) {
  edit(all_);
  if (keys.is_open) edit(open_);
  const auto edit_in = [&](auto& index, auto key) {
    const auto found = index.try_emplace(std::move(key)).first;
    edit(found->second);
    if (found->second.size == 0) index.erase(found);
  };
  for (const auto& [key, text] : or_empty(keys.tags)) {
    const std::optional<double> value = finite_number(text);
    if (!value) {
      edit_in(by_text_, std::pair{key, text});
      continue;
    }
    for (const int precision : precisions)
      edit_in(by_number_, std::tuple{key, precision, rounded_to(precision, *value)});
  }
}

void Finder::set(PartyId id, const std::optional<Keys>& keys) {
  const std::optional<Keys> old = keys_of(id);
  if (old == keys) return;
  if (old) {
    edit_postings(*old, [&](Postings& postings) { postings.remove(id, old->free_seats); });
    keys_.erase(id);
  }
  if (!keys) return;
  keys_.emplace(id, *keys);
  edit_postings(*keys, [&](Postings& postings) { postings.add(id, keys->free_seats); });
}

std::optional<Finder::Keys> Finder::keys_of(PartyId id) const {
  const auto found = keys_.find(id);
  return found == keys_.end() ? std::nullopt : std::optional{found->second};
}

const Finder::Postings* Finder::postings_of(const TextMap::value_type& tag) const {
  const auto find_in = [](const auto& index, const auto& key) {
    const auto found = index.find(key);
    return found == index.end() ? nullptr : &found->second;
  };
  const std::optional<double> value = finite_number(tag.second);
  return value ? find_in(by_number_, std::tuple{tag.first, precisions.front(), *value})
               : find_in(by_text_, tag);
}

std::optional<Finder::Sources> Finder::covering(const std::string& key,
                                                const TagRange& range) const {
  constexpr std::size_t most = 100;
  for (const int precision : precisions) {
    auto next = by_number_.lower_bound(
        {key, precision, rounded_to(precision, range.min.value_or(-HUGE_VAL))});
    const auto end = by_number_.upper_bound(
        {key, precision, rounded_to(precision, range.max.value_or(HUGE_VAL))});
    Sources sources;
    for (; next != end && sources.size() < most; ++next) sources.push_back(&next->second);
    if (next == end) return sources;
  }
  return std::nullopt;
}

Finder::Sources Finder::rarest(const PartySearch& search) const {
  const Postings* single = search.open ? &open_ : &all_;
  for (const auto& tag : search.tags) {
    const Postings* postings = postings_of(tag);
    if (postings == nullptr) return {};
    if (postings->size < single->size) single = postings;
  }
  Sources rarest{single};
  std::size_t fewest = single->size;
  for (const auto& [key, range] : search.ranges) {
    std::optional<Sources> sources = covering(key, range);
    if (!sources) continue;
    std::size_t covered = 0;
    for (const Postings* postings : *sources) covered += postings->size;
    if (covered >= fewest) continue;
    rarest = *std::move(sources);
    fewest = covered;
  }
  return rarest;
}

void Finder::for_each_candidate(const PartySearch& search, const Visit& visit,
                                const std::optional<std::set<PartyId>>& among) const {
  Postings chosen;
  if (among) {
    for (const PartyId id : *among) {
      if (const std::optional<Keys> keys = keys_of(id)) chosen.add(id, keys->free_seats);
    }
  }
  PartyMerge merge{search};
  for (const Postings* postings : among ? Sources{&chosen} : rarest(search)) {
    for (const auto& [free_seats, ids] : postings->by_free_seats) merge.add(ids, free_seats);
  }
  std::move(merge).visit_each(visit);
}

}  // namespace partylog
