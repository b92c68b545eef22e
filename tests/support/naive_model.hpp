#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <partylog/log/commands.hpp>
#include <partylog/log/commit.hpp>
#include <partylog/log/ids.hpp>
#include <partylog/log/reason.hpp>
#include <partylog/log/rules.hpp>
#include <partylog/log/time.hpp>

namespace partylog::test {

/// A slow second opinion on presence, invites and rosters, for comparing with the engine. It shares
/// only value types with the engine, so that the two are unlikely to make the same mistake.
///
/// Requests must be valid, with no request id and not from a client. Codes, suggestions, the queue,
/// rule changes and operators' commands are not modelled and throw `std::logic_error`.
class NaiveModel {
 public:
  struct Roster {
    PartyId id{};
    PlayerId leader{};
    Version version{};
    /// In join order.
    std::vector<PlayerId> members{};

    friend bool operator==(const Roster&, const Roster&) = default;
  };

  struct Offer {
    InviteId id{};
    PlayerId from{};
    PlayerId to{};
    Deadline expires_at{};

    friend bool operator==(const Offer&, const Offer&) = default;
  };

  explicit NaiveModel(const Rules& rules);

  /// Fires what is due by `at`, then runs the request. `Resume` fires nothing: what is overdue
  /// waits for the next call. Empty if accepted. `at` must never go back.
  std::optional<Reason> run(const Request& request, const Facts& facts, Time at);

  /// By id.
  std::vector<Roster> parties() const;
  /// The pending ones, by id.
  std::vector<Offer> invites() const;

 private:
  using Verdict = std::optional<Reason>;

  struct Player {
    std::set<std::string> sessions{};
    Time offline_since{};
    Deadline grace_ends{};
    Time last_heartbeat{};
  };

  struct Group : Roster {
    int max_size = 0;
    /// An invite formed it and nobody has joined yet.
    bool provisional = false;
    /// Its version rises when the current commit ends.
    bool changed = false;
  };

  struct Pending : Offer {
    /// Empty if the invite follows its inviter.
    std::optional<PartyId> owner{};
  };

  /// Compares in firing order.
  struct Timer {
    Time deadline{};
    TimerKind kind{};
    std::int64_t id = 0;
    PlayerId player{};

    friend auto operator<=>(const Timer&, const Timer&) = default;
  };

  Verdict check_actor(const Request& request);
  Verdict dispatch(const Request& request, const Facts& facts);

  Verdict connect(const PlayerId& actor, const Connect& command);
  Verdict disconnect(const PlayerId& actor, const Disconnect& command);
  Verdict heartbeat(const PlayerId& actor);
  Verdict create(const PlayerId& actor, const Create& command);
  Verdict invite(const PlayerId& actor, const PlayerId& target, const Facts& facts);
  Verdict send(const PlayerId& actor, const PlayerId& target, Pending* repeat);
  Verdict accept(const Request& request, const Accept& command);
  Verdict withdraw(const Request& request, const Pending* pending);
  Verdict leave(const PlayerId& actor);
  Verdict kick(const PlayerId& actor, const PlayerId& target);
  Verdict promote(const PlayerId& actor, const PlayerId& target);
  Verdict disband(const PlayerId& actor);
  void resume();

  std::optional<Timer> next_due() const;
  void fire(const Timer& timer);
  void end_commit();

  Group& found_party(const PlayerId& leader);
  void add_member(Group& party, const PlayerId& player);
  void remove_from_party(const PlayerId& player);
  void remove_gone(const PlayerId& player);
  void close(PartyId id);

  bool online(const PlayerId& player) const;
  bool may_invite(const PlayerId& player);
  bool full(const Group& party, const PlayerId& newcomer) const;
  Group* party_of(const PlayerId& player);
  Group* destination(const Pending& pending);
  /// An invite is dead while it follows an inviter who may not invite.
  enum class Dead : std::uint8_t { included, passed_over };
  const Pending* newest_received(const PlayerId& actor, const Accept& selector,
                                 Dead dead = Dead::included);
  const Pending* newest_revocable(const PlayerId& actor, const Revoke& selector);

  Rules rules_;
  Time now_{};
  std::map<PlayerId, Player> players_;
  std::map<PartyId, Group> parties_;
  std::map<InviteId, Pending> invites_;
  PartyId last_party_{};
  InviteId last_invite_{};
};

}  // namespace partylog::test
