#pragma once

#include <optional>
#include <set>

#include <boost/container/flat_set.hpp>
#include <boost/container/small_vector.hpp>

#include "engine/decide/decide.hpp"
#include "log/describe/events.hpp"

namespace partylog {

/// Empty if the command is accepted.
using Verdict = std::optional<Refusal>;
inline constexpr std::nullopt_t accepted = std::nullopt;
inline Verdict refuse(Reason reason) { return Refusal{reason}; }

enum class Role : std::uint8_t { anyone, member, leader };
/// What a command needs of its party. A party is unfrozen unless it is queued under
/// `freeze_while_queued`.
enum class Phase : std::uint8_t { any, unfrozen, idle };

/// A decision under construction. Emitting events does not change `state`, which stays as it was
/// before the command.
class Draft {
 public:
  Draft(const State& state, const Rules& rules, const Request& request, Time now, Oracle& oracle,
        std::vector<Event> events)
      : state(state),
        rules(rules),
        request(request),
        now(now),
        actor(request.actor),
        self(state.player(request.actor)),
        party(self.party),
        oracle_(oracle),
        decision_{std::move(events)} {}

  const State& state;
  const Rules& rules;
  const Request& request;
  const Time now;
  const PlayerId& actor;
  const Player& self;
  /// The actor's party; null if they are in none.
  const PartyRecord* const party;

  /// Checks the actor's role, then their party's version, then its phase.
  Verdict check_preconditions(Role role, Phase phase = Phase::any) const;
  Verdict check_version(const Party* of) const;
  /// For the party of a player whom the host names. It may also name the party and version that it
  /// was looking at.
  Verdict check_target(const Party* theirs) const;
  Verdict check_phase(const PartyRecord* of, Phase phase) const;

  int limit_of(const PartyRecord& of) const { return size_limit(of.own_max_size, rules); }
  bool is_online(const Player& player) const;
  /// False only when a commit of an older format is decided again.
  bool since_format(int format) const { return oracle_.format() >= format; }

  /// Puts `question` to the oracle, and records the answer as `fact`.
  template <class Answer, class... Subjects>
  Answer ask(auto RecordedFacts::* fact, Answer (Oracle::*question)(const Subjects&...),
             const Subjects&... subjects) {
    Answer answer = (oracle_.*question)(subjects...);
    decision_.facts.*fact = answer;
    return answer;
  }

  /// Likewise. Null if the game has failed to answer.
  const std::vector<Profile>* ask_for_profiles(const std::vector<PlayerId>& players);

  template <class Kind>
  void emit(Kind change, std::optional<PartyId> in = {}) {
    static_assert(traits_for<Kind>.roster != RosterEffect::player_departs,
                  "a departure must go through an overload of depart(), in leaving.cpp");
    decision_.events.emplace_back(std::move(change), in);
  }

  /// Only for `depart` and `close`, which also settle the queue, the suggestions and the leader.
  void emit_departure(Change change, PartyId from) {
    decision_.events.emplace_back(std::move(change), from);
  }

  /// Does nothing if this draft has ended the invite already.
  void end_invite(const PendingInvite& invite, InviteEnd cause);
  bool has_ended(const PendingInvite& invite) const { return ended_.contains(invite.id); }
  /// Likewise for `player`'s request to join `asked`.
  void end_request(const Party& asked, const PlayerId& player, RequestEnd cause);
  /// Ends all the requests that `player` has made.
  void end_requests_of(const PlayerId& player, RequestEnd cause);

  const std::vector<Event>& events() const { return decision_.events; }

  template <class Kind>
  bool has_emitted(PartyId in) const {
    return std::ranges::any_of(events(), [&](const Event& event) {
      return event.party == in && event.as<Kind>() != nullptr;
    });
  }

  /// Gives each event its party's resulting version.
  Decision finish(Verdict verdict) &&;

 private:
  Oracle& oracle_;
  Decision decision_;
  boost::container::small_flat_set<InviteId, 8> ended_;
  std::set<std::pair<PartyId, PlayerId>> ended_requests_;
};

inline std::optional<PartyId> id_of(const Party* party) {
  return party != nullptr ? std::optional{party->id} : std::nullopt;
}

/// Null if there is no value.
template <class Value>
std::shared_ptr<const Value> shared(const std::optional<Value>& value) {
  return value ? std::make_shared<Value>(*value) : nullptr;
}

}  // namespace partylog
