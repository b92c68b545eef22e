#include "projections/state/target.hpp"

#include "log/describe/commands.hpp"

namespace partylog {
namespace {

void find_invite(Target& target, const State& state, const auto& answer) {
  if (target.invite == nullptr) target.invite = invite_meant(state, target.actor, answer);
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
    target.invite = invite_to_accept(state, state.rules, target.actor, command);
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

bool may_invite(const State& state, const Rules& rules, const PlayerId& player) {
  const Party* own = state.player(player).party;
  return own == nullptr || rules.who_invites == WhoInvites::member || own->leader == player;
}

const PendingInvite* invite_to_accept(const State& state, const Rules& rules,
                                      const PlayerId& player, const Accept& answer) {
  return invite_meant(state, player, answer, [&](const PendingInvite& invite) {
    return invite.party || may_invite(state, rules, invite.from);
  });
}

std::shared_ptr<const Settings> settings_meant(const Command& command, const PartyRecord* party) {
  if (const auto* solo = std::get_if<QueueSolo>(&command))
    return solo->settings ? std::make_shared<Settings>(*solo->settings) : nullptr;
  if (const auto* queue = std::get_if<Queue>(&command); queue != nullptr && queue->settings)
    return std::make_shared<Settings>(*queue->settings);
  if (party == nullptr) return nullptr;
  if (!is_command<Rematch>(command) || party->last_queue.empty()) return party->settings;
  // The last `queue` may have had settings of its own.
  Settings again = party->settings ? *party->settings : Settings{};
  again.queue = party->last_queue;
  return std::make_shared<Settings>(std::move(again));
}

const PlayerId* player_named_by(const Command& command) {
  const PlayerId* named = nullptr;
  for_each_of<PlayerId>(command, [&](const PlayerId& player) { named = &player; });
  return named;
}

}  // namespace partylog
