#pragma once

#include <memory>
#include <optional>
#include <set>

#include <partylog/replay/history.hpp>

#include "log/describe/describe.hpp"
#include "replay/history/mentions.hpp"
#include "replay/past/past_states.hpp"

namespace partylog {

/// Keeps the commits about one match, and those that queued the entries which it has so far.
/// Without a match it keeps all.
class MatchFilter {
 public:
  MatchFilter() = default;
  MatchFilter(CommitCache& commits, std::string match);

  bool keeps(const Commit& commit) const;
  const std::set<EntryId>& entries() const { return entries_; }

 private:
  std::string match_;
  std::set<EntryId> entries_;
};

/// Catches up with the log, and opens its index if `filter` can use that or it `is_needed` anyway.
Index index_for(Log& log, const Filter& filter, bool is_needed = false);

/// The implementation of `History`, with the same contracts.
class Search {
 public:
  Search(Log& log, const Filter& filter);
  /// `commits` must outlive it.
  Search(CommitCache& commits, Filter filter);

  /// From now on, a player's history also has the refusals that concern their party.
  void add_party_refusals() { has_party_refusals_ = true; }

  const Commit* next();
  bool is_over() const { return is_over_; }

  /// The party of the filter's player, just before the last commit that `next` gave, and after it.
  std::optional<PartyId> party_before() const { return party_before_; }
  std::optional<PartyId> party_after() const { return party_of_player_; }

 private:
  explicit Search(std::unique_ptr<CommitCache> own, const Filter& filter);

  const Commit* read_next();
  /// The next commit that the index has for the filter's subject. Null once it has passed all that
  /// the index covers, and if it cannot help.
  const Commit* look_up_next();
  /// Whether the commit after `passed_` is durable.
  bool is_next_durable();
  /// Only a commit with one of these can be the next. Empty if any can.
  std::vector<Mention> watched() const;
  /// Drops what it has kept from before an erasure.
  void forget();
  // These two must be called for every commit that is read.
  bool concerns_player(const Commit& commit);
  bool concerns_party(const Commit& commit);
  /// Whether the player is online, in their grace or in the queue, just before `position`.
  bool is_player_active(Position position);

  std::unique_ptr<CommitCache> own_cache_;
  CommitCache& commits_;
  Log& log_ = commits_.log();
  Filter filter_;
  /// No commit after this time is kept.
  Time last_time_ = Time::max();
  /// Every commit up to here has been yielded or ruled out.
  Position passed_{};
  /// Nothing past this is read.
  Position end_{INT64_MAX};
  /// Past this, only counted refusals can be kept, and those name the player.
  Position window_end_{INT64_MAX};
  Position durable_end_{};
  std::shared_ptr<const Commit> looked_up_;
  std::optional<CommitReader> reader_;
  bool was_at_end_ = false;
  bool has_passed_until_ = false;
  bool is_over_ = false;

  MatchFilter match_;

  std::optional<PartyId> party_of_player_;
  std::optional<PartyId> party_before_;
  bool has_party_refusals_ = false;
  /// False while no commit of the log has named the player.
  bool may_be_known_ = false;
  std::optional<Mentions> own_commits_;
  std::optional<bool> was_active_at_base_;

  /// In format 1 only the state shows which party a refusal concerned. So while the party is open
  /// in such a log, every commit is read. Empty until that is known.
  std::optional<bool> is_open_in_format_1_;
  PastStates states_{commits_};
};

/// The party that `player` is in after `event`, if they were in `party` before it.
std::optional<PartyId> party_after(const Event& event, const PlayerId& player,
                                   std::optional<PartyId> party);

}  // namespace partylog
