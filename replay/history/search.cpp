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
std::optional<PartyId> party_at(CommitCache& commits, const PlayerId& player, Position position) {
  const auto moves_them = [&](const Event& event) {
    return removes(event, player) || party_after(event, player, {}).has_value();
  };
  Mentions mentions{commits, player, Commits::with_events};
  const Commit* last = mentions.last_before(position + 1, [&](const Commit& commit) {
    return std::ranges::any_of(commit.events, moves_them);
  });
  std::optional<PartyId> party;
  if (last != nullptr) {
    for (const Event& event : last->events) party = party_after(event, player, party);
  } else if (commits.base() > Position{}) {
    const PastStates::Excerpt first =
        PastStates{commits}.after(commits.base(), {.players = {player}});
    if (const Party* own = first->player(player).party) party = own->id;
  }
  return party;
}

/// Only the first commit and those that the index has as a `HostChange` set rules.
bool asks_for_rules(const Filter& filter) { return filter.event == "RulesChanged"; }

}  // namespace

MatchFilter::MatchFilter(CommitCache& commits, std::string match) : match_(std::move(match)) {
  if (match_.empty()) return;
  commits.for_each_with(MatchName{match_}, {commits.base(), extent_of(commits.log()).last},
                        Commits::with_events, [&](const auto& commit) {
                          for_each_of<EntryId>(commit->events,
                                               [&](EntryId entry) { entries_.insert(entry); });
                          return true;
                        });
}

bool MatchFilter::keeps(const Commit& commit) const {
  const auto queues_one = [&](const Event& event) {
    return is_any<Queued>(event) && entries_.contains(event.as<Queued>()->entry);
  };
  return match_.empty() || match_in(commit) == match_ ||
         std::ranges::any_of(commit.events, queues_one);
}

Index index_for(Log& log, const Filter& filter, bool is_needed) {
  log.catch_up();
  const bool narrows = filter.player || filter.party || filter.since || !filter.match.empty() ||
                       asks_for_rules(filter);
  return narrows || is_needed ? Index{log} : Index{};
}

Search::Search(Log& log, const Filter& filter)
    : Search(std::make_unique<CommitCache>(log, index_for(log, filter)), filter) {}

Search::Search(std::unique_ptr<CommitCache> own, const Filter& filter) : Search(*own, filter) {
  own_cache_ = std::move(own);
}

Search::Search(CommitCache& commits, Filter filter)
    : commits_(commits), filter_(validated(std::move(filter))) {
  Index& index = commits.index();
  const Position base = commits.base();
  if (filter_.after) check_can_resume(log_, *filter_.after, base);
  Position start = filter_.since ? index.before(*filter_.since) : base;
  // Counts that were recorded on closing have the time of the commit before them, which may be the
  // last one before the window.
  if (filter_.counted && start > base) start = index.before(time_near(log_, start));
  passed_ = std::max(filter_.after.value_or(base), start);
  if (filter_.until) {
    const Duration reach = filter_.counted ? limits::refusal_window : Duration{};
    last_time_ = std::min(*filter_.until, Time::max() - reach) + reach;
    window_end_ = index.past(*filter_.until).value_or(end_);
    end_ = index.past(last_time_).value_or(end_);
  }
  end_ = std::min(end_, filter_.through.value_or(end_));
  match_ = {commits, filter_.match};
  if (!filter_.player) return;
  party_of_player_ = party_at(commits, *filter_.player, passed_);
  may_be_known_ = passed_ > Position{};
  own_commits_.emplace(commits, *filter_.player);
}

const Commit* Search::next() {
  if (was_at_end_) log_.catch_up();
  was_at_end_ = false;
  while (!is_over_) {
    const Commit* commit = read_next();
    if (commit == nullptr) break;
    has_passed_until_ = filter_.until && commit->at > *filter_.until;
    is_over_ = commit->at > last_time_;
    if (!is_over_ && concerns_player(*commit) && concerns_party(*commit) && match_.keeps(*commit) &&
        meets_conditions(*commit, filter_))
      return commit;
  }
  was_at_end_ = true;
  is_over_ = is_over_ || has_passed_until_;
  return nullptr;
}

const Commit* Search::read_next() try {
  if (const Commit* found = look_up_next()) return found;
  is_over_ = passed_ >= end_;
  if (is_over_ || (filter_.durable && !is_next_durable())) return nullptr;
  if (!reader_) reader_.emplace(CommitReader::starting_after(log_, passed_));
  reader_->skip_to(passed_);
  const Commit* commit = reader_->next();
  passed_ = reader_->head().position;
  return commit;
} catch (const Rewritten&) {
  reader_.reset();
  forget();
  return read_next();
}

const Commit* Search::look_up_next() {
  for (;;) {
    const CommitRange covered = commits_.index().covered();
    const Position last =
        std::min({covered.last, end_, passed_ < window_end_ ? window_end_ : end_});
    if (passed_ < covered.after || passed_ >= last) return nullptr;
    const std::vector<Mention> mentions = watched();
    if (mentions.empty()) return nullptr;
    looked_up_ = commits_.first_with(mentions, {passed_, last}, Commits::all);
    passed_ = looked_up_ ? looked_up_->position : last;
    if (looked_up_) return looked_up_.get();
  }
}

void Search::forget() {
  commits_.forget();
  if (filter_.player) own_commits_.emplace(commits_, *filter_.player);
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

std::vector<Mention> Search::watched() const {
  std::vector<Mention> mentions;
  if (filter_.player) {
    // Their party changes only in their own commits.
    mentions.emplace_back(*filter_.player);
    if (passed_ >= window_end_) return mentions;
    if (party_of_player_) mentions.emplace_back(*party_of_player_);
    if (may_be_known_) mentions.emplace_back(HostChange{});
  } else if (filter_.party) {
    if (!is_open_in_format_1_.value_or(true)) mentions.emplace_back(*filter_.party);
  } else if (!filter_.match.empty()) {
    mentions.emplace_back(MatchName{filter_.match});
    mentions.insert(mentions.end(), match_.entries().begin(), match_.entries().end());
  } else if (asks_for_rules(filter_) && passed_ > Position{}) {
    mentions.emplace_back(HostChange{});
  }
  return mentions;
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

bool Search::is_player_active(Position position) try {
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
    const PastStates::Excerpt base = states_.after(commits_.base(), {.players = {player}});
    const Player& then = base->player(player);
    was_active_at_base_ = !then.sessions.empty() || then.absence || then.is_queued();
  }
  const Event* queueing = last_own(Queued{}, QueueEnded{}, Matched{});
  return *was_active_at_base_ || (queueing != nullptr && is_any<Queued>(*queueing));
} catch (const Rewritten&) {
  forget();
  return is_player_active(position);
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
