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

/// A slow second opinion on presence, invites, rosters and the lobby, for comparing with the
/// engine. It shares only value types with the engine, so that the two are unlikely to make the
/// same mistake.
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
    int max_size = 0;
    PartyAccess access = PartyAccess::invite;
    bool listed = false;
    TextMap data{};
    TextMap tags{};
    std::map<PlayerId, TextMap> member_data{};
    std::set<PlayerId> ready{};
    Deadline ready_check_ends{};
    std::set<PlayerId> banned{};
    /// By asker: whether they bring their party, and when it expires.
    std::map<PlayerId, std::pair<bool, Deadline>> requests{};

    friend bool operator==(const Roster&, const Roster&) = default;
  };

  struct Offer {
    InviteId id{};
    PlayerId from{};
    PlayerId to{};
    Deadline expires_at{};
    bool with_party = false;

    friend bool operator==(const Offer&, const Offer&) = default;
  };

  explicit NaiveModel(Rules rules);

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
    Deadline must_hand_over{};
    Time last_heartbeat{};
  };

  struct Group : Roster {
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
  Verdict invite(const PlayerId& actor, const Invite& command, const Facts& facts);
  Verdict send(const PlayerId& actor, const Invite& command, Pending* repeat);
  Verdict accept(const Request& request, const Accept& command, const Facts& facts);
  Verdict withdraw(const Request& request, const Pending* pending);
  Verdict leave(const PlayerId& actor);
  Verdict kick(const PlayerId& actor, const PlayerId& target);
  Verdict promote(const PlayerId& actor, const PlayerId& target);
  Verdict disband(const PlayerId& actor);
  void resume();

  // naive_lobby.cpp
  Verdict dispatch_lobby(const Request& request, const Facts& facts);
  Verdict dispatch_in_party(Group& party, const Request& request, const Facts& facts);
  Verdict configure(Group& party, const Configure& command);
  Verdict enter(const Request& request, const Enter& command, const Facts& facts);
  Verdict ask(const Request& request, const AskToJoin& command, const Facts& facts);
  Verdict approve(Group& party, const PlayerId& target, const Facts& facts);
  Verdict ban(Group& party, const PlayerId& target);
  static Verdict set_data(Group& party, const SetData& command);
  bool is_all_set(const Group& party);
  Verdict set_ready(Group& party, const PlayerId& actor, bool ready);
  /// `party` is null for a new one. `access` is the refusal that its access gives, if any.
  Verdict may_join(const PlayerId& joiner, bool with_party, const Group* party, Verdict access,
                   bool vetoed);
  void join(const PlayerId& joiner, bool with_party, Group* party, const PlayerId& founder);
  std::vector<PlayerId> movers(const PlayerId& joiner, bool with_party);
  Group* sought(std::optional<PartyId> id, const std::optional<PlayerId>& member);
  static void patch(TextMap& map, const TextMap& changes);
  static void clear_readiness(Group& party);
  static bool stale(const Request& request, const Roster* party);
  static bool has(const Roster& party, const PlayerId& player);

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
  int seats_taken(const Group& party, const std::vector<PlayerId>& newcomers) const;
  bool full(const Group& party, const PlayerId& newcomer) const;
  /// Null if nobody is online.
  const PlayerId* first_online(const Group& party) const;
  /// The invite that inviting `target` again would repeat; null if there is none.
  Pending* repeated(const PlayerId& actor, const PlayerId& target);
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
  std::map<std::pair<PlayerId, PlayerId>, Time> declined_;
  std::map<std::pair<PlayerId, PartyId>, Time> rejected_;
  PartyId last_party_{};
  InviteId last_invite_{};
};

}  // namespace partylog::test
