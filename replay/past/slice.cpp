#include "replay/past/slice.hpp"

#include "projections/state/evolve.hpp"

namespace partylog {
namespace {

bool concerns_everyone(const Event& event) {
  return is_any<Started, RulesChanged, Resumed, GraceReset, ErasureRequested, Forgotten,
                ErasureFinished>(event);
}

/// Its `player` if it has one, who is not always the only player that it names.
bool happens_to(const Event& event, const PlayerId& player) {
  return std::visit(
      [&]<class Kind>(const Kind& change) {
        if constexpr (requires { PlayerId{change.player}; }) {
          return change.player == player;
        } else {
          return names(change, player);
        }
      },
      event.change);
}

/// With only those of the events that `keep` holds for, which may also change them.
Commit narrowed_to(const Commit& commit, const auto& keep) {
  Commit part{.position = commit.position,
              .at = commit.at,
              .generation = commit.generation,
              .request = commit.request,
              .format = commit.format};
  for (Event event : commit.events) {
    if (concerns_everyone(event) || keep(event)) part.events.push_back(std::move(event));
  }
  return part;
}

// A player's slice.

void keep_only(auto& list, const PlayerId& player, auto field) {
  std::erase_if(list, [&](const auto& element) { return element.*field != player; });
}

void stand_in_for(State& state, std::optional<PartyId> party) {
  if (party && state.parties.find(*party) == nullptr) Editor{state}.add(PartyRecord{{*party}});
}

void drop_stand_ins(State& state) {
  Editor edit{state};
  for (const JoinCode* code : state.codes.sorted()) edit.remove(code->id);
  for (const PartyRecord* party : state.parties.sorted()) {
    if (party->members.empty() && party->invites.empty() && party->requests.empty() &&
        party->suggested.empty())
      edit.remove(party->id);
  }
}

void load_player(State& state, const PlayerId& player, std::vector<Record> records) {
  for (Record& record : records) {
    if (auto* stored = std::get_if<StoredParty>(&record.content)) {
      keep_only(stored->party.members, player, &Member::id);
      keep_only(stored->party.requests, player, &JoinRequest::player);
      keep_only(stored->party.suggested, player, &Suggestion::player);
      if (stored->party.members.empty()) stored->party.entry.reset();
    }
    if (auto* entry = std::get_if<Entry>(&record.content))
      keep_only(entry->tickets, player, &TicketHolder::player);
    if (const auto* invite = std::get_if<PendingInvite>(&record.content))
      stand_in_for(state, invite->party);
    const auto* cooldown = std::get_if<Cooldown>(&record.content);
    if (!std::holds_alternative<JoinCode>(record.content) &&
        (cooldown == nullptr || cooldown->player == player))
      restore(state, std::move(record));
  }
  drop_stand_ins(state);
}

void fold_player(State& state, const PlayerId& player, const Commit& commit) {
  std::optional<PartyId> created;
  const auto keep = [&](Event& event) {
    if (!happens_to(event, player) || is_any<CodeBarred>(event) || is_of_match(event)) return false;
    if (is_any<Created>(event)) created = event.party;
    if (event.party != created) stand_in_for(state, event.party);
    if (auto* queued = std::get_if<Queued>(&event.change))
      keep_only(queued->tickets, player, &TicketHolder::player);
    if (auto* matched = std::get_if<Matched>(&event.change))
      keep_only(matched->handoffs, player, &Handoff::player);
    if (const auto* used = event.as<CodeUsed>()) {
      Editor{state}.add(JoinCode{
          .id = used->code_id, .party = event.party.value_or(PartyId{}), .is_unlimited = true});
    }
    return true;
  };
  Commit part = narrowed_to(commit, keep);
  std::ranges::copy_if(commit.facts.profiles, std::back_inserter(part.facts.profiles),
                       [&](const Profile& profile) { return profile.player == player; });
  evolve_past_gap(state, part);
  drop_stand_ins(state);
}

// A party's slice.

std::vector<PlayerId> members_of(const State& state, PartyId id) {
  std::vector<PlayerId> members;
  if (const Party* party = state.parties.find(id))
    std::ranges::transform(party->members, std::back_inserter(members), &Member::id);
  return members;
}

/// Corrects what the slice has of a member's presence, which counts as no change of it.
void assume_presence(State& state, const PlayerId& id, const Player& truth) {
  Editor edit{state};
  Player& player = edit.player(id);
  PartyRecord* party = player.party != nullptr ? &edit.party(player.party->id) : nullptr;
  const auto changes = party != nullptr ? party->presence_sequence : 0;
  player.sessions = truth.sessions;
  edit.set_absence(player, truth.absence ? std::optional{*truth.absence} : std::nullopt);
  if (party != nullptr) party->presence_sequence = changes;
  edit.forget_idle_players();
}

void load_party(State& state, std::vector<Record> records) {
  Editor edit{state};
  for (Record& record : records) {
    if (const auto* stored = std::get_if<StoredParty>(&record.content)) {
      for (const Member& member : stored->party.members) {
        if (!member.online) edit.set_absence(edit.player(member.id), Absence{});
      }
    }
    if (const auto* entry = std::get_if<Entry>(&record.content)) {
      for (const auto& [ticket, player] : entry->tickets)
        edit.add(Ticket{ticket, entry->id, player});
    }
    restore(state, std::move(record));
  }
}

/// The party's own events show each change in its members' presence, except at a restart.
void fold_party(State& state, PartyId party, const Commit& commit,
                const StateSlice::Players& players) {
  const std::vector<PlayerId> members = members_of(state, party);
  if (std::ranges::any_of(commit.events, is_any<Resumed>)) {
    for (const PlayerId& id : members) assume_presence(state, id, players(id));
  }
  const Player away{.absence = std::make_unique<Absence>()};
  const auto keep = [&](Event& event) {
    if (event.party != party) return false;
    // A handoff is its player's, and outlasts their seat.
    if (auto* matched = std::get_if<Matched>(&event.change)) matched->handoffs.clear();
    if (const auto* returned = event.as<Returned>()) assume_presence(state, returned->player, away);
    if (const auto* went = event.as<WentOffline>()) assume_presence(state, went->player, {});
    return !is_any<HandoffEnded, HandoffRedacted>(event);
  };
  evolve_past_gap(state, narrowed_to(commit, keep));
  for (const PlayerId& id : members_of(state, party)) {
    // Of those who arrive, only the actor has to be online.
    if (id != commit.request.actor && std::ranges::count(members, id) == 0)
      assume_presence(state, id, away);
  }
  for (const PlayerId& id : members) {
    if (state.player(id).party == nullptr) assume_presence(state, id, {});
  }
}

}  // namespace

void evolve_past_gap(State& state, const Commit& commit) {
  state.position = commit.position - 1;
  for (const Event& event : commit.events) {
    if (is_any<Created>(event)) state.last.party = event.party.value_or(PartyId{}) - 1;
    if (const auto* invited = event.as<Invited>()) state.last.invite = invited->invite - 1;
    if (const auto* created = event.as<CodeCreated>()) state.last.code = created->code_id - 1;
    if (const auto* queued = event.as<Queued>(); queued != nullptr && !queued->tickets.empty()) {
      state.last.entry = queued->entry - 1;
      state.last.ticket = queued->tickets.front().ticket - 1;
    }
  }
  evolve(state, commit);
}

StateSlice::StateSlice(Mention subject, const SnapshotHeader& header, std::vector<Record> records)
    : subject_(std::move(subject)), state_(blank_projection(header).state) {
  sort_for_restoring(records);
  if (const auto* player = std::get_if<PlayerId>(&subject_)) {
    load_player(*state_, *player, std::move(records));
  } else {
    load_party(*state_, std::move(records));
  }
}

void StateSlice::fold(const Commit& commit, const Players& players) {
  if (const auto* player = std::get_if<PlayerId>(&subject_)) {
    fold_player(*state_, *player, commit);
  } else if (const auto* party = std::get_if<PartyId>(&subject_)) {
    fold_party(*state_, *party, commit, players);
  } else if (const auto* match = std::get_if<MatchName>(&subject_)) {
    evolve_past_gap(*state_, narrowed_to(commit, [&](const Event& event) {
      return is_of_match(event) && match_in(event.change) == match->id;
    }));
  } else {
    evolve_past_gap(*state_, narrowed_to(commit, is_any<CodeMissed>));
  }
}

}  // namespace partylog
