#include "engine/matching/agenda.hpp"

#include "engine/tuning.hpp"

namespace partylog {
namespace {

using namespace std::chrono_literals;

/// Every 30s at first, and after ten minutes whenever the wait has doubled.
Time next_note(Time queued_at, Time now) {
  Duration wait = first_note_after;
  while (wait <= now - queued_at) wait += wait < 10min ? Duration{first_note_after} : wait;
  return queued_at + wait;
}

auto summary_of(const EntryWaited& wait) {
  return std::tuple{wait.cause, wait.found, wait.allowed, wait.avoided};
}

}  // namespace

void Agenda::add(Contender contender, Time now, bool rouses) {
  const EntryId entry = contender.entry;
  remove(entry, now);
  Waiting& waiting = *(waiting_[entry] = std::make_unique<Waiting>(Waiting{std::move(contender)}));
  const Contender& kept = waiting.contender;
  waiting.home = homes_.try_emplace(kept.pool).first;
  waiting.note_at = next_note(kept.queued_at, now - match_interval);
  Pool& pool = waiting.home->second.pool;
  pool.add(kept);
  players_[kept.pool.queue] += kept.size;
  schedule(waiting, now, first_task_in(pool));
  if (rouses) rouse(pool.roused_by(kept, rules_of(kept.pool), now), now);
}

void Agenda::add(OpenMatch match, Time now) {
  const std::string id = match.id;
  remove(id);
  const OpenMatch& kept = open_[id] = std::move(match);
  Pool& pool = homes_[kept.pool].pool;
  pool.add(kept);
  rouse(pool.roused_by(kept, rules_of(kept.pool), now), now);
}

void Agenda::remove(EntryId entry, Time now) {
  const auto found = waiting_.find(entry);
  if (found == waiting_.end()) return;
  const std::unique_ptr<Waiting> waiting = std::move(found->second);
  waiting_.erase(found);
  turns_.erase(waiting->turn);
  players_[waiting->contender.pool.queue] -= waiting->contender.size;
  auto& [pool, may_have_missed] = waiting->home->second;
  pool.remove(waiting->contender);
  if (pool.entries().size() <= limits::fully_searched_entries &&
      std::exchange(may_have_missed, false)) {
    for (const auto& left : pool.entries()) rouse({left.first}, now);
  }
  drop_if_empty(waiting->home);
}

void Agenda::remove(const std::string& match) {
  const auto removed = open_.extract(match);
  if (!removed) return;
  const auto home = homes_.find(removed.mapped().pool);
  home->second.pool.remove(removed.mapped());
  drop_if_empty(home);
}

const Contender* Agenda::find(EntryId entry) const {
  const auto found = waiting_.find(entry);
  return found != waiting_.end() ? &found->second->contender : nullptr;
}

Finding Agenda::step(Time now) {
  Waiting& waiting = *waiting_.at(turns_.begin()->entry);
  const Contender& anchor = waiting.contender;
  const QueueRules& queue = rules_of(anchor.pool);
  auto& [pool, may_have_missed] = waiting.home->second;
  const bool is_backfill = waiting.turn.task == Task::backfill;
  std::optional<Match> match;
  if (is_backfill) {
    match = pool.backfill_for(anchor, queue, now);
  } else if (std::optional<Pool::Offer> offer = pool.match_for(anchor, queue, now)) {
    const Time last_call = pass_from(waiting.turn.due, uneven_interval);
    if (offer->is_worth_a_wait && now < last_call) {
      schedule(waiting, last_call, Task::backfill);
      return {};
    }
    match = std::move(offer->match);
  }
  if (match) {
    for (const EntryId entry : match->entries) remove(entry, now);
    remove(match->match);
    return *std::move(match);
  }
  if (is_backfill) {
    schedule(waiting, waiting.turn.due, Task::search);
    return {};
  }
  may_have_missed = may_have_missed || pool.entries().size() > limits::fully_searched_entries;
  return wait_on(waiting, now);
}

Finding Agenda::wait_on(Waiting& waiting, Time now) {
  const Contender& anchor = waiting.contender;
  const QueueRules& queue = rules_of(anchor.pool);
  const bool is_time_to_note = waiting.note_at <= now;
  if (is_time_to_note) waiting.note_at = next_note(anchor.queued_at, now);
  const Duration until_note = waiting.note_at - anchor.queued_at;
  const Duration wait = std::min(until_note, next_widening(now - anchor.queued_at, queue));
  // A match may have opened by then.
  schedule(waiting, pass_from(anchor.queued_at + wait), Task::backfill);
  if (!is_time_to_note) return {};
  EntryWaited found =
      waiting.home->second.pool.obstacle_for(anchor, queue, now, players_.at(anchor.pool.queue));
  found.entry = anchor.entry;
  if (summary_of(found) == summary_of(waiting.noted)) return {};
  return waiting.noted = found;
}

void Agenda::schedule(Waiting& waiting, Time due, Task task) {
  const Turn turn{due, task, waiting.contender.entry};
  if (turn == waiting.turn) return;
  turns_.erase(std::exchange(waiting.turn, turn));
  turns_.insert(turn);
}

void Agenda::rouse(const std::vector<EntryId>& entries, Time now) {
  for (const EntryId entry : entries) {
    Waiting& waiting = *waiting_.at(entry);
    schedule(waiting, std::min(now, waiting.turn.due), first_task_in(waiting.home->second.pool));
  }
}

void Agenda::drop_if_empty(Homes::iterator home) {
  const Pool& pool = home->second.pool;
  if (pool.entries().empty() && !pool.has_open_matches()) homes_.erase(home);
}

}  // namespace partylog
