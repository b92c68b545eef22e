#include "engine/matching/tickets/match_search.hpp"

#include "engine/tuning.hpp"

namespace partylog {

MatchSearch::Seating::Seating(const Candidate& first, int total)
    : first_(&first),
      total_(total),
      completing_(static_cast<std::size_t>(total - first.size()) + 1) {}

void MatchSearch::Seating::offer(const Candidate& partner) {
  if (is_full() || !partner.takes(total_)) return;
  const std::size_t size = partner.players.size();
  for (std::size_t filled = completing_.size() - 1; filled >= size; --filled) {
    const bool completes = filled == size || completing_[filled - size] != nullptr;
    if (completes && completing_[filled] == nullptr) completing_[filled] = &partner;
  }
}

Candidates MatchSearch::Seating::lineup() const {
  Candidates lineup{first_};
  for (std::size_t left = completing_.size() - 1; left > 0; left -= lineup.back()->players.size())
    lineup.push_back(completing_[left]);
  return lineup;
}

MatchSearch::MatchSearch(const Candidate& first) : first_(first), top_(first.largest()) {
  if (first.takes(top_)) groups_.push_back({{first, top_}});
  is_done_ = groups_.empty() || groups_.front().largest.is_full();
}

bool MatchSearch::suits(const Candidate& partner) const {
  const int least = std::max({first_.least(), partner.least(), first_.size() + partner.size()});
  return least <= std::min(top_, partner.most()) && first_.agrees_with(partner);
}

void MatchSearch::offer(const Candidate& partner) {
  bool has_group = false;
  for (Group& group : groups_) has_group = offer_to(group, partner) || has_group;
  if (!has_group && groups_.size() < limits::match_groups) {
    Group& group = groups_.emplace_back(Group{{first_, top_}});
    offer_to(group, partner);
    for (const Candidate* earlier : partners_) offer_to(group, *earlier);
  }
  partners_.push_back(&partner);
  is_done_ = is_done_ || partners_.size() == limits::match_partners;
}

bool MatchSearch::offer_to(Group& group, const Candidate& partner) {
  int& alike = group.players_by_shape[{partner.size(), partner.least(), partner.most(),
                                       partner.settings->count_multiple}];
  if (!std::ranges::all_of(group.members,
                           [&](const Candidate* member) { return member->agrees_with(partner); }))
    return false;
  if (alike + partner.size() > top_ - first_.size() ||
      group.members.size() == limits::match_group_partners)
    return true;
  alike += partner.size();
  group.members.push_back(&partner);
  group.largest.offer(partner);
  is_done_ = is_done_ || group.largest.is_full();
  return true;
}

Candidates MatchSearch::best() const {
  for (int total = top_; total >= first_.least(); total -= first_.settings->count_multiple) {
    for (const Group& group : groups_) {
      Seating seating{first_, total};
      for (const Candidate* partner : group.members) seating.offer(*partner);
      if (seating.is_full()) return seating.lineup();
    }
  }
  return {};
}

}  // namespace partylog
