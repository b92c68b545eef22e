#include "projections/state/invariants.hpp"

#include <fmt/format.h>

#include <partylog/log/errors.hpp>

#include "log/text/text.hpp"

namespace partylog {
namespace {

class Checker {
 public:
  explicit Checker(const State& state) : state_(state) {}

  /// Checks the invariants that involve only this record.
  void check_shape(const PartyRecord& party) const {
    require(party.has(party.leader), party, "its leader is no member");
    require((party.state == PartyState::queued) == party.entry.has_value(), party,
            "its state and its queue entry disagree");
    require(party.state != PartyState::closed, party, "it is closed");
    for (const Suggestion& suggestion : party.suggested) {
      require(party.has(suggestion.by) && !party.has(suggestion.player), party,
              "a suggestion has outlived its point");
    }
    require(!party.ready_check_ends_at || party.state == PartyState::idle, party,
            "its ready check has outlived its point");
    for (const JoinRequest& request : party.requests)
      require(!party.has(request.player) && !party.has_banned(request.player), party,
              "a request has outlived its point");
    for (const Member& member : party.members)
      require(!party.has_banned(member.id), party, "a member is banned");
  }

  void check_all() {
    state_.parties.for_each([&](const auto& record) { check(record); });
    state_.players.for_each([&](const auto& record) { check(record); });
    state_.invites.for_each([&](const auto& record) { check(record); });
    state_.codes.for_each([&](const auto& record) { check(record); });
    state_.entries.for_each([&](const auto& record) { check(record); });
    state_.tickets.for_each([&](const auto& record) { check(record); });
    state_.matches.for_each([&](const auto& record) { check(record); });
    state_.profiles.for_each([&](const ProfileRecord& record) {
      const Player& player = state_.player(record.id);
      require(player.is_queued() || player.is_playing(), player, "has a profile and no use for it");
    });
    state_.suspensions.for_each([&](const Suspension& suspension) {
      const Player& player = state_.player(suspension.id);
      require(player.sessions.empty() && player.party == nullptr && player.ticket == nullptr,
              player, "is suspended and holds something");
      count(suspension.until);
    });
    const std::vector<Timer> timers = state_.timers.due_by();
    const bool timers_agree = std::ranges::all_of(
        timers, [&](const Timer& timer) { return state_.deadline(timer.command()) == timer.due; });
    if (!timers_agree || timers.size() != deadlines_) {
      throw DamageError(state_.position, "the timers and the deadlines disagree");
    }
  }

 private:
  static std::string name(const Player& player) { return "player " + quoted_input(player.id); }
  static std::string name(const Party& party) { return fmt::format("party {}", number(party.id)); }
  static std::string name(const PendingInvite& invite) {
    return fmt::format("invite {}", number(invite.id));
  }
  static std::string name(const JoinCode& code) { return fmt::format("code {}", number(code.id)); }
  static std::string name(const Entry& entry) { return fmt::format("entry {}", number(entry.id)); }
  static std::string name(const LiveMatch& match) { return "match " + quoted_input(match.id); }
  static std::string name(const Ticket& ticket) {
    return fmt::format("ticket {}", number(ticket.id));
  }

  void require(bool holds, const auto& record, const char* otherwise) const {
    if (!holds) throw DamageError(state_.position, fmt::format("{}: {}", name(record), otherwise));
  }

  void count(Deadline deadline) { deadlines_ += deadline ? 1 : 0; }

  void check(const PartyRecord& party) {
    check_shape(party);
    for (const Member& member : party.members) {
      const Player& player = state_.player(member.id);
      require(player.party == &party, party, "a member is listed under another party");
      require(member.online == !player.absence && member.name == player.name.str(), party,
              "it is behind on a member's presence");
    }
    const auto plays = [&](const Member& member) { return state_.player(member.id).is_playing(); };
    require((party.state == PartyState::playing) == std::ranges::any_of(party.members, plays),
            party, "its state and its members' matches disagree");
    const Entry* entry = party.entry ? state_.entries.find(*party.entry) : nullptr;
    require(!party.entry || (entry != nullptr && entry->party == party.id), party,
            "its entry is missing");
    require(party.abandon_at() == abandonment_of(state_, party), party,
            "its abandonment is mistimed");
    require(state_.finder.keys_of(party.id) == finder_keys_of(party, state_.rules), party,
            "the finder is behind on it");
    count(party.abandon_at());
    count(party.ready_check_ends_at);
    count(hand_over_of(state_.player(party.leader)));
    for (const JoinRequest& request : party.requests) count(request.expires_at);
  }

  void check(const Player& player) {
    require(player.party == nullptr || player.party->has(player.id), player,
            "is not on the roster");
    require(!player.absence || player.sessions.empty(), player, "is both online and away");
    require(!state_.is_forgettable(player), player, "should have been forgotten");
    const Entry* entry = player.is_queued() ? state_.entries.find(player.ticket->entry) : nullptr;
    const LiveMatch* match = state_.match_of(player);
    require((player.is_playing() || (entry != nullptr && entry->confirm_by)) ==
                (match != nullptr && seat_of(*match, player.id) != nullptr),
            player, "has no seat in their match");
    if (player.absence) count(player.absence->gone_at);
  }

  void check(const PendingInvite& invite) {
    const Party* destination = state_.destination(invite);
    require(invite.from != invite.to && (destination == nullptr || !destination->has(invite.to)),
            invite, "it leads to its target's own party");
    count(invite.expires_at);
  }

  void check(const JoinCode& code) {
    require(code.is_unlimited || code.uses_left > 0, code, "it is used up");
    count(code.expires_at);
  }

  void check(const Entry& entry) {
    const Party* party = entry.party ? state_.parties.find(*entry.party) : nullptr;
    require(!entry.party || (party != nullptr && party->entry == entry.id), entry,
            "its party is not queued");
    require(entry.tickets.size() == (party != nullptr ? party->members.size() : 1), entry,
            "it is not one ticket a member");
    for (const auto& [ticket, id] : entry.tickets) {
      const Player& player = state_.player(id);
      require(player.party == party && player.is_queued() && player.ticket->id == ticket, entry,
              "a player in it is elsewhere");
    }
    count(deadline_of(entry));
  }

  void check(const LiveMatch& match) const {
    require(!match.seats.empty(), match, "it has no players");
    for (const Seat& seat : match.seats) {
      const Player& player = state_.player(seat.player);
      require(state_.match_of(player) == &match && player.ticket->entry == seat.entry &&
                  player.is_playing() == (match.state == MatchState::playing),
              match, "a player in it is elsewhere");
    }
  }

  void check(const Ticket& ticket) {
    const bool waiting = state_.entries.find(ticket.entry) != nullptr;
    require(waiting == (ticket.state == TicketState::queued), ticket,
            "its entry is matched in part");
    count(ticket.handoff_until);
  }

  const State& state_;
  std::size_t deadlines_ = 0;
};

}  // namespace

void check_invariants(const State& state, const Commit& commit) {
  std::optional<PartyId> checked;
  for (const Event& event : commit.events) {
    if (!event.party || std::exchange(checked, event.party) == event.party) continue;
    if (const PartyRecord* party = state.parties.find(*event.party))
      Checker{state}.check_shape(*party);
  }
}

void check_invariants(const State& state) { Checker{state}.check_all(); }

}  // namespace partylog
