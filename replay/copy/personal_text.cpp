#include "replay/copy/personal_text.hpp"

#include "projections/snapshot/rebuild.hpp"
#include "projections/state/describe.hpp"
#include "projections/state/text_map.hpp"
#include "replay/history/search.hpp"

namespace partylog {
namespace {

bool is_in_word(std::string_view text, std::size_t index) {
  return index < text.size() && std::isalnum(static_cast<unsigned char>(text[index])) != 0;
}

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

PersonalText::PersonalText(Log& log, const PlayerId& player) {
  const auto add = [&](const std::string& text) { only_theirs_.insert(text); };
  const auto remove = [&](const std::string& text) { only_theirs_.erase(text); };
  // A base does not say who wrote what, so the data of the player's party counts as theirs.
  const Projection base = beginning_of(log);
  const Player& at_first = base.state->player(player);
  words_ = {player.str(), at_first.name};
  if (at_first.party != nullptr) for_each_text(*at_first.party, add);
  for (History history{log, {.player = player}}; const Commit* commit = history.next();) {
    if (commit->request.actor != player) continue;
    if (const auto* connect = std::get_if<Connect>(&commit->request.command))
      words_.insert(connect->name);
    for_each_text(commit->request.command, add);
  }
  words_.erase("");
  if (only_theirs_.empty()) return;

  base.state->parties.for_each([&](const PartyRecord& party) {
    if (&party != at_first.party) for_each_text(party, remove);
  });
  for (History history{log, {}}; const Commit* commit = history.next();) {
    if (commit->request.actor != player) for_each_text(commit->request.command, remove);
  }
}

std::string PersonalText::redacted(std::string text) const {
  constexpr std::string_view blank = "[erased]";
  for (const std::string& word : words_) {
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
      if (is_in_word(text, at - 1) || is_in_word(text, at + word.size())) continue;
      text.replace(at, word.size(), blank);
      at += blank.size() - 1;
    }
  }
  return text;
}

}  // namespace partylog
