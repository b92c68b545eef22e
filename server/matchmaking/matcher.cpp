#include "server/matchmaking/matcher.hpp"

#include <numeric>

namespace partylog::server {
namespace {

int players_in(const Lineup& lineup) {
  return std::transform_reduce(lineup.begin(), lineup.end(), 0, std::plus{},
                               std::mem_fn(&Candidate::size));
}

}  // namespace

void Matcher::add(Candidate candidate) {
  const EntryId entry = candidate.entry;
  remove(entry);
  const Candidate& kept = candidates_.emplace(entry, std::move(candidate)).first->second;
  for (Term& term : terms_of(kept)) postings_[std::move(term)][entry] = &kept;
  new_.insert(entry);
}

void Matcher::remove(EntryId entry) {
  const auto removed = candidates_.extract(entry);
  if (!removed) return;
  for (const Term& term : terms_of(removed.mapped())) {
    const auto postings = postings_.find(term);
    postings->second.erase(entry);
    if (postings->second.empty()) postings_.erase(postings);
  }
  new_.erase(entry);
}

std::optional<Match> Matcher::match_next(const std::function<bool(EntryId)>& is_available) {
  const Candidate& first = candidates_.at(new_.extract(new_.begin()).value());
  if (!is_available(first.entry)) return std::nullopt;
  Lineup lineup = search(first, region_of(first), is_available);
  if (first.settings->allow_cross_region && players_in(lineup) < first.most()) {
    Lineup wider = search(first, any_region_of(first), is_available);
    if (players_in(wider) > players_in(lineup)) lineup = std::move(wider);
  }
  if (lineup.empty()) return std::nullopt;
  Match match;
  std::ranges::transform(lineup, std::back_inserter(match.entries), &Candidate::entry);
  std::ranges::sort(match.entries);
  match.match = std::to_string(number(match.entries.front()));
  return match;
}

Lineup Matcher::search(const Candidate& first, const Term& pool,
                       const std::function<bool(EntryId)>& is_available) const {
  static const Postings none;
  const Postings& in_pool = postings_.at(pool);
  const Postings* fewest = &in_pool;
  for (auto& [key, text] : first.query.required_texts()) {
    // These two may come from the settings, which have no postings.
    if (key == "region" || key == "game_mode") continue;
    const auto found = postings_.find(
        {first.settings->mode, first.settings->game_mode, std::move(key), std::move(text)});
    const Postings& having = found != postings_.end() ? found->second : none;
    if (having.size() < fewest->size()) fewest = &having;
  }
  MatchSearch search{first};
  for (auto next = fewest->begin(); next != fewest->end() && !search.is_done(); ++next) {
    const auto& [entry, partner] = *next;
    if (partner != &first && search.suits(*partner) &&
        (fewest == &in_pool || in_pool.contains(entry)) && is_available(entry))
      search.offer(*partner);
  }
  return search.best();
}

Matcher::Term Matcher::region_of(const Candidate& candidate) {
  const Settings& settings = *candidate.settings;
  return {settings.mode, settings.game_mode, "", settings.region};
}

Matcher::Term Matcher::any_region_of(const Candidate& candidate) {
  return {candidate.settings->mode, candidate.settings->game_mode, "", std::nullopt};
}

std::vector<Matcher::Term> Matcher::terms_of(const Candidate& candidate) {
  const Settings& settings = *candidate.settings;
  std::vector terms{region_of(candidate)};
  if (settings.allow_cross_region) terms.push_back(any_region_of(candidate));
  // A query must accept all of an entry's players, so the first stands for them.
  if (const auto& properties = candidate.players.front()) {
    for (const auto& [key, text] : properties->string_properties)
      terms.emplace_back(settings.mode, settings.game_mode, key, text);
  }
  return terms;
}

}  // namespace partylog::server
