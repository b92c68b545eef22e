// The naive model's access, requests, bans, merging, data and ready checks. Its few players never
// reach a limit on requests, bans or keys.

#include <algorithm>
#include <stdexcept>

#include "tests/support/naive_model.hpp"

namespace partylog::test {

NaiveModel::Verdict NaiveModel::dispatch_lobby(const Request& request, const Facts& facts) {
  const Command* command = &request.command;
  if (const auto* given = std::get_if<Enter>(command)) return enter(request, *given, facts);
  if (const auto* given = std::get_if<AskToJoin>(command)) return ask(request, *given, facts);
  if (const auto* given = std::get_if<Withdraw>(command)) {
    Group* asked = sought(given->party, {});
    if (!asked || !asked->requests.contains(request.actor)) return Reason::no_request;
    if (stale(request, asked)) return Reason::stale_version;
    asked->requests.erase(request.actor);
    return {};
  }

  if (!party_of(request.actor))
    throw std::logic_error("the naive model does not cover this command");
  return dispatch_in_party(*party_of(request.actor), request, facts);
}

NaiveModel::Verdict NaiveModel::dispatch_in_party(Group& party, const Request& request,
                                                  const Facts& facts) {
  const Command* command = &request.command;
  if (const auto* given = std::get_if<Configure>(command)) return configure(party, *given);
  if (const auto* given = std::get_if<Approve>(command))
    return approve(party, given->target, facts);
  if (const auto* given = std::get_if<Ban>(command)) return ban(party, given->target);
  if (const auto* given = std::get_if<SetData>(command)) return set_data(party, *given);
  if (const auto* given = std::get_if<SetReady>(command))
    return set_ready(party, request.actor, given->ready);
  if (const auto* given = std::get_if<Reject>(command)) {
    if (party.requests.erase(given->target) == 0) return Reason::no_request;
    rejected_[{given->target, party.id}] = now_ + rules_.invite_cooldown;
    return {};
  }
  if (const auto* given = std::get_if<Unban>(command)) {
    if (given->target == request.actor) return Reason::self;
    if (party.banned.erase(given->target) == 0) return Reason::not_banned;
  } else if (const auto* own = std::get_if<SetMemberData>(command)) {
    patch(party.member_data[request.actor], own->data);
    if (party.member_data[request.actor].empty()) party.member_data.erase(request.actor);
  } else {
    if (party.ready_check_ends) return Reason::party_busy;
    party.ready.clear();
    party.ready_check_ends = now_ + std::get<StartReadyCheck>(*command).ttl.value();
    return set_ready(party, request.actor, true);
  }
  party.changed = true;
  return {};
}

NaiveModel::Verdict NaiveModel::configure(Group& party, const Configure& command) {
  if (command.max_size && *command.max_size < seats_taken(party, {}))
    return Reason::too_many_members;
  if (command.max_size) party.max_size = std::min(*command.max_size, rules_.max_size);
  if (command.access) party.access = *command.access;
  if (command.listed) party.listed = *command.listed;
  party.provisional = false;
  party.changed = true;
  return {};
}

NaiveModel::Verdict NaiveModel::enter(const Request& request, const Enter& command,
                                      const Facts& facts) {
  Group* party = sought(command.party, command.player);
  if (!party) return Reason::party_not_found;
  if (has(*party, request.actor)) return Reason::already_member;
  Verdict access;
  if (party->access == PartyAccess::invite) access = Reason::party_private;
  if (party->access == PartyAccess::request) access = Reason::approval_needed;
  if (party->access == PartyAccess::friends && !facts.friends.value_or(false))
    access = Reason::not_friends;
  if (const Verdict refusal =
          may_join(request.actor, command.with_party, party, access, facts.veto.value_or(false)))
    return refusal;
  if (stale(request, party)) return Reason::stale_version;
  join(request.actor, command.with_party, party, {});
  return {};
}

NaiveModel::Verdict NaiveModel::ask(const Request& request, const AskToJoin& command,
                                    const Facts& facts) {
  const PlayerId& actor = request.actor;
  Group* party = sought(command.party, command.player);
  if (!party) return Reason::party_not_found;
  if (has(*party, actor)) return Reason::already_member;
  if (command.with_party && party_of(actor) && party_of(actor)->leader != actor)
    return Reason::not_leader;
  if (party->banned.contains(actor)) return Reason::banned;
  if (party->access == PartyAccess::locked) return Reason::party_locked;
  if (party->access == PartyAccess::invite) return Reason::party_private;
  if (now_ < rejected_[{actor, party->id}]) return Reason::cooldown;
  if (party->requests.contains(actor)) return Reason::already_asked;
  if (facts.veto.value_or(false)) return Reason::vetoed;
  if (full(*party, actor)) return Reason::party_full;
  if (stale(request, party)) return Reason::stale_version;
  party->requests[actor] = {command.with_party, after(now_, rules_.invite_ttl)};
  return {};
}

NaiveModel::Verdict NaiveModel::approve(Group& party, const PlayerId& target, const Facts& facts) {
  if (!party.requests.contains(target)) return Reason::no_request;
  const bool with_party = party.requests.at(target).first;
  const bool vetoed = rules_.check_on_entry && facts.veto.value_or(false);
  if (const Verdict refusal = may_join(target, with_party, &party, {}, vetoed)) return refusal;
  join(target, with_party, &party, {});
  return {};
}

NaiveModel::Verdict NaiveModel::ban(Group& party, const PlayerId& target) {
  if (target == party.leader) return Reason::self;
  if (party.banned.insert(target).second) party.changed = true;
  party.requests.erase(target);
  std::erase_if(invites_, [&](const auto& entry) {
    return entry.second.to == target && destination(entry.second) == &party;
  });
  if (has(party, target)) remove_from_party(target);
  return {};
}

NaiveModel::Verdict NaiveModel::set_data(Group& party, const SetData& command) {
  const std::pair before{party.data, party.tags};
  patch(party.data, command.data);
  patch(party.tags, command.tags);
  if (!command.keep_ready && before != std::pair{party.data, party.tags}) clear_readiness(party);
  party.changed = true;
  return {};
}

bool NaiveModel::is_all_set(const Group& party) {
  return std::ranges::all_of(party.members, [&](const PlayerId& member) {
    return party.ready.contains(member) && online(member);
  });
}

NaiveModel::Verdict NaiveModel::set_ready(Group& party, const PlayerId& actor, bool ready) {
  party.ready.erase(actor);
  if (ready) party.ready.insert(actor);
  if (!ready || is_all_set(party)) party.ready_check_ends.reset();
  party.changed = true;
  return {};
}

NaiveModel::Verdict NaiveModel::may_join(const PlayerId& joiner, bool with_party,
                                         const Group* party, Verdict access, bool vetoed) {
  const Group* old_party = party_of(joiner);
  const std::vector<PlayerId> all = movers(joiner, with_party);
  if (with_party && old_party && old_party->leader != joiner) return Reason::not_leader;
  for (const PlayerId& mover : all) {
    if (party && party->banned.contains(mover)) return Reason::banned;
  }
  if (party && party->access == PartyAccess::locked) return Reason::party_locked;
  if (access) return access;
  if (vetoed) return Reason::vetoed;
  if ((party ? seats_taken(*party, all) : 1) + std::ssize(all) >
      (party ? party->max_size : rules_.max_size))
    return Reason::party_full;
  if (old_party && !with_party && !rules_.accept_moves) return Reason::already_in_party;
  return {};
}

void NaiveModel::join(const PlayerId& joiner, bool with_party, Group* party,
                      const PlayerId& founder) {
  const std::vector<PlayerId> all = movers(joiner, with_party);
  if (Group* old_party = party_of(joiner); old_party && with_party) {
    // The invites that follow its members move with them.
    old_party->members.clear();
    close(old_party->id);
  }
  remove_from_party(joiner);
  if (!party) party = &found_party(founder);
  for (const PlayerId& mover : all) add_member(*party, mover);
  party->provisional = false;
  // Also ends an accepted invite, and those that the movers now carry into the party.
  std::erase_if(invites_, [&](const auto& entry) {
    return destination(entry.second) == party && has(*party, entry.second.to);
  });
}

std::vector<PlayerId> NaiveModel::movers(const PlayerId& joiner, bool with_party) {
  return with_party && party_of(joiner) ? party_of(joiner)->members : std::vector{joiner};
}

NaiveModel::Group* NaiveModel::sought(std::optional<PartyId> id,
                                      const std::optional<PlayerId>& member) {
  for (auto& [candidate, party] : parties_) {
    if ((!id || id == candidate) && (!member || has(party, *member))) return &party;
  }
  return nullptr;
}

void NaiveModel::patch(TextMap& map, const TextMap& changes) {
  for (const auto& [key, value] : changes) map[key] = value;
  std::erase_if(map, [](const auto& entry) { return entry.second.empty(); });
}

void NaiveModel::clear_readiness(Group& party) {
  party.ready.clear();
  party.ready_check_ends.reset();
}

}  // namespace partylog::test
