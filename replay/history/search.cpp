#include "replay/history/search.hpp"

#include "engine/validation.hpp"
#include "projections/snapshot/rebuild.hpp"

namespace partylog {

Index shared_index(Log& log) {
  try {
    return std::make_shared<std::vector<Run>>(load_index(log));
  } catch (const Outage&) {
    throw;
  } catch (const StoreError&) {
    return std::make_shared<std::vector<Run>>();
  }
}

Search::Search(Log& log, Index index, Filter filter, std::string code_hash)
    : log_(log),
      index_(std::move(index)),
      filter_(std::move(filter)),
      code_hash_(std::move(code_hash)) {
  if (filter_.party) subject_ = Mention::of(*filter_.party);
  if (!code_hash_.empty()) subject_ = Mention::of_code(code_hash_);
  if (!filter_.player) {
    reader_.emplace(log, base_of(log).head);
    return;
  }
  validate_player("the player", *filter_.player);
  player_ = Mention::of(*filter_.player);
  const Projection beginning = beginning_of(log);
  if (const Party* party = beginning.state->player(*filter_.player).party)
    set_party_of_player(party->id);
  reader_.emplace(log, beginning.head);
}

const Commit* Search::next(Position end) {
  if (was_at_end_) log_.catch_up();
  was_at_end_ = false;
  while (!is_over_) {
    skip_runs(end);
    if (is_over_ || reader_->head().position + 1 >= end) return nullptr;
    const Commit* commit = reader_->next();
    if (commit == nullptr) break;
    is_over_ = filter_.until && commit->at > *filter_.until;
    if (!is_over_ && follow_player(*commit) && keeps(*commit)) return commit;
  }
  was_at_end_ = true;
  return nullptr;
}

void Search::skip_runs(Position end) {
  const Head* head = &reader_->head();
  for (; next_run_ < index_->size(); ++next_run_) {
    const Run& run = (*index_)[next_run_];
    if (run.after.position > head->position || head->position >= end) break;
    if (run.after != *head) continue;
    is_over_ = filter_.until && run.first_at > *filter_.until;
    if (is_over_ || may_matter(run)) break;
    head = &run.head;
  }
  if (head != &reader_->head()) reader_.emplace(log_, *head);
}

bool Search::may_matter(const Run& run) const {
  if (player_ && run.may_have(*player_)) return true;
  if (filter_.since && run.last_at < *filter_.since) return false;
  if (subject_ && !run.may_have(*subject_)) return false;
  return !player_ || (party_of_player_ && run.may_have(mention_of_party_));
}

bool Search::keeps(const Commit& commit) const {
  return (!filter_.since || commit.at >= *filter_.since) && (!filter_.refused || commit.refusal) &&
         (!filter_.party || names(commit, *filter_.party)) &&
         (code_hash_.empty() || commit.facts.code_hash == code_hash_);
}

bool Search::follow_player(const Commit& commit) {
  if (!filter_.player) return true;
  const PlayerId& player = *filter_.player;
  if (!names(commit, player)) {
    return party_of_player_ &&
           std::ranges::count(commit.events, party_of_player_, &Event::party) > 0;
  }
  for (const Event& event : commit.events) {
    const PlayerId* arrival = arrival_by(event);
    if (arrival != nullptr && *arrival == player) set_party_of_player(event.party);
    if (removes(event, player)) set_party_of_player({});
  }
  return true;
}

void Search::set_party_of_player(std::optional<PartyId> party) {
  party_of_player_ = party;
  if (party) mention_of_party_ = Mention::of(*party);
}

}  // namespace partylog
