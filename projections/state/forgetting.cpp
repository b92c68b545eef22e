#include "projections/state/forgetting.hpp"

#include "projections/state/describe.hpp"
#include "projections/state/editor.hpp"

namespace partylog {
namespace {

void remove_from(auto& list, const PlayerSet& players) {
  std::erase_if(list, [&](const auto& element) { return players.is_named_in(element); });
}

class Forgetting {
 public:
  Forgetting(State& state, Position through) : state_(state) {
    for (PendingErasure& erasure : state.erasures) {
      if (erasure.position > through || erasure.forgotten_at) continue;
      players_.add(erasure.players);
      erasure.forgotten_at = state.position;
    }
  }

  void run() {
    for (const auto& [player, number] : players_) {
      Editor{state_}.require(state_.players.find(player) == nullptr,
                             "a player is forgotten who still holds something");
      state_.player_misses.erase(player);
      Editor{state_}.remove_suspension(player);
    }
    for (PendingErasure& erasure : state_.erasures) remove_from(erasure.players, players_);
    // The rewrite disguises every source.
    state_.source_misses.clear();
    if (state_.format < 3) clear_parties();
    state_.has_erased = state_.format >= 3;
    clear_cooldowns();
    clear_avoid_lists();
    clear_receipts();
  }

 private:
  /// From format 3 on, each party has had a commit of its own for this.
  void clear_parties() {
    std::vector<PartyId>& changed = state_.changed_within_version;
    state_.parties.for_each([&](const PartyRecord& party) {
      if (forget_in(state_, party, players_)) changed.push_back(party.id);
    });
    std::ranges::sort(changed);
  }

  void clear_cooldowns() {
    std::vector<std::string> keys;
    state_.cooldowns.table().for_each([&](const auto& record) {
      if (players_.is_named_in(record.value)) keys.push_back(record.id);
    });
    for (const std::string& key : keys) state_.cooldowns.erase(key);
  }

  void clear_avoid_lists() {
    const auto is_erased = [&](const AvoidedId& id) { return players_.contains(id); };
    state_.profiles.for_each([&](const ProfileRecord& record) {
      if (std::ranges::any_of(record.profile.avoid, is_erased))
        std::erase_if(state_.profiles.edit(record.id)->profile.avoid, is_erased);
    });
  }

  /// Any receipt may tell of the players. A writer that needs these gets them by folding from
  /// before this commit, which `retries_end` sees to.
  void clear_receipts() {
    state_.format_1_receipts.for_each_live(
        state_.time, [&](const auto& /*actor*/, const auto& own) {
          for (const Receipt& receipt : own)
            state_.retries_end = std::max(state_.retries_end, Deadline{receipt.until});
        });
    state_.format_1_receipts.clear();
    state_.pruned_receipts = {};
  }

  State& state_;
  PlayerSet players_;
};

}  // namespace

bool forget_in(State& state, const PartyRecord& party, const PlayerSet& players) {
  if (party.code != nullptr && players.is_named_in(party.code->barred))
    remove_from(state.codes.edit(party.code->id)->barred, players);
  const bool is_shown = players.is_named_in(party.banned) || players.is_named_in(party.suggested);
  if (!is_shown && !players.is_named_in(party.authors)) return false;
  PartyRecord& edited = *state.parties.edit(party.id);
  remove_from(edited.banned, players);
  remove_from(edited.suggested, players);
  remove_from(edited.authors, players);
  return is_shown;
}

void forget_players(State& state, Position through) { Forgetting{state, through}.run(); }

}  // namespace partylog
