#include "projections/erasure/forgetting.hpp"

#include <set>

#include "projections/state/describe.hpp"
#include "projections/state/editor.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {
namespace {

class Forgetting {
 public:
  Forgetting(State& state, Position through) : state_(state) {
    for (PendingErasure& erasure : state.erasures) {
      if (erasure.position > through || erasure.forgotten_at) continue;
      players_.insert(erasure.players.begin(), erasure.players.end());
      erasure.forgotten_at = state.position;
    }
  }

  void run() {
    for (const PlayerId& player : players_) {
      Editor{state_}.require(state_.players.find(player) == nullptr,
                             "a player is forgotten who still holds something");
      state_.player_misses.erase(player);
    }
    for (PendingErasure& erasure : state_.erasures) remove_from(erasure.players);
    // The rewrite disguises every source.
    state_.source_misses = {};
    clear_parties();
    clear_cooldowns();
    clear_receipts();
  }

 private:
  bool names_any(const auto& value) const {
    bool found = false;
    for_each_of<PlayerId>(value,
                          [&](const PlayerId& id) { found = found || players_.contains(id); });
    return found;
  }

  void remove_from(auto& list) const {
    std::erase_if(list, [&](const auto& element) { return names_any(element); });
  }

  void clear_parties() {
    std::vector<PartyId>& changed = state_.changed_within_version;
    state_.parties.for_each([&](const PartyRecord& party) {
      if (party.code != nullptr && names_any(party.code->barred))
        remove_from(state_.codes.edit(party.code->id)->barred);
      if (!names_any(party.banned) && !names_any(party.suggested)) return;
      PartyRecord& edited = *state_.parties.edit(party.id);
      remove_from(edited.banned);
      remove_from(edited.suggested);
      changed.push_back(party.id);
    });
    std::ranges::sort(changed);
  }

  void clear_cooldowns() {
    std::vector<std::string> keys;
    state_.cooldowns.table().for_each([&](const auto& record) {
      if (names_any(record.value)) keys.push_back(record.id);
    });
    for (const std::string& key : keys) state_.cooldowns.erase(key);
  }

  void clear_receipts() {
    // Digests cover these, and a rewrite changes their fingerprints. A writer that needs one gets
    // it by folding from an earlier snapshot.
    state_.format_1_receipts.for_each_live(state_.time, [&](const auto& /*actor*/, auto& receipts) {
      for (const Receipt& receipt : receipts)
        state_.retries_end = std::max(state_.retries_end, Deadline{receipt.until});
    });
    state_.format_1_receipts = {};

    remove_from(state_.pruned_receipts);
    for (Receipt& receipt : state_.pruned_receipts) {
      const Party* party = receipt.party.get();
      if (party != nullptr && (names_any(*party) || has_any_data(*party))) receipt.party.reset();
    }
  }

  State& state_;
  std::set<PlayerId> players_;
};

}  // namespace

void forget_players(State& state, Position through) { Forgetting{state, through}.run(); }

}  // namespace partylog
