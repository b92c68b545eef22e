#include "engine/matching/matcher.hpp"

#include "engine/matching/tickets/candidates.hpp"
#include "log/describe/describe.hpp"

namespace partylog {

Matcher::Matcher(const State& state, bool by_settings)
    : state_(state), by_settings_(by_settings), pass_(pass_from(state.time + Duration{1})) {
  agenda_.set_rules(state.rules);
  state.entries.for_each([&](const Entry& entry) {
    if (by_settings || !entry.queue().empty()) entries_.insert(entry.id);
  });
  agenda_.reserve(entries_.size());
  state.matches.for_each([&](const LiveMatch& match) {
    if (match.backfilling) open_matches_.insert(match.id);
  });
  take_up_all();
  plan();
}

void Matcher::follow(const Commit& commit) {
  // What its own commit leaves open belongs to the same pass.
  if (!has_to_take_up())
    pass_ = pass_from(commit.at + Duration{is_by_matcher(commit.request) ? 0 : 1});
  for (const Event& event : commit.events) follow(event);
  plan();
}

void Matcher::follow(const Event& event) {
  std::visit(
      [&]<class Kind>(const Kind& change) {
        if constexpr (is_one_of<Kind, Queued>) {
          if (!by_settings_ && state_.entries.find(change.entry)->queue().empty()) return;
          entries_.insert(entries_.end(), change.entry);
          stale_entries_.push_back(change.entry);
        } else if constexpr (is_one_of<Kind, QueueEnded, Matched>) {
          entries_.erase(change.entry);
          drop(change.entry);
        } else if constexpr (is_one_of<Kind, EntryHeld>) {
          drop(change.entry);
        } else if constexpr (is_one_of<Kind, EntryReturned>) {
          stale_entries_.push_back(change.entry);
        } else if constexpr (is_one_of<Kind, WentOffline, Returned, ProfileRedacted>) {
          look_again_at(change.player);
        } else if constexpr (is_one_of<Kind, BackfillOpened, MatchFilled, MatchLeft, MatchEnded>) {
          stale_matches_.insert(change.match);
        } else if constexpr (is_one_of<Kind, Resumed>) {
          take_up_all();
        } else if constexpr (is_one_of<Kind, RulesChanged>) {
          if (std::exchange(match_offline_, change.rules.match_offline) !=
                  change.rules.match_offline ||
              change.rules.queues != agenda_.rules().queues)
            take_up_all();
          agenda_.set_rules(change.rules);
        }
      },
      event.change);
}

void Matcher::drop(EntryId entry) {
  agenda_.remove(entry, pass_);
  tickets_.remove(entry);
}

void Matcher::look_again_at(const PlayerId& player) {
  if (entries_.empty()) return;
  if (const Player& found = state_.player(player); found.is_queued())
    stale_entries_.push_back(found.ticket->entry);
}

void Matcher::take_up_all() {
  if (!entries_.empty()) all_after_ = EntryId{};
  stale_matches_.insert(open_matches_.begin(), open_matches_.end());
}

Finding Matcher::step(Time now) {
  Finding finding;
  if (!has_to_take_up()) {
    finding = agenda_.step(now);
  } else if (all_after_) {
    const auto next = entries_.upper_bound(*all_after_);
    all_after_ = next != entries_.end() ? std::optional{*next} : std::nullopt;
    if (all_after_) finding = take_up(*all_after_, now, false);
  } else if (!stale_entries_.empty()) {
    finding = take_up(stale_entries_.front(), now, true);
    stale_entries_.pop_front();
  } else if (!stale_matches_.empty()) {
    take_up(stale_matches_.extract(stale_matches_.begin()).value(), now);
  } else if (std::optional<Match> match = tickets_.match_next()) {
    finding = *std::move(match);
  }
  plan();
  return finding;
}

Finding Matcher::take_up(EntryId id, Time now, bool rouses) {
  drop(id);
  const Entry* entry = state_.entries.find(id);
  if (entry == nullptr || entry->confirm_by) return {};
  if (entry->queue().empty()) {
    if (!by_settings_ || !state_.can_match(*entry)) return {};
    if (std::optional<Candidate> candidate = candidate_for(*entry, state_))
      tickets_.add(*std::move(candidate));
    return {};
  }
  const QueueRules* queue = queue_named(state_.rules, entry->queue());
  std::optional<Contender> contender =
      queue != nullptr ? contender_for(*entry, *queue, state_) : std::nullopt;
  if (!contender) return FailQueue{id, "the rules of its queue no longer allow it"};
  if (queue->matcher == MatchedBy::engine && state_.can_match(*entry))
    agenda_.add(*std::move(contender), now, rouses);
  return {};
}

void Matcher::take_up(const std::string& id, Time now) {
  agenda_.remove(id);
  const LiveMatch* match = state_.matches.find(id);
  if (match == nullptr || !match->backfilling) {
    open_matches_.erase(id);
    return;
  }
  open_matches_.insert(id);
  const QueueRules* queue = queue_named(state_.rules, match->queue);
  if (std::optional<OpenMatch> open =
          queue != nullptr ? open_match_for(*match, *queue, state_) : std::nullopt)
    agenda_.add(*std::move(open), now);
}

bool Matcher::has_to_take_up() const {
  return all_after_ || !stale_entries_.empty() || !stale_matches_.empty() ||
         tickets_.has_new_entries();
}

void Matcher::plan() { next_due_ = has_to_take_up() ? pass_ : agenda_.next_due(); }

}  // namespace partylog
