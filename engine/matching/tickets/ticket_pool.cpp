#include "engine/matching/tickets/ticket_pool.hpp"

#include <numeric>

namespace partylog {
namespace {

int players_in(const Candidates& lineup) {
  return std::transform_reduce(lineup.begin(), lineup.end(), 0, std::plus{},
                               std::mem_fn(&Candidate::size));
}

/// A query must accept all of an entry's players, so the first stands for them.
const Properties& properties_of(const Candidate& candidate) {
  static const Properties none;
  return candidate.players.front() ? *candidate.players.front() : none;
}

}  // namespace

void TicketPool::add(Candidate candidate) {
  const EntryId entry = candidate.entry;
  remove(entry);
  const Candidate& kept = candidates_.emplace(entry, std::move(candidate)).first->second;
  for (Key& key : keys_of(kept)) postings_[std::move(key)][entry] = &kept;
  for (const auto& [name, value] : properties_of(kept).numeric_properties)
    numbers_[{kept.settings->mode, kept.settings->game_mode, name, {}}].emplace(value, entry);
  new_.insert(entry);
}

void TicketPool::remove(EntryId entry) {
  const auto removed = candidates_.extract(entry);
  if (!removed) return;
  const auto erase_from = [](auto& index, const Key& key, const auto& element) {
    const auto list = index.find(key);
    list->second.erase(element);
    if (list->second.empty()) index.erase(list);
  };
  const Settings& settings = *removed.mapped().settings;
  for (const Key& key : keys_of(removed.mapped())) erase_from(postings_, key, entry);
  for (const auto& [name, value] : properties_of(removed.mapped()).numeric_properties)
    erase_from(numbers_, {settings.mode, settings.game_mode, name, {}}, std::pair{value, entry});
  new_.erase(entry);
}

std::optional<Match> TicketPool::match_next() {
  const Candidate& first = candidates_.at(new_.extract(new_.begin()).value());
  Candidates lineup = search(first, region_of(first));
  if (first.settings->allow_cross_region && players_in(lineup) < first.most()) {
    Candidates wider = search(first, any_region_of(first));
    if (players_in(wider) > players_in(lineup)) lineup = std::move(wider);
  }
  if (lineup.empty()) return std::nullopt;
  Match match;
  std::ranges::transform(lineup, std::back_inserter(match.entries), &Candidate::entry);
  std::ranges::sort(match.entries);
  match.match = std::to_string(number(match.entries.front()));
  for (const EntryId entry : match.entries) remove(entry);
  return match;
}

Candidates TicketPool::search(const Candidate& first, const Key& pool) const {
  const Postings& in_pool = postings_.at(pool);
  const Postings& fewest = with_texts_for(first, in_pool);
  const auto offer = [&](MatchSearch& search, const Candidate& partner, bool is_in_pool) {
    if (&partner != &first && search.suits(partner) &&
        (is_in_pool || in_pool.contains(partner.entry)))
      search.offer(partner);
  };
  // Going by age is quick if many suit it, and going by a range if few do. So it takes turns.
  MatchSearch by_age{first};
  auto next = fewest.begin();
  for (std::size_t turn = 16; next != fewest.end() && !by_age.is_done(); turn *= 4) {
    if (const auto few = with_numbers_for(first, turn)) {
      MatchSearch by_range{first};
      for (auto entry = few->begin(); entry != few->end() && !by_range.is_done(); ++entry)
        offer(by_range, candidates_.at(*entry), false);
      return by_range.best();
    }
    for (std::size_t left = turn; left > 0 && next != fewest.end() && !by_age.is_done(); --left)
      offer(by_age, *next++->second, &fewest == &in_pool);
  }
  return by_age.best();
}

const TicketPool::Postings& TicketPool::with_texts_for(const Candidate& first,
                                                       const Postings& in_pool) const {
  static const Postings none;
  const Postings* fewest = &in_pool;
  for (auto& [name, text] : first.query.required_texts()) {
    // These two may come from the settings, which have no postings.
    if (name == "region" || name == "game_mode") continue;
    const auto found = postings_.find(
        {first.settings->mode, first.settings->game_mode, std::move(name), std::move(text)});
    const Postings& having = found != postings_.end() ? found->second : none;
    if (having.size() < fewest->size()) fewest = &having;
  }
  return *fewest;
}

std::optional<std::vector<EntryId>> TicketPool::with_numbers_for(const Candidate& first,
                                                                 std::size_t most) const {
  for (const auto& [name, range] : first.query.required_ranges()) {
    std::vector<EntryId> entries;
    const auto found = numbers_.find({first.settings->mode, first.settings->game_mode, name, {}});
    if (found == numbers_.end()) return entries;
    for (auto next = found->second.lower_bound({range.least, EntryId{}});
         next != found->second.end() && next->first <= range.most && entries.size() <= most; ++next)
      entries.push_back(next->second);
    if (entries.size() > most) continue;
    std::ranges::sort(entries);
    return entries;
  }
  return std::nullopt;
}

TicketPool::Key TicketPool::region_of(const Candidate& candidate) {
  const Settings& settings = *candidate.settings;
  return {settings.mode, settings.game_mode, "", settings.region};
}

TicketPool::Key TicketPool::any_region_of(const Candidate& candidate) {
  return {candidate.settings->mode, candidate.settings->game_mode, "", std::nullopt};
}

std::vector<TicketPool::Key> TicketPool::keys_of(const Candidate& candidate) {
  const Settings& settings = *candidate.settings;
  std::vector keys{region_of(candidate)};
  if (settings.allow_cross_region) keys.push_back(any_region_of(candidate));
  for (const auto& [name, text] : properties_of(candidate).string_properties)
    keys.emplace_back(settings.mode, settings.game_mode, name, text);
  return keys;
}

}  // namespace partylog
