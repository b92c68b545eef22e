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
               PlayerMisses, SourceMisses, Receipt, Cooldown, PendingErasure>
      content{};
};

PARTYLOG_DESCRIBE_ALL(Globals, rules, last)
PARTYLOG_DESCRIBE_ALL(StoredPlayer, id, name, sessions, absence)
PARTYLOG_DESCRIBE_ALL(StoredParty, party, own_max_size, provisional, authors)
PARTYLOG_DESCRIBE_ALL(PlayerMisses, player, misses)
PARTYLOG_DESCRIBE_ALL(SourceMisses, source, misses)
PARTYLOG_DESCRIBE_ALL(Record, content)
PARTYLOG_DESCRIBE_TEXT(StoredPlayer, text_kind::name(&StoredPlayer::name),
                       text_kind::client_id(&StoredPlayer::sessions))
PARTYLOG_DESCRIBE_TEXT(SourceMisses, text_kind::source(&SourceMisses::source))

/// The stored form of a table's record.
StoredPlayer stored(const Player& player);
StoredParty stored(const PartyRecord& party);
inline PendingInvite stored(const InviteRecord& invite) {
  return static_cast<const PendingInvite&>(invite);
}
inline JoinCode stored(const JoinCode& code) { return code; }
inline Entry stored(const Entry& entry) { return entry; }
inline Ticket stored(const Ticket& ticket) { return ticket; }
inline Cooldown stored(const ExpiringMap<Cooldown>::Record& record) { return record.value; }

/// Calls `visit` with each table whose records are stored, in the order that `restore` needs.
void for_each_table(auto& state, const auto& visit) {
  std::apply([&](auto&... tables) { (visit(tables), ...); },
             std::tie(state.players, state.parties, state.invites, state.codes, state.entries,
                      state.tickets, state.cooldowns.table()));
}

/// Visits the records that come after those of the tables.
void for_each_other_record(const State& state, const std::function<void(Record)>& visit);

enum class RecordOrder : std::uint8_t {
  /// One that `restore` accepts. It saves sorting the players, which is most of the work.
  restorable,
  /// One of those that depends only on the state.
  canonical,
};

void for_each_record(const State& state, const std::function<void(Record)>& visit,
                     RecordOrder order = RecordOrder::canonical);

/// `state.time` must be set first. Throws `DamageError`.
void restore(State& state, Record record);

}  // namespace partylog
