#pragma once

#include <deque>
#include <set>

#include "engine/matching/agenda.hpp"
#include "engine/matching/tickets/ticket_pool.hpp"

namespace partylog {

/// The engine's matcher. It follows the state, and works in steps that each take microseconds. Each
/// step is due at a time that follows from the log, so how often the host ticks changes nothing.
class Matcher {
 public:
  /// `state` must outlive it. With `by_settings`, it also matches the entries that name no queue.
  Matcher(const State& state, bool by_settings);

  /// `commit` is the last one folded into the state.
  void observe(const Commit& commit) {
    if (!state_.rules.queues.empty() || !agenda_.rules().queues.empty() || !entries_.empty() ||
        by_settings_)
      follow(commit);
  }

  Deadline next_due() const { return next_due_; }
  /// `now` is at or after `next_due`. What it finds has to be the next commit.
  Finding step(Time now);

 private:
  void follow(const Commit& commit);
  void follow(const Event& event);
  void drop(EntryId entry);
  void look_again_at(const PlayerId& player);
  void take_up_all();
  /// Brings what the matcher has of it up to date.
  Finding take_up(EntryId id, Time now, bool rouses);
  void take_up(const std::string& id, Time now);
  bool has_to_take_up() const;
  void plan();

  const State& state_;
  bool by_settings_;
  bool match_offline_ = state_.rules.match_offline;
  Agenda agenda_;
  TicketPool tickets_;

  /// Every entry that is the matcher's business, whether or not it can be matched now.
  absl::btree_set<EntryId> entries_;
  std::set<std::string> open_matches_;

  // What has to be taken up, before any search, in the pass at `pass_`.
  Time pass_;
  /// All entries after this one.
  std::optional<EntryId> all_after_;
  std::deque<EntryId> stale_entries_;
  std::set<std::string> stale_matches_;

  Deadline next_due_;
};

}  // namespace partylog
