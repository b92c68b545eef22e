#include "replay/why/refused_command.hpp"

namespace partylog {
namespace {

void find_invite(RefusedCommand& refused, const State& state, const auto& answer) {
  for (const PendingInvite* invite : state.player(refused.actor).received) {
    const Party* party = state.destination(*invite);
    if (picks(answer, *invite) &&
        (!answer.party || (party != nullptr && party->id == answer.party)))
      refused.invite = invite;
  }
  refused.party = refused.invite != nullptr ? state.destination(*refused.invite) : nullptr;
}

void set_joiner(RefusedCommand& refused, const State& state, const PlayerId& joiner,
                bool with_party) {
  refused.joiner = joiner;
  refused.merging = with_party ? state.player(joiner).party : nullptr;
}

template <class Kind>
void find_subject(RefusedCommand& refused, const State& state, const Kind& command) {
  if constexpr (requires { PlayerId{command.target}; }) refused.target = command.target;
  if constexpr (std::is_same_v<Kind, Join>) {
    const auto code = state.codes_by_hash.find(command.code);
    refused.party =
        code == state.codes_by_hash.end() ? nullptr : state.parties.find(code->second->party);
    set_joiner(refused, state, refused.actor, false);
  } else if constexpr (std::is_same_v<Kind, Accept>) {
    find_invite(refused, state, command);
    set_joiner(refused, state, refused.actor,
               refused.invite != nullptr && refused.invite->with_party);
  } else if constexpr (std::is_same_v<Kind, Decline>) {
    find_invite(refused, state, command);
  } else if constexpr (std::is_same_v<Kind, Enter> || std::is_same_v<Kind, AskToJoin>) {
    refused.party = state.party_meant(command.party, command.player);
    set_joiner(refused, state, refused.actor, command.with_party);
  } else if constexpr (std::is_same_v<Kind, Approve>) {
    const JoinRequest* request =
        refused.own != nullptr ? refused.own->request_of(command.target) : nullptr;
    set_joiner(refused, state, command.target, request != nullptr && request->with_party);
  } else if constexpr (std::is_same_v<Kind, Withdraw>) {
    refused.party = state.parties.find(command.party);
  }
}

}  // namespace

RefusedCommand::RefusedCommand(const ExplanationContext& context)
    : actor(context.commit.request.actor), own(context.state.player(actor).party), party(own) {
  std::visit([&](const auto& command) { find_subject(*this, context.state, command); },
             context.commit.request.command);
}

}  // namespace partylog
