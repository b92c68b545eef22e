#pragma once

// The state as a flat sequence of records, which is what snapshots hold and digests cover.

#include <functional>
#include <variant>

#include "projections/state/describe.hpp"
#include "projections/state/editor.hpp"

namespace partylog {

struct Globals {
  Rules rules{};
  LastIds last{};
  bool has_erased{};
};
struct StoredPlayer {
  PlayerId id{};
  std::string name{};
  std::vector<std::string> sessions{};
  std::optional<Absence> absence{};
};
struct StoredParty {
  Party party{};
  std::optional<int> own_max_size{};
  bool provisional{};
  std::vector<Authorship> authors{};
  std::string last_queue{};
};
struct PlayerMisses {
  PlayerId player{};
  Misses misses{};
};
struct SourceMisses {
  std::string source{};
  Misses misses{};
};

struct Record {
  std::variant<Globals, StoredPlayer, StoredParty, PendingInvite, JoinCode, Entry, Ticket,
               PlayerMisses, SourceMisses, Receipt, Cooldown, PendingErasure, LiveMatch, Profile,
               RecentWaits, Suspension>
      content{};
};

PARTYLOG_DESCRIBE_ALL(Globals, rules, last, has_erased)
PARTYLOG_DESCRIBE_ALL(StoredPlayer, id, name, sessions, absence)
PARTYLOG_DESCRIBE_ALL(StoredParty, party, own_max_size, provisional, authors, last_queue)
PARTYLOG_DESCRIBE_ALL(PlayerMisses, player, misses)
PARTYLOG_DESCRIBE_ALL(SourceMisses, source, misses)
PARTYLOG_DESCRIBE_ALL(Record, content)
PARTYLOG_DESCRIBE_TEXT(StoredPlayer, text_kind::name(&StoredPlayer::name),
                       text_kind::client_id(&StoredPlayer::sessions))
PARTYLOG_DESCRIBE_TEXT(StoredParty, text_kind::label(&StoredParty::last_queue))
PARTYLOG_DESCRIBE_TEXT(SourceMisses, text_kind::source(&SourceMisses::source))

Globals globals_of(const State& state);

/// The stored form of a table's record.
StoredPlayer stored(const Player& player);
StoredParty stored(const PartyRecord& party);
inline PendingInvite stored(const InviteRecord& invite) {
  return static_cast<const PendingInvite&>(invite);
}
inline const Profile& stored(const ProfileRecord& record) { return record.profile; }

/// Calls `visit(table, store)` with each table whose records are stored, in the order of a digest.
/// `store(row, take)` calls `take` with each record that the row has at the state's present time.
void for_each_table(auto& state, const auto& visit) {
  const auto converted = [](const auto& row, const auto& take) { take(Record{stored(row)}); };
  const auto copied = [](const auto& row, const auto& take) { take(Record{row}); };
  const auto live = [now = state.time](auto convert) {
    return [=](const auto& row, const auto& take) {
      if (now < row.until) take(Record{convert(row)});
    };
  };
  visit(state.players, converted);
  visit(state.parties, converted);
  visit(state.invites, converted);
  visit(state.codes, copied);
  visit(state.entries, copied);
  visit(state.tickets, copied);
  visit(state.matches, copied);
  visit(state.profiles, converted);
  visit(state.recent_waits, copied);
  visit(state.suspensions, copied);
  visit(state.cooldowns.table(), live([](const auto& row) { return row.value; }));
  visit(state.player_misses.table(),
        live([](const auto& row) { return PlayerMisses{row.id, row.value}; }));
  visit(state.source_misses.table(),
        live([](const auto& row) { return SourceMisses{row.id, row.value}; }));
  visit(state.format_1_receipts.table(), [now = state.time](const auto& row, const auto& take) {
    for (const Receipt& receipt : row.value) {
      if (now < receipt.until) take(Record{receipt});
    }
  });
}

/// Calls `take` with each pruned receipt that can still be retried.
void for_each_pruned_receipt(const State& state, const auto& take) {
  for (const Receipt& receipt : state.pruned_receipts) {
    if (state.time < receipt.until) take(Record{receipt});
  }
}

enum class RecordOrder : std::uint8_t {
  any,
  /// One that `restore` accepts. It saves sorting the players, which is most of the work.
  restorable,
  /// One of those that depends only on the state.
  canonical,
};

void for_each_record(const State& state, const std::function<void(Record)>& visit,
                     RecordOrder order = RecordOrder::canonical);

/// Puts them in an order that `restore` accepts, and that keeps each list of invites oldest first.
void sort_for_restoring(std::vector<Record>& records);

/// `state.time` must be set first. Throws `DamageError`.
void restore(State& state, Record record);

}  // namespace partylog
