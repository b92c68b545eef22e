#include "projections/state/target.hpp"

#include "log/describe/commands.hpp"

namespace partylog {
namespace {

void find_invite(Target& target, const State& state, const auto& answer) {
  for (const PendingInvite* invite : state.player(target.actor).received) {
    const Party* party = state.destination(*invite);
    if (picks(answer, *invite) &&
        (!answer.party || (party != nullptr && party->id == answer.party)))
      target.invite = invite;
  }
  target.party = target.invite != nullptr ? state.destination(*target.invite) : nullptr;
}

void set_joiner(Target& target, const State& state, const PlayerId& joiner, bool with_party) {
  target.joiner = joiner;
  target.merging = with_party ? state.player(joiner).party : nullptr;
}

template <class Kind>
void find_subject(Target& target, const State& state, const Kind& command) {
  if constexpr (requires { PlayerId{command.target}; }) target.player = command.target;
  if constexpr (std::is_same_v<Kind, Join>) {
    const auto code = state.codes_by_hash.find(command.code);
    target.party =
        code == state.codes_by_hash.end() ? nullptr : state.parties.find(code->second->party);
    set_joiner(target, state, target.actor, false);
  } else if constexpr (std::is_same_v<Kind, Accept>) {
    find_invite(target, state, command);
    set_joiner(target, state, target.actor, target.invite != nullptr && target.invite->with_party);
  } else if constexpr (std::is_same_v<Kind, Decline>) {
    find_invite(target, state, command);
  } else if constexpr (std::is_same_v<Kind, Enter> || std::is_same_v<Kind, AskToJoin>) {
    target.party = state.party_meant(command.party, command.player);
    set_joiner(target, state, target.actor, command.with_party);
  } else if constexpr (std::is_same_v<Kind, Approve>) {
    const JoinRequest* request =
        target.own != nullptr ? target.own->request_of(command.target) : nullptr;
    set_joiner(target, state, command.target, request != nullptr && request->with_party);
  } else if constexpr (is_one_of<Kind, Withdraw, ForceDisband, SetHostData>) {
    target.party = state.parties.find(command.party);
  } else if constexpr (is_one_of<Kind, ForceRemove, ForcePromote, SetHostMemberData>) {
    target.party = state.player(command.target).party;
  } else if constexpr (std::is_same_v<Kind, Match>) {
    for (const EntryId id : command.entries) {
      const Entry* entry = state.entries.find(id);
      if (entry != nullptr && entry->party && state.lacks_a_player(*entry))
        target.party = state.parties.find(*entry->party);
    }
  }
}

}  // namespace

Target::Target(const State& state, const Request& request)
    : actor(request.actor), own(state.player(actor).party), party(own) {
  std::visit([&](const auto& command) { find_subject(*this, state, command); }, request.command);
}

const PlayerId* player_named_by(const Command& command) {
  const PlayerId* named = nullptr;
  for_each_of<PlayerId>(command, [&](const PlayerId& player) { named = &player; });
  return named;
}

}  // namespace partylog
