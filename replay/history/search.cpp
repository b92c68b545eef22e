#include "replay/history/search.hpp"

#include <fmt/format.h>

#include <partylog/replay/history.hpp>
#include <partylog/replay/past.hpp>

#include "log/text/text.hpp"
#include "replay/history/conditions.hpp"
#include "replay/narration/narrator.hpp"

namespace partylog {
namespace {

void check_can_resume(Log& log, Position after, Position base) {
  if (after < base) {
    throw InputError(fmt::format("the log has been pruned: the commits from {} to {} are gone",
                                 number(after + 1), number(base)));
  }
  if (const Position last = extent_of(log).last; after > last) {
    throw InputError(
        fmt::format("there is no position {}: the log ends at {}", number(after), number(last)));
  }
}

/// The party of `player` just after `position`.
std::optional<PartyId> party_at(Log& log, Index& index, const PlayerId& player, Position base,
                                Position position) {
  const auto moves_them = [&](const Event& event) {
    return removes(event, player) || party_after(event, player, {}).has_value();
  };
  Mentions mentions{log, index, player, base, Commits::with_events};
  const Commit* last = mentions.last_before(position + 1, [&](const Commit& commit) {
    return std::ranges::any_of(commit.events, moves_them);
  });
  std::optional<PartyId> party;
  if (last != nullptr) {
    for (const Event& event : last->events) party = party_after(event, player, party);
  } else if (base > Position{}) {
    const PastStates::Excerpt first = PastStates{log, &index}.after(base, {.players = {player}});
    if (const Party* own = first->player(player).party) party = own->id;
  }
  return party;
}

/// Only the first commit and those that the index has as a `HostChange` set rules.
bool asks_for_rules(const Filter& filter) { return filter.event == "RulesChanged"; }

}  // namespace

std::shared_ptr<Index> index_for(Log& log, const Filter& filter, bool is_needed) {
  log.catch_up();
  const bool narrows = filter.player || filter.party || filter.since || asks_for_rules(filter);
  return narrows || is_needed ? std::make_shared<Index>(log) : std::make_shared<Index>();
}

Search::Search(Log& log, const Filter& filter) : Search(log, index_for(log, filter), filter) {}

Search::Search(Log& log, std::shared_ptr<Index> index, Filter filter)
    : log_(log), index_(std::move(index)), filter_(validated(std::move(filter))) {
  const Position base = base_head_of(log).position;
  if (filter_.after) check_can_resume(log, *filter_.after, base);
  Position start = filter_.since ? index_->before(*filter_.since) : base;
  // Counts that were recorded on closing have the time of the commit before them, which may be the
  // last one before the window.
  if (filter_.counted && start > base) start = index_->before(time_near(log, start));
  passed_ = std::max(filter_.after.value_or(base), start);
  if (filter_.until) {
    const Duration reach = filter_.counted ? limits::refusal_window : Duration{};
    last_time_ = std::min(*filter_.until, Time::max() - reach) + reach;
    window_end_ = index_->past(*filter_.until).value_or(end_);
    end_ = index_->past(last_time_).value_or(end_);
  }
  end_ = std::min(end_, filter_.through.value_or(end_));
  if (!filter_.player) return;
  party_of_player_ = party_at(log, *index_, *filter_.player, base, passed_);
  may_be_known_ = passed_ > Position{};
  own_commits_.emplace(log, *index_, *filter_.player, base);
}

const Commit* Search::next() {
  if (was_at_end_) log_.catch_up();
  was_at_end_ = false;
  while (!is_over_) {
    const Commit* commit = read_next();
    if (commit == nullptr) break;
    has_passed_until_ = filter_.until && commit->at > *filter_.until;
    is_over_ = commit->at > last_time_;
    if (!is_over_ && concerns_player(*commit) && concerns_party(*commit) &&
        meets_conditions(*commit, filter_))
      return commit;
  }
  was_at_end_ = true;
  is_over_ = is_over_ || has_passed_until_;
  return nullptr;
}

const Commit* Search::read_next() {
  if (passed_ >= candidates_end_) {
    const CommitRange candidates = next_candidates();
    is_over_ = candidates.empty();
    if (is_over_) return nullptr;
    passed_ = candidates.after;
    candidates_end_ = candidates.last;
  }
  if (filter_.durable && !is_next_durable()) return nullptr;
  try {
    if (!reader_) reader_.emplace(CommitReader::starting_after(log_, passed_));
    reader_->skip_to(passed_);
    const Commit* commit = reader_->next();
    passed_ = reader_->head().position;
    return commit;
  } catch (const Rewritten&) {
    reader_.reset();
    return read_next();
  }
}

bool Search::is_next_durable() {
  if (passed_ < durable_end_) return true;
  if (reader_) reader_->drop_read_ahead();
  try {
    durable_end_ = log_.durable_end();
  } catch (const Undecodable&) {
    return true;  // The reader reports that damage at the log's end.
  }
  return passed_ < durable_end_;
}

CommitRange Search::next_candidates() {
  const CommitRange rest{passed_, end_};
  if (!filter_.player) {
    if (!filter_.party) {
      if (!asks_for_rules(filter_)) return rest;
      return passed_ == Position{} ? CommitRange{passed_, std::min(passed_ + 1, end_)}
                                   : index_->first_with(HostChange{}, rest);
    }
    return is_open_in_format_1_.value_or(true) ? CommitRange{passed_, std::min(passed_ + 1, end_)}
                                               : index_->first_with(*filter_.party, rest);
  }
  // The player's party changes only in their own commits.
  CommitRange first = index_->first_with(*filter_.player, rest);
  const auto look_earlier_for = [&](const Mention& mention) {
    const Position end = std::min(first.empty() ? end_ : first.after, window_end_);
    const CommitRange earlier = index_->first_with(mention, {passed_, end});
    if (!earlier.empty()) first = earlier;
  };
  if (party_of_player_) look_earlier_for(*party_of_player_);
  if (may_be_known_) look_earlier_for(HostChange{});
  return first;
}

bool Search::concerns_player(const Commit& commit) {
  if (!filter_.player) return true;
  party_before_ = party_of_player_;
  if (names(commit, *filter_.player)) {
    may_be_known_ = true;
    for (const Event& event : commit.events)
      party_of_player_ = partylog::party_after(event, *filter_.player, party_of_player_);
    return true;
  }
  if (is_host_change(commit))
    return may_be_known_ && !commit.refusal &&
           (party_of_player_ || is_player_active(commit.position));
  return party_of_player_ &&
         (std::ranges::count(commit.events, party_of_player_, &Event::party) > 0 ||
          (has_party_refusals_ && commit.party == party_of_player_));
}

bool Search::concerns_party(const Commit& commit) {
  if (!filter_.party) return true;
  const PartyId party = *filter_.party;
  if (commit.format > 1) {
    is_open_in_format_1_ = false;
    return names(commit, party);
  }
  if (!is_open_in_format_1_) {
    is_open_in_format_1_ =
        states_.after(commit.position - 1, {.parties = {party}})->parties.find(party) != nullptr;
  }
  for (const Event& event : commit.events) {
    if (event.party == party) is_open_in_format_1_ = event.as<Disbanded>() == nullptr;
  }
  return names(commit, party) ||
         ((filter_.player || *is_open_in_format_1_) && states_.party_of_refusal(commit) == party);
}

bool Search::is_player_active(Position position) {
  const PlayerId& player = *filter_.player;
  const auto last_own = [&]<class... Kinds>(const Kinds&... /*kinds*/) {
    const Event* last = nullptr;
    own_commits_->last_of_kind(has_event<is_any<Kinds...>>, position, [&](const Commit& commit) {
      for (const Event& event : commit.events)
        last = is_any<Kinds...>(event) && names(event, player) ? &event : last;
      return last != nullptr;
    });
    return last;
  };
  if (const Event* presence = last_own(Connected{}, Gone{})) return is_any<Connected>(*presence);
  if (!was_active_at_base_) {
    const PastStates::Excerpt base = states_.after(states_.commits().base(), {.players = {player}});
    const Player& then = base->player(player);
    was_active_at_base_ = !then.sessions.empty() || then.absence || then.is_queued();
  }
  const Event* queueing = last_own(Queued{}, QueueEnded{}, Matched{});
  return *was_active_at_base_ || (queueing != nullptr && is_any<Queued>(*queueing));
}

std::optional<PartyId> party_after(const Event& event, const PlayerId& player,
                                   std::optional<PartyId> party) {
  const PlayerId* arrival = arrival_by(event);
  if (arrival != nullptr && *arrival == player) return event.party;
  return removes(event, player) ? std::nullopt : party;
}

History::History(Log& log, const Filter& filter) : search_(std::make_unique<Search>(log, filter)) {}

History::History(History&& other) noexcept = default;
History& History::operator=(History&& other) noexcept = default;
History::~History() = default;

const Commit* History::next() { return search_->next(); }

bool History::is_over() const { return search_->is_over(); }

std::string to_sentence(const Commit& commit, const TimeZone& zone) {
  return printable(Narrator{zone, commit.at}.sentence(commit));
}

}  // namespace partylog
