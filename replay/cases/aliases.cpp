#include "replay/cases/aliases.hpp"

#include <fmt/format.h>

#include "replay/rerun/sandbox.hpp"

namespace partylog {

std::string Aliases::alias(std::string_view kind, const std::string& text) {
  if (text.empty()) return text;
  auto& known = aliases_[std::string{kind}];
  return known.try_emplace(text, fmt::format("{}{}", kind, known.size() + 1)).first->second;
}

void Aliases::keep_queues_of(const Rules& rules) {
  for (const auto& queue : rules.queues) aliases_["queue"][queue.first] = queue.first;
}

PlayerId Aliases::of(const PlayerId& player) {
  return keeps_names_ ? player : PlayerId{alias("player", player.str())};
}

template <TextErasure How, class Field>
void Aliases::replace_text(std::string_view name, Field& field) {
  if constexpr (std::is_same_v<Field, std::string>) {
    field = alias(How == TextErasure::disguise_match ? "match" : name, field);
  } else if constexpr (std::is_same_v<Field, std::vector<std::string>>) {
    // Its name is a plural.
    for (std::string& element : field) element = alias(name.substr(0, name.size() - 1), element);
  } else if constexpr (How == TextErasure::drop_own_or_disguise) {
    field = {};
  } else if constexpr (std::is_same_v<Field, TextMap>) {
    for (const auto& [key, value] : std::exchange(field, {}))
      field[alias("key", key)] = alias("value", value);
  } else {
    edit_held(field, [&](TextMap& map) { replace_text<How>(name, map); });
  }
}

template <class T>
void Aliases::replace(T& value) {
  if constexpr (std::is_same_v<T, PlayerId>) {
    value = of(value);
  } else if constexpr (is_a<T, std::variant>) {
    std::visit([&](auto& held) { replace(held); }, value);
  } else if constexpr (Nullable<T>) {
    edit_held(value, [&](auto& held) { replace(held); });
  } else if constexpr (is_a<T, std::vector>) {
    for (auto& element : value) replace(element);
  } else if constexpr (Described<T>) {
    for_each_field_and_kind(value, [&]<class Field, class Kind>(std::string_view name, Field& field,
                                                                Kind /*kind*/) {
      constexpr TextErasure how = Kind::value.erasure;
      if constexpr (!is_text<Field>) {
        replace(field);
      } else if constexpr (how != TextErasure::keep && how != TextErasure::disguise_wrong_token) {
        if (!keeps_names_ || how == TextErasure::disguise) replace_text<how>(name, field);
      }
    });
  }
}

void Aliases::replace_code(std::string& hash, CodeId id) {
  codes_[std::exchange(hash, sandbox_code(id))] = id;
}

Record Aliases::of(Record record) {
  replace(record.content);
  if (auto* code = std::get_if<JoinCode>(&record.content)) replace_code(code->hash, code->id);
  return record;
}

Commit Aliases::of(Commit commit) {
  commit.request.request_id.clear();
  replace(commit.request);
  replace(commit.events);
  // A decision reads only whether there is a rating, and which attributes are equal.
  for (Profile& profile : commit.facts.profiles) {
    profile.player = of(profile.player);
    if (profile.rating) profile.rating = 0;
    for (auto& [key, value] : profile.attributes) value = alias("attribute", value);
    profile.avoid.clear();
  }
  for_each_of<CodeCreated>(
      commit.events, [&](CodeCreated& created) { replace_code(created.hash, created.code_id); });
  if (auto* join = std::get_if<Join>(&commit.request.command)) {
    const auto known = codes_.find(join->code);
    join->code = known != codes_.end() ? sandbox_code(known->second) : "wrong";
  }
  return commit;
}

}  // namespace partylog
