#include "projections/state/aim.hpp"

#include "log/describe/commands.hpp"

namespace partylog {
namespace {

void find_invite(Aim& aim, const State& state, const auto& answer) {
  for (const PendingInvite* invite : state.player(aim.actor).received) {
    const Party* party = state.destination(*invite);
    if (picks(answer, *invite) &&
        (!answer.party || (party != nullptr && party->id == answer.party)))
      aim.invite = invite;
  }
  aim.party = aim.invite != nullptr ? state.destination(*aim.invite) : nullptr;
}

void set_joiner(Aim& aim, const State& state, const PlayerId& joiner, bool with_party) {
  aim.joiner = joiner;
  aim.merging = with_party ? state.player(joiner).party : nullptr;
}

template <class Kind>
void find_subject(Aim& aim, const State& state, const Kind& command) {
  if constexpr (requires { PlayerId{command.target}; }) aim.target = command.target;
  if constexpr (std::is_same_v<Kind, Join>) {
    const auto code = state.codes_by_hash.find(command.code);
    aim.party =
        code == state.codes_by_hash.end() ? nullptr : state.parties.find(code->second->party);
    set_joiner(aim, state, aim.actor, false);
  } else if constexpr (std::is_same_v<Kind, Accept>) {
    find_invite(aim, state, command);
    set_joiner(aim, state, aim.actor, aim.invite != nullptr && aim.invite->with_party);
  } else if constexpr (std::is_same_v<Kind, Decline>) {
    find_invite(aim, state, command);
  } else if constexpr (std::is_same_v<Kind, Enter> || std::is_same_v<Kind, AskToJoin>) {
    aim.party = state.party_meant(command.party, command.player);
    set_joiner(aim, state, aim.actor, command.with_party);
  } else if constexpr (std::is_same_v<Kind, Approve>) {
    const JoinRequest* request = aim.own != nullptr ? aim.own->request_of(command.target) : nullptr;
    set_joiner(aim, state, command.target, request != nullptr && request->with_party);
  } else if constexpr (std::is_same_v<Kind, Withdraw> || std::is_same_v<Kind, ForceDisband>) {
    aim.party = state.parties.find(command.party);
  } else if constexpr (std::is_same_v<Kind, ForceRemove> || std::is_same_v<Kind, ForcePromote>) {
    aim.party = state.player(command.target).party;
  } else if constexpr (std::is_same_v<Kind, Match>) {
    for (const EntryId id : command.entries) {
      const Entry* entry = state.entries.find(id);
      if (entry != nullptr && entry->party && state.lacks_a_player(*entry))
        aim.party = state.parties.find(*entry->party);
    }
  }
}

}  // namespace

Aim::Aim(const State& state, const Request& request)
    : actor(request.actor), own(state.player(actor).party), party(own) {
  std::visit([&](const auto& command) { find_subject(*this, state, command); }, request.command);
}

const PlayerId* player_named_by(const Command& command) {
  const PlayerId* named = nullptr;
  for_each_of<PlayerId>(command, [&](const PlayerId& player) { named = &player; });
  return named;
}

}  // namespace partylog
