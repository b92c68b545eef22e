#include "projections/erasure/personal_text.hpp"

#include "projections/snapshot/rebuild.hpp"
#include "projections/snapshot/records.hpp"
#include "projections/state/text_map.hpp"

namespace partylog {
namespace {

void for_each_text(const TextMap& map, const auto& visit) {
  for (const auto& [key, value] : map) {
    visit(key);
    visit(value);
  }
}

/// Visits the keys and values that the command writes into a party's data or tags.
void for_each_text(const Command& command, const auto& visit) {
  const auto visit_field = [&]<class Kind>(std::string_view /*name*/, const auto& field,
                                           Kind /*kind*/) {
    if constexpr (Kind::value.erasure == TextErasure::disguise_personal)
      for_each_text(field, visit);
  };
  std::visit([&](const auto& held) { for_each_field_and_kind(held, visit_field); }, command);
}

void for_each_text(const Party& party, const auto& visit) {
  for_each_text(or_empty(party.data), visit);
  for_each_text(or_empty(party.tags), visit);
}

}  // namespace

PersonalText::PersonalText(const std::vector<PlayerId>& players) { players_.add(players); }

void PersonalText::add_ids_in(const auto& value) {
  for_each_of<PlayerId>(value, [&](const PlayerId& id) {
    if (players_.contains(id)) words_.insert(id.str());
  });
}

void PersonalText::read(Log& log, Position last, const Job& job) {
  const Projection base = beginning_of(log);
  const auto for_each_commit = [&](const auto& visit) {
    for (CommitReader reader{log, base.head}; reader.head().position < last && reader.advance();) {
      job.reached(reader.head().position, last);
      visit(reader.commit());
    }
  };
  for_each_record(
      *base.state,
      [&](const Record& record) {
        if (!std::holds_alternative<PendingErasure>(record.content)) add_ids_in(record);
      },
      RecordOrder::restorable);
  // A base does not say who wrote what, so the data of a player's party counts as theirs.
  std::set<const Party*> their_parties;
  for (const PlayerId& id : players_) {
    const Player& player = base.state->player(id);
    words_.insert(player.name);
    if (player.party != nullptr) their_parties.insert(player.party);
  }
  for (const Party* party : their_parties)
    for_each_text(*party, [&](const std::string& text) { only_theirs_.insert(text); });
  for_each_commit([&](const Commit& commit) { add(commit); });
  if (only_theirs_.empty()) return;

  const auto remove = [&](const std::string& text) { only_theirs_.erase(text); };
  base.state->parties.for_each([&](const Party& party) {
    if (!their_parties.contains(&party)) for_each_text(party, remove);
    for (const Member& member : party.members) {
      if (!players_.contains(member.id)) for_each_text(or_empty(member.data), remove);
    }
  });
  for_each_commit([&](const Commit& commit) {
    const Request& request = commit.request;
    if (players_.contains(request.actor)) return;
    for_each_text(request.command, remove);
    if (const auto* own = std::get_if<SetMemberData>(&request.command))
      for_each_text(own->data, remove);
  });
}

void PersonalText::add(const Commit& commit) {
  const Request& request = commit.request;
  if (!std::holds_alternative<Erase>(request.command)) add_ids_in(commit);
  if (!players_.contains(request.actor)) return;
  if (const auto* connect = std::get_if<Connect>(&request.command)) words_.insert(connect->name);
  for_each_text(request.command, [&](const std::string& text) { only_theirs_.insert(text); });
}

void PersonalText::add(const PersonalText& more) {
  words_.insert(more.words_.begin(), more.words_.end());
  only_theirs_.insert(more.only_theirs_.begin(), more.only_theirs_.end());
}

Forget PersonalText::plan() const {
  Forget plan{.players = {players_.begin(), players_.end()}, .key = random_secret()};
  std::ranges::sort(plan.players);
  std::ranges::remove_copy(words_, std::back_inserter(plan.words), "");
  std::ranges::remove_copy(only_theirs_, std::back_inserter(plan.texts), "");
  return plan;
}

}  // namespace partylog
