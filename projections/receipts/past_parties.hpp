#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "projections/state/state.hpp"

namespace partylog {

/// Gives back parties as they were, for as long as a request can be retried.
///
/// A copy for each request would take many times the memory of its receipt. So a party that has
/// been remembered leaves a trail of steps, each with the undo of one commit. Recalling follows the
/// trail to the party as it is now, or to a whole copy, and undoes the steps on the way back.
class PastParties {
 public:
  /// Names a remembered party. Those that are given one after another are close together.
  enum class Place : std::uint64_t {};

  /// It sees each change to the parties of `state`, which must have no other `PastParties`.
  explicit PastParties(std::shared_ptr<State> state);
  ~PastParties();
  PastParties(const PastParties&) = delete;
  PastParties& operator=(const PastParties&) = delete;

  /// Call it after each commit is folded in.
  void end_commit();

  /// `party` is one of the state's. It can be recalled until the state's `retries_end`.
  Place remember(const PartyRecord& party);
  /// The same for the parties of a state's own `receipts`, which are in the order of the log.
  std::vector<std::optional<Place>> remember(std::span<const Receipt* const> receipts);

  std::shared_ptr<const Party> recall(Place place) const;

  /// Brings the step that a change to `party` would link from into the processor's cache.
  void prefetch(const PartyRecord& party) const;

 private:
  struct Page;
  struct Changed {
    Party before;
    Trail trail;
  };

  void before_change(const PartyRecord& party);
  /// Adds a step from `before` to `after`, which is null if the trail ends there.
  Trail extend(Trail trail, const Party& before, const Party* after, Time until);
  /// Adds a step at which a trail ends, and returns its place.
  std::uint64_t add_step(const Party& before, const Party* after, Time until);
  void link(std::uint64_t step, std::uint64_t next);
  bool is_kept(Trail trail) const;
  Page& page_at(std::uint64_t place) const;

  std::shared_ptr<State> state_;
  /// The first `changes_` are what the commit in hand has changed. The rest keep their memory.
  std::vector<Changed> changed_;
  std::size_t changes_ = 0;
  std::deque<std::unique_ptr<Page>> pages_;
  /// The number of the first of `pages_`. No step has place 0.
  std::uint64_t first_page_ = 1;
  /// The first step of the last commit.
  std::uint64_t first_new_ = 0;
};

}  // namespace partylog
