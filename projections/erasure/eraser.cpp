#include "projections/erasure/eraser.hpp"

#include <set>
#include <utility>

#include "log/describe/free_text.hpp"

namespace partylog {

void Eraser::disguise(std::string& text) {
  if (!text.empty()) text = personal_.disguised(text);
}

void Eraser::disguise(JsonText& text) { text = '"' + personal_.disguised(text) + '"'; }

void Eraser::disguise(double& number) { number = 0; }

void Eraser::redact(std::string& text, const Concern& concern) {
  text = personal_.redacted(text, concern);
}

void Eraser::rename(auto& value) {
  for_each_of<PlayerId>(value, [&](PlayerId& id) {
    if (personal_.players().contains(id)) id = personal_.pseudonym_of(id);
  });
}

void Eraser::disguise_attributes(std::span<Profile> party) {
  const auto is_gone = [&](const Profile& profile) {
    return personal_.players().contains(profile.player) || is_pseudonym(profile.player);
  };
  std::set<TextMap::value_type> theirs;
  for (const Profile& profile : party) {
    if (personal_.players().contains(profile.player))
      theirs.insert(profile.attributes.begin(), profile.attributes.end());
  }
  for (const Profile& profile : party) {
    if (is_gone(profile)) continue;
    for (const auto& attribute : profile.attributes) theirs.erase(attribute);
  }
  // One who was erased earlier may have kept an attribute that they shared with these players.
  for (Profile& profile : party) {
    for (auto& attribute : profile.attributes) {
      if (theirs.contains(attribute) || personal_.names_them(attribute.second, {}))
        disguise(attribute.second);
    }
  }
}

void Eraser::edit(Profile& profile) {
  const bool is_theirs = personal_.players().contains(profile.player);
  if (is_theirs && profile.rating) disguise(*profile.rating);
  if (is_theirs) profile.avoid.clear();
  for (AvoidedId& id : profile.avoid) {
    if (personal_.players().contains(id)) id = AvoidedId{personal_.pseudonym_of(id.str())};
  }
}

/// Disguises each string or number of a text field for which `holds` is true.
template <class Field>
void Eraser::disguise_where(Field& field, const auto& holds) {
  const auto descend = [&](auto& inner) { disguise_where(inner, holds); };
  if constexpr (Nullable<Field>) {
    edit_held(field, descend);
  } else if constexpr (is_a<Field, std::map>) {
    for (Field old = std::exchange(field, {}); !old.empty();) {
      auto item = old.extract(old.begin());
      descend(item.key());
      descend(item.mapped());
      field.insert(std::move(item));
    }
  } else if constexpr (is_a<Field, std::vector>) {
    std::ranges::for_each(field, descend);
  } else if constexpr (Described<Field>) {
    for_each_field(field, [&](auto /*name*/, auto& inner) { descend(inner); });
  } else if (holds(field)) {
    disguise(field);
  }
}

template <TextErasure How, class Field>
void Eraser::scrub_text(Field& field, Context context) {
  using enum TextErasure;
  const Concern& concern = *context.concern;
  const auto names_them = [&](const auto& text) { return personal_.names_them(text, concern); };
  if constexpr (How == redact) {
    this->redact(field, concern);
  } else if constexpr (How == disguise || How == disguise_own) {
    disguise_where(field,
                   [&](const auto& /*text*/) { return context.is_theirs || How == disguise; });
  } else if constexpr (How == drop_own) {
    if (context.is_theirs) field = {};
  } else if constexpr (How == drop_own_or_disguise) {
    if (context.is_theirs) field = {};
    disguise_where(field, names_them);
  } else if constexpr (How == disguise_own_map) {
    disguise_where(field, [&](const auto& text) { return context.is_theirs || names_them(text); });
  } else if constexpr (How == disguise_personal) {
    disguise_where(field, [&](const auto& text) { return personal_.is_personal(text, concern); });
  } else if constexpr (How == disguise_match) {
    const bool is_made_up =
        is_refused_ && context.is_theirs && personal_.is_personal(field, concern);
    if (is_made_up || personal_.names_them(field, personal_.concern_of_match(field)))
      this->disguise(field);
  } else if constexpr (How == disguise_wrong_token) {
    const bool is_personal = context.is_theirs || names_them(field);
    if (is_refused_ && is_personal) field = personal_.disguised(field);
  }
}

/// Treats each text field in `value` as its kind says.
template <class T>
void Eraser::scrub(T& value, Context context) {
  if constexpr (is_a<T, std::variant>) {
    std::visit([&](auto& held) { scrub(held, context); }, value);
  } else if constexpr (Nullable<T>) {
    edit_held(value, [&](auto& held) { scrub(held, context); });
  } else if constexpr (is_a<T, std::vector>) {
    // Each element, such as a party's member, belongs to the player that it names.
    for (auto& element : value)
      scrub(element, {context.concern, personal_.players().is_named_in(element)});
  } else if constexpr (Described<T>) {
    // What the host writes about a player is theirs.
    if constexpr (std::is_same_v<T, SetHostMemberData>)
      context.is_theirs = personal_.players().contains(value.target);
    for_each_field_and_kind(value, [&]<class Field, class Kind>(std::string_view /*name*/,
                                                                Field& field, Kind /*kind*/) {
      if constexpr (!is_text<Field>) {
        scrub(field, context);
      } else if constexpr (Kind::value.erasure != TextErasure::keep) {
        scrub_text<Kind::value.erasure>(field, context);
      }
    });
  }
}

void Eraser::edit(Commit& commit) {
  is_refused_ = commit.refusal.has_value();
  Request& request = commit.request;
  const bool is_theirs = personal_.players().contains(request.actor);
  // Finding whom a commit concerns is slow, and most have no text for which it matters.
  Concern of_command;
  if (has_free_text(request.command)) {
    // Of the host's commands, only those about a match have other text than a note.
    const bool has_note = request.actor.empty() && match_in(request.command).empty();
    of_command =
        has_note ? personal_.concern_of_notes(commit) : personal_.concern_of_command(commit);
  }
  if (personal_.is_named_in_request_id(commit)) disguise(request.request_id);
  if (!is_theirs && personal_.names_them(request.origin, personal_.everyone()))
    redact(request.origin, personal_.concern_of_notes(commit));
  scrub(request, {&of_command, is_theirs});
  for (Event& event : commit.events) {
    scrub(event.change,
          {&personal_.concern_of(event), is_theirs || personal_.players().is_named_in(event)});
  }
  disguise_attributes(commit.facts.profiles);
  for (Profile& profile : commit.facts.profiles) edit(profile);
  if (auto* forget = std::get_if<Forget>(&request.command); forget && !forget->key.empty())
    *forget = {forget->through};
  rename(commit);
}

void Eraser::edit(Record& record) {
  is_refused_ = false;
  const bool is_theirs = personal_.players().is_named_in(record);
  if (auto* receipt = std::get_if<Receipt>(&record.content)) {
    receipt->fingerprint = {};
    if (personal_.players().contains(receipt->actor) || personal_.is_named_in_request_id(*receipt))
      disguise(receipt->request_id);
    // Nothing says who wrote the data of its old copy of a party.
    Concern concern = receipt->party ? personal_.concern_of(receipt->party->id) : Concern{};
    concern.presumes_theirs = true;
    edit_held(receipt->party, [&](Party& party) {
      scrub(party, {&concern, false});
      rename(party);
    });
  } else if (auto* profile = std::get_if<Profile>(&record.content)) {
    disguise_attributes({profile, 1});
    edit(*profile);
  } else {
    scrub(record.content, {&personal_.concern_of(record), is_theirs});
  }
  rename(record);
}

}  // namespace partylog
