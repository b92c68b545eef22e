#pragma once

#include <boost/container/small_vector.hpp>

#include "projections/state/state.hpp"

namespace partylog {

/// Adds and removes records, keeping the pointers, indexes and timers derived from them in step.
/// A record gets the player's own copy of each player id, so that the text is in memory once.
/// An edit that makes no sense, which only a forged log can ask for, throws `DamageError`.
class Editor {
 public:
  explicit Editor(State& state) : state_(state) {}

  void require(bool holds, const char* otherwise) const;

  template <class Record>
  Record& existing(Record* record) const {
    require(record != nullptr, "an event names something that does not exist");
    return *record;
  }

  /// Creates the record if need be.
  Player& player(const PlayerId& id);
  PartyRecord& party(std::optional<PartyId> id);
  /// Null if the player is in no party.
  Member* member(const Player& player);

  /// The player must have no absence; `set_absence` adds one.
  Player& add(Player record);
  void add(PartyRecord record);
  void add(PendingInvite record);
  void add(JoinCode record);
  void add(Entry record);
  void add(Ticket record);
  void add(LiveMatch record);
  /// It replaces any that the player has.
  void add(const Profile& record);
  void add(RecentWaits record);
  void add(Receipt record);
  void add(const Cooldown& record);
  /// It replaces any that the player has.
  void add(Suspension record);

  void remove(PartyId id);
  void remove(InviteId id);
  void remove(CodeId id);
  void remove(EntryId id);
  void remove(TicketId id);
  // These two do nothing if they have none.
  void remove_profile(const PlayerId& player);
  void remove_suspension(const PlayerId& player);

  /// It must be UTF-8, since `Sessions` could take other bytes for two sessions.
  void add_session(Player& player, std::string_view session) const;
  void seat(PartyRecord& party, const PlayerId& id);
  void unseat(PartyRecord& party, const PlayerId& id);
  void promote(PartyRecord& party, const PlayerId& id);
  void renew(InviteId id, Deadline expires_at, bool with_party);
  void add_request(PartyRecord& party, JoinRequest request);
  void remove_request(PartyRecord& party, const PlayerId& id);
  /// Empty ends the party's ready check.
  void set_ready_check(PartyRecord& party, Deadline ends_at);
  /// Holds the entry for `match`. Without a deadline, it lets it wait again.
  void hold(EntryId id, std::string_view match, Deadline confirm_by);
  void add_seats(LiveMatch& match, const std::vector<Seat>& seats) const;
  /// Brings the finder up to date with `party`.
  void index(const PartyRecord& party);
  /// Empty means that the player is no longer away.
  void set_absence(Player& player, const std::optional<Absence>& absence);

  /// Drops the records of the edited players who have nothing left. Call it only after a whole
  /// commit, since one event may leave a player with nothing and the next give them something.
  void forget_idle_players();

 private:
  template <class Record>
  Record& insert(Table<Record>& table, Record&& record);
  void move_timer(Deadline from, Deadline to, Timer timer);
  /// `sign` is 1 as the entry begins, and -1 as it ends.
  void count_waiting(const Entry& entry, int sign);
  void set_expiry(InviteRecord& invite, Deadline expires_at);
  /// Sets the timers that depend on who is in the party and online.
  void watch_absences(PartyRecord& party);

  State& state_;
  boost::container::small_vector<const Player*, 8> touched_;
};

}  // namespace partylog
