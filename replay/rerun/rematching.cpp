#include "replay/rerun/rematching.hpp"

#include <absl/hash/hash.h>

#include "engine/config/rule_text.hpp"
#include "log/text/text.hpp"
#include "projections/waits.hpp"
#include "replay/narration/wording.hpp"
#include "replay/rerun/sandbox.hpp"

namespace partylog {

void Rematching::before(const Commit& commit, const State& state) {
  // The timers of a pass's own time come before it.
  const bool is_timer = std::holds_alternative<Timeout>(commit.request.command);
  // No pass has run while the host was down.
  const bool is_restart = std::holds_alternative<Resume>(commit.request.command);
  catch_up(state, is_restart ? state.time : commit.at - Duration{is_timer ? 1 : 0});
  pass_ = pass_from(commit.at + Duration{1});
  note_events(commit, state);
}

void Rematching::note_fork(const Commit& recorded, const Commit& again, const State& forked) {
  const auto was = std::ranges::find_if(recorded.events, is_any<Queued>);
  const auto anew = std::ranges::find_if(again.events, is_any<Queued>);
  if (was == recorded.events.end() || anew == again.events.end()) return;
  const Queued& queued = *was->as<Queued>();
  const Entry& entry = *forked.entries.find(anew->as<Queued>()->entry);
  const QueueRules* queue = queue_named(forked.rules, entry.queue());
  if (queue != nullptr && entry.id == queued.entry &&
      !std::ranges::equal(queued.tickets, entry.tickets, {}, &TicketHolder::player,
                          &TicketHolder::player))
    regrouped_[entry.id] = contender_for(entry, *queue, forked);
}

void Rematching::catch_up(const State& state, Time time) {
  if (std::exchange(has_new_rules_, false)) adopt_rules(state);
  for (const EntryId id : std::exchange(stale_, {})) take_up(id, state);
  while (agenda_.next_due().value_or(Time::max()) <= time) {
    const Time now = agenda_.next_due().value_or(time);
    if (!expiries_.empty() && expiries_.begin()->first <= now) {
      withdraw(expiries_.extract(expiries_.begin()).value().second);
    } else if (const Finding found = agenda_.step(std::max(now, pass_ - match_interval));
               std::holds_alternative<Match>(found)) {
      count(std::get<Match>(found), now, true, &Known::anew, &Tallies::anew);
    }
  }
}

void Rematching::adopt_rules(const State& state) {
  pass_ = std::max(pass_, pass_from(state.time + Duration{1}));
  const RuleChanges changes = changes_for(state.rules, question_.changes);
  const Rules rules = rules_for_rerun(state.rules, changes);
  for (const auto& change : changes) {
    if (const std::string queue = queue_of_rule(change.first); !queue.empty()) queues_[queue];
  }
  if (rules.queues != agenda_.rules().queues) {
    // Only those that the log still has can be looked at under the new rules.
    for (const auto& known : entries_) withdraw(known.first);
    std::ranges::transform(state.entries.sorted(), std::back_inserter(stale_), &Entry::id);
  }
  agenda_.set_rules(rules);
}

void Rematching::take_up(EntryId id, const State& state) {
  const Entry* entry = state.entries.find(id);
  const auto tallies = entry != nullptr ? queues_.find(std::string{entry->queue()}) : queues_.end();
  if (tallies == queues_.end()) return;
  const auto [found, is_new] = entries_.try_emplace(id, Known{state.position, *entry});
  Known& known = found->second;
  if (is_new) {
    const bool is_in_window = entry->queued_at >= question_.since.value_or(entry->queued_at);
    tallies->second.entries += is_in_window ? 1 : 0;
    known.is_in_scope = is_in_window &&
                        (!question_.player || names(entry->tickets, *question_.player)) &&
                        (!question_.party || entry->party == question_.party);
    known.rating = contender_for(*entry, {.team_size = limits::match_players}, state)
                       .value_or(Contender{})
                       .rating;
    for (const TicketHolder& holder : entry->tickets)
      withdraw(std::exchange(last_entry_[holder.player], id));
  }
  withdraw(id);
  const QueueRules* queue = queue_named(agenda_.rules(), entry->queue());
  if (known.anew || queue == nullptr ||
      (!agenda_.rules().match_offline && state.lacks_a_player(*entry)))
    return;
  std::optional<Contender> contender =
      regrouped_.contains(id) ? regrouped_.at(id) : contender_for(*entry, *queue, state);
  if (contender) agenda_.add(*std::move(contender), pass_);
}

void Rematching::note_events(const Commit& commit, const State& state) {
  for (const Event& event : commit.events) {
    if (is_any<RulesChanged>(event)) has_new_rules_ = true;
    if (is_any<Resumed>(event))
      std::ranges::transform(state.entries.sorted(), std::back_inserter(stale_), &Entry::id);
    if (const auto* queued = event.as<Queued>()) stale_.push_back(queued->entry);
    if (const auto* ended = event.as<QueueEnded>()) withdraw(ended->entry);
    if (const auto* matched = event.as<Matched>();
        matched != nullptr && agenda_.find(matched->entry) != nullptr)
      expiries_.emplace(entries_.at(matched->entry).entry.expires_at.value_or(Time::max()),
                        matched->entry);
    if (is_any<MatchFormed, MatchFilled>(event))
      count(std::get<Match>(commit.request.command), commit.at, is_any<MatchFormed>(event),
            &Known::recorded, &Tallies::recorded);
    if (is_any<WentOffline, Returned>(event)) {
      for_each_of<PlayerId>(event, [&](const PlayerId& id) {
        if (const Player& player = state.player(id); player.is_queued())
          stale_.push_back(player.ticket->entry);
      });
    }
  }
}

void Rematching::withdraw(EntryId id) { agenda_.remove(id, pass_); }

void Rematching::count(const Match& match, Time at, bool is_new, std::optional<Fate> Known::* fate,
                       Tally Tallies::* tally) {
  if (!entries_.contains(match.entries.front())) return;
  Tally& sums = queues_.at(std::string{entries_.at(match.entries.front()).entry.queue()}).*tally;
  std::size_t company = 0;
  for (const EntryId id : match.entries) company += absl::HashOf(number(id));
  std::vector<double> ratings;
  std::vector<double> means;
  for (const std::vector<EntryId>& team : match.teams) {
    TeamLoad load;
    for (const EntryId id : team) {
      Known& known = entries_.at(id);
      Contender own{.size = static_cast<int>(known.entry.tickets.size()), .rating = known.rating};
      if (fate == &Known::anew && regrouped_.contains(id)) own = regrouped_.at(id).value_or(own);
      load = {load.players + own.size, load.ratings + own.size * ratings.emplace_back(own.rating)};
      if (known.*fate) continue;
      known.*fate = {at - known.entry.queued_at, company};
      if (known.entry.queued_at >= question_.since.value_or(Time::min()))
        sums.waits.push_back(at - known.entry.queued_at);
    }
    if (load.players > 0) means.push_back(load.ratings / load.players);
  }
  if (!is_new || at < question_.since.value_or(at)) return;
  ++sums.matches;
  sums.rating_gaps += std::ranges::max(ratings) - std::ranges::min(ratings);
  sums.team_gaps += std::ranges::max(means) - std::ranges::min(means);
}

Matchmaking Rematching::Tally::summary() && {
  Waits all{std::move(waits)};
  const auto count = static_cast<double>(std::max<std::int64_t>(matches, 1));
  return {std::ssize(all.all), all.percentile(50), all.percentile(90), rating_gaps / count,
          team_gaps / count};
}

std::optional<Divergence> Rematching::divergence_of(const Known& known) {
  const auto& [position, entry, rating, is_in_scope, recorded, anew] = known;
  std::string how = recorded ? "only in the log" : "only in the fork";
  if (recorded && anew) how = anew->wait < recorded->wait ? "sooner" : "later";
  if (recorded && anew && anew->wait == recorded->wait)
    how = anew->company == recorded->company ? "" : "with others";
  if (!is_in_scope || (!recorded && !anew) || how.empty()) return std::nullopt;
  const std::string whose = printable(
      fmt::format("entry {} of {}", entry.id, listed(entry.tickets, &TicketHolder::player)));
  const auto told = [&](const std::optional<Fate>& fate) {
    return Outcome{.text = whose +
                           (fate ? " got a match after " + roughly(fate->wait) : " got no match")};
  };
  const Request request{entry.tickets.front().player,
                        entry.party ? Command{Queue{*entry.settings}} : QueueSolo{*entry.settings}};
  Divergence divergence{position, entry.queued_at, request, told(recorded), told(anew), false, how};
  if (how == "with others") divergence.anew.text += ", with other players";
  return divergence;
}

Rematching::Conclusion Rematching::conclude(const State& state) && {
  catch_up(state, state.time);
  for (const auto& change : question_.changes) {
    if (const std::string queue = queue_of_rule(change.first);
        !queue.empty() && !queues_.contains(queue))
      throw InputError(fmt::format("the log has no queue {} in that time", quoted_input(queue)));
  }
  Conclusion conclusion;
  for (auto& [name, tallies] : queues_)
    conclusion.queues.push_back({name, tallies.entries, std::move(tallies.recorded).summary(),
                                 std::move(tallies.anew).summary()});
  for (const auto& known : entries_) {
    if (std::optional<Divergence> found = divergence_of(known.second))
      conclusion.divergences.push_back(*std::move(found));
  }
  return conclusion;
}

}  // namespace partylog
