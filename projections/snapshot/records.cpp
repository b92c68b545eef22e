#include "projections/snapshot/records.hpp"

namespace partylog {

static_assert(has_field_count<State, 33> && has_field_count<Player, 8> &&
                  has_field_count<PartyRecord, 11> && has_field_count<InviteRecord, 3>,
              "store and restore the new field below, unless it is derived, and update the count");

Globals globals_of(const State& state) { return {state.rules, state.last, state.has_erased}; }

StoredPlayer stored(const Player& player) {
  return {player.id, player.name.str(), player.sessions.all(),
          player.absence ? std::optional{*player.absence} : std::nullopt};
}

StoredParty stored(const PartyRecord& party) {
  return {static_cast<const Party&>(party), party.own_max_size, party.provisional, party.authors,
          party.last_queue};
}

void for_each_record(const State& state, const std::function<void(Record)>& visit,
                     RecordOrder order) {
  visit({globals_of(state)});
  for_each_table(state, [&]<class Row>(const Table<Row>& table, const auto& store) {
    if (order == RecordOrder::any ||
        (order == RecordOrder::restorable && std::is_same_v<Row, Player>)) {
      table.for_each([&](const Row& row) { store(row, visit); });
    } else {
      for (const Row* row : table.sorted()) store(*row, visit);
    }
  });
  for_each_pruned_receipt(state, visit);
  for (const PendingErasure& erasure : state.erasures) visit({erasure});
}

void sort_for_restoring(std::vector<Record>& records) {
  std::ranges::stable_sort(records, {}, [](const Record& record) {
    const auto* invite = std::get_if<PendingInvite>(&record.content);
    return std::pair{record.content.index(), invite != nullptr ? invite->id : InviteId{}};
  });
}

void restore(State& state, Record record) {
  Editor edit{state};
  std::visit(
      [&]<class Kind>(Kind& stored) {
        if constexpr (std::is_same_v<Kind, Globals>) {
          state.rules = stored.rules;
          state.last = stored.last;
          state.has_erased = stored.has_erased;
        } else if constexpr (std::is_same_v<Kind, StoredPlayer>) {
          Player player{std::move(stored.id), stored.name};
          for (const std::string& session : stored.sessions) edit.add_session(player, session);
          edit.set_absence(edit.add(std::move(player)), stored.absence);
        } else if constexpr (std::is_same_v<Kind, StoredParty>) {
          edit.add(PartyRecord{std::move(stored.party), stored.own_max_size, stored.provisional,
                               std::move(stored.authors), std::move(stored.last_queue)});
        } else if constexpr (std::is_same_v<Kind, PlayerMisses>) {
          state.player_misses.keep(stored.player, stored.misses.until) = stored.misses;
        } else if constexpr (std::is_same_v<Kind, SourceMisses>) {
          state.source_misses.keep(stored.source, stored.misses.until) = stored.misses;
        } else if constexpr (std::is_same_v<Kind, PendingErasure>) {
          state.erasures.push_back(std::move(stored));
        } else {
          edit.add(std::move(stored));
        }
      },
      record.content);
}

}  // namespace partylog
