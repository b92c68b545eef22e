#include "projections/state/state.hpp"

namespace partylog {
namespace {

template <class Record, class Field>
Deadline field_of(const Record* record, Field field) {
  return record != nullptr ? record->*field : Deadline{};
}

}  // namespace

const PartyRecord* State::destination(const PendingInvite& invite) const {
  return invite.party ? parties.find(*invite.party) : player(invite.from).party;
}

Deadline State::deadline(const Timeout& timeout) const {
  const std::int64_t id = timeout.id.value_or(0);
  switch (timeout.timer) {
    case TimerKind::invite: return field_of(invites.find(InviteId{id}), &PendingInvite::expires_at);
    case TimerKind::code: return field_of(codes.find(CodeId{id}), &JoinCode::expires_at);
    case TimerKind::entry: return field_of(entries.find(EntryId{id}), &Entry::expires_at);
    case TimerKind::handoff: return field_of(tickets.find(TicketId{id}), &Ticket::handoff_until);
    case TimerKind::abandonment:
      return field_of(parties.find(PartyId{id}), &PartyRecord::abandon_at);
    case TimerKind::grace:
      return field_of(player(timeout.player.value_or(PlayerId{})).absence.get(), &Absence::gone_at);
    case TimerKind::heartbeat: break;
  }
  return {};
}

bool State::has_subject(const Timeout& timeout) const {
  const std::int64_t id = timeout.id.value_or(0);
  const Player& subject = player(timeout.player.value_or(PlayerId{}));
  switch (timeout.timer) {
    case TimerKind::invite: return invites.find(InviteId{id}) != nullptr;
    case TimerKind::code: return codes.find(CodeId{id}) != nullptr;
    case TimerKind::entry: return entries.find(EntryId{id}) != nullptr;
    case TimerKind::handoff: {
      const Ticket* ticket = tickets.find(TicketId{id});
      return ticket != nullptr && ticket->state == TicketState::matched;
    }
    case TimerKind::grace: return subject.absence != nullptr;
    case TimerKind::heartbeat: return subject.party != nullptr;
    case TimerKind::abandonment: {
      const Party* party = parties.find(PartyId{id});
      return party != nullptr && std::ranges::none_of(party->members, &Member::online);
    }
  }
  return false;
}

std::size_t State::size() const {
  return players.size() + parties.size() + invites.size() + codes.size() + entries.size() +
         tickets.size() + player_misses.size() + source_misses.size() + format_1_receipts.size() +
         pruned_receipts.size();
}

Made made_by(const Commit& commit) {
  Made made;
  for (const Event& event : commit.events) {
    if (const auto* invited = event.as<Invited>()) made.invite = invited->invite;
    if (const auto* renewed = event.as<InviteRenewed>()) made.invite = renewed->invite;
    if (const auto* created = event.as<CodeCreated>()) made.code_id = created->code_id;
    if (const auto* queued = event.as<Queued>()) {
      made.entry = queued->entry;
      for (const auto& [ticket, player] : queued->tickets) {
        if (player == commit.request.actor) made.ticket = ticket;
      }
    }
  }
  return made;
}

std::shared_ptr<const Properties> queued_properties(const Entry& entry, const PlayerId& player,
                                                    const Party* party) {
  return party != nullptr ? party->member(player)->properties : entry.properties;
}

Deadline abandonment_of(const State& state, const Party& party) {
  if (std::ranges::any_of(party.members, &Member::online)) return {};
  Deadline latest;
  for (const Member& member : party.members) {
    const Deadline own = field_of(state.player(member.id).absence.get(), &Absence::abandon_at);
    if (!own) return {};
    latest = std::max(latest, own);
  }
  return latest;
}

}  // namespace partylog
