#include "replay/cases/footprint.hpp"

#include "projections/state/target.hpp"

namespace partylog {

void Footprint::follow(const PlayerId& player) {
  add(player);
  add_misses(player, {});
  for (const PendingInvite* invite : state_.player(player).sent) add(invite->id);
  for (const PendingInvite* invite : state_.player(player).received) add(invite->id);
  for (const PartyId asked : state_.parties_asked_by(player)) add(asked);
}

void Footprint::follow(PartyId party) {
  const PartyRecord* record = state_.parties.find(party);
  if (record == nullptr) return;
  if (record->code != nullptr) add(record->code->id);
  for (const Member& member : record->members) {
    add(member.id);
    for (const PendingInvite* invite : state_.player(member.id).sent) add(invite->id);
  }
}

void Footprint::add(const Commit& commit) {
  const auto add_each = [&]<class... Ids>(const Ids&... /*kinds*/) {
    (for_each_of<Ids>(commit, [&](const Ids& id) { add(id); }), ...);
  };
  add_each(PlayerId{}, PartyId{}, InviteId{}, CodeId{}, EntryId{});

  const Target target{state_, commit.request};
  const Command& command = commit.request.command;
  if (target.party != nullptr) add(target.party->id);
  if (target.actor.empty()) add(state_.matches.find(match_in(command)));
  if (const auto* join = std::get_if<Join>(&command)) {
    if (target.party != nullptr) add(target.party->code->id);
    add_misses(target.actor, join->source);
  }
  if (is_command<Accept, Decline>(command)) {
    for (const PendingInvite* invite : state_.player(target.actor).received) {
      add(invite->id);
      add(invite->from);
    }
  }
  if (std::holds_alternative<AskToJoin>(command)) {
    for (const PartyId asked : state_.parties_asked_by(target.actor)) add(asked);
    add_cooldown({.player = target.actor, .party = target.party_id()});
  }
  if (const auto* match = std::get_if<Match>(&command)) {
    for (const EntryId id : match->entries) {
      const Entry* entry = state_.entries.find(id);
      if (entry != nullptr && !entry->party) add(entry->tickets.front().player);
    }
  }
  for (const PendingInvite* invite : state_.player(target.actor).sent) add(invite->id);
  if (target.player.empty()) return;
  add_cooldown({.player = target.actor, .target = target.player});
  for (const PendingInvite* invite : state_.player(target.player).received) {
    if (target.own != nullptr && state_.destination(*invite) == target.own) add(invite->id);
  }
}

void Footprint::add(const PlayerId& id) {
  if (const Suspension* suspension = state_.suspensions.find(id)) keep({*suspension});
  const Player* player = state_.players.find(id);
  if (player == nullptr) return;
  keep({stored(*player)});
  if (player->party != nullptr) add(player->party->id);
  if (player->ticket == nullptr) return;
  keep({*player->ticket});
  add(player->ticket->entry);
  add(state_.match_of(*player));
}

void Footprint::add(PartyId id) {
  const PartyRecord* party = state_.parties.find(id);
  if (party == nullptr || !keep({stored(*party)})) return;
  for (const Member& member : party->members) {
    if (!member.online) keep({stored(state_.player(member.id))});
    if (state_.player(member.id).is_playing()) add(member.id);
  }
  for (const PendingInvite* invite : party->invites) add(invite->id);
  if (party->entry) add(*party->entry);
}

void Footprint::add(InviteId id) {
  const InviteRecord* invite = state_.invites.find(id);
  if (invite != nullptr && keep({stored(*invite)}) && invite->party) add(*invite->party);
}

void Footprint::add(CodeId id) {
  const JoinCode* code = state_.codes.find(id);
  if (code != nullptr && keep({*code})) add(code->party);
}

void Footprint::add(EntryId id) {
  const Entry* entry = state_.entries.find(id);
  if (entry == nullptr || !keep({*entry})) return;
  if (entry->party) add(*entry->party);
  if (entry->confirm_by) add(state_.matches.find(entry->match));
}

void Footprint::add(const LiveMatch* match) {
  if (match == nullptr || !keep({*match})) return;
  for (const Seat& seat : match->seats) add(seat.player);
}

void Footprint::add_misses(const PlayerId& player, const std::string& source) {
  if (const Misses* misses = state_.player_misses.find(player, now_))
    keep({PlayerMisses{player, *misses}});
  if (const Misses* misses = state_.source_misses.find(source, now_))
    keep({SourceMisses{source, *misses}});
}

void Footprint::add_cooldown(const Cooldown& wanted) {
  if (const Cooldown* running = state_.cooldowns.find(wanted.key(), now_)) keep({*running});
}

bool Footprint::keep(Record record) {
  const std::size_t before = records_.size();
  add_given(records_, std::move(record));
  return records_.size() > before;
}

}  // namespace partylog
