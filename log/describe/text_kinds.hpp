#pragma once

// Every text field of a command, an event or the state names its kind, which says how long it may
// be, how it is stored, and what `erase` does with it. A field without one does not compile.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>

#include <boost/mp11/tuple.hpp>

#include <partylog/log/limits.hpp>
#include <partylog/log/settings.hpp>

#include "log/describe/reflect.hpp"

/// Gives each text field of a described struct its kind: `text_kind::name(&Connect::name)`.
#define PARTYLOG_DESCRIBE_TEXT(Type, ...)                         \
  constexpr auto text_fields(std::type_identity<Type> /*type*/) { \
    return std::make_tuple(__VA_ARGS__);                          \
  }                                                               \
  static_assert(describes_all_text<Type>(Fields<Type>{}),         \
                "each text field of " #Type " needs a kind from text_kinds.hpp");

namespace partylog {

enum class TextPresence : std::uint8_t { optional, not_empty, not_blank };

enum class TextStorage : std::uint8_t { as_given, hash_of_code, hash_of_source };

/// Text is a player's *own* if they sent the command, or if the event or record names them. It
/// *names* them as `PersonalText::names_them` says.
enum class TextErasure : std::uint8_t {
  keep,
  /// The text is replaced by a keyed hash, whoever it belongs to.
  disguise,
  disguise_own,
  drop_own,

  // The rest are searched.
  /// Each word that names the player is blanked.
  redact,
  /// For what a party's leaders write in turn. Each string is disguised if it names the player, or
  /// if they wrote it and nobody else did.
  disguise_personal,
  /// For a map that one player writes. An own one is disguised whole, and another's where it names
  /// the player.
  disguise_own_map,
  /// As `disguise_own_map`, but an own one is dropped.
  drop_own_or_disguise,
  /// A match's id is disguised if it names a player of that match, or if they made it up.
  disguise_match,
  /// A token is the engine's, unless it was refused. It is then treated as `disguise_own_map` says.
  disguise_wrong_token,
};

constexpr bool is_searched(TextErasure how) { return how >= TextErasure::redact; }

template <class Member>
struct TextField;

struct TextKind {
  /// The limit for one string, or for one value of a `TextMap`. Properties and JSON have limits of
  /// their own, in engine/validation.cpp.
  std::size_t max_bytes = limits::label_bytes;
  TextErasure erasure = TextErasure::keep;
  TextPresence presence = TextPresence::optional;
  TextStorage storage = TextStorage::as_given;

  template <class Member>
  constexpr TextField<Member> operator()(Member member) const {
    return {member, *this};
  }

  friend bool operator==(const TextKind&, const TextKind&) = default;
};

template <class Member>
struct TextField {
  Member member;
  TextKind kind;
};

namespace text_kind {

/// Made by the engine or the host, with nothing personal in it.
inline constexpr TextKind label{};
inline constexpr TextKind token{.erasure = TextErasure::disguise_wrong_token,
                                .presence = TextPresence::not_empty};
/// A session or a request id, which a client may build from who or where the player is.
inline constexpr TextKind client_id{.erasure = TextErasure::disguise_own};
inline constexpr TextKind name{limits::name_bytes, TextErasure::drop_own};
/// The reason for an operator's command. `erase` keeps it, with the player's id and names blanked.
inline constexpr TextKind operator_note{limits::note_bytes, TextErasure::redact,
                                        TextPresence::not_blank};
inline constexpr TextKind optional_note{limits::note_bytes, TextErasure::redact};
inline constexpr TextKind properties{.erasure = TextErasure::drop_own_or_disguise};
inline constexpr TextKind party_data{limits::data_value_bytes, TextErasure::disguise_personal};
inline constexpr TextKind tags{limits::tag_value_bytes, TextErasure::disguise_personal};
inline constexpr TextKind member_data{limits::data_value_bytes, TextErasure::disguise_own_map};
inline constexpr TextKind setting{limits::setting_bytes, TextErasure::disguise_personal};
inline constexpr TextKind query{limits::query_bytes, TextErasure::disguise_personal};
inline constexpr TextKind match{.erasure = TextErasure::disguise_match,
                                .presence = TextPresence::not_empty};
inline constexpr TextKind optional_match{.erasure = TextErasure::disguise_match};
inline constexpr TextKind match_data{.erasure = TextErasure::disguise_personal};
inline constexpr TextKind join_code{.presence = TextPresence::not_empty,
                                    .storage = TextStorage::hash_of_code};
inline constexpr TextKind code_hash{.storage = TextStorage::hash_of_code};
/// A source is always disguised, since players share sources, and whoever has the log's files can
/// find an address from its hash.
inline constexpr TextKind source{.erasure = TextErasure::disguise,
                                 .storage = TextStorage::hash_of_source};

}  // namespace text_kind

/// Whether a field of this type holds free text. A `PlayerId` is known by its type instead.
template <class T>
inline constexpr bool is_text =
    std::is_same_v<T, std::string> || std::is_same_v<T, Properties> ||
    (is_a<T, Text> && !std::is_same_v<T, PlayerId>) || is_a<T, std::map>;
template <class T>
inline constexpr bool is_text<std::optional<T>> = is_text<T>;
template <class T>
inline constexpr bool is_text<std::shared_ptr<const T>> = is_text<T>;
template <class T>
inline constexpr bool is_text<std::vector<T>> = is_text<T>;

/// Empty for a text field that has been given no kind. Any other field gets the default.
template <class T, class Field>
constexpr std::optional<TextKind> kind_of_field() {
  using Member = std::remove_const_t<decltype(Field::pointer)>;
  std::optional<TextKind> kind;
  if constexpr (!is_text<std::remove_cvref_t<decltype(std::declval<T>().*Field::pointer)>>) {
    kind = TextKind{};
  } else if constexpr (requires { text_fields(std::type_identity<T>{}); }) {
    boost::mp11::tuple_for_each(text_fields(std::type_identity<T>{}), [&](auto text) {
      if constexpr (std::is_same_v<decltype(text.member), Member>) {
        if (text.member == Field::pointer) kind = text.kind;
      }
    });
  }
  return kind;
}

template <class T, template <class...> class List, class... Field>
constexpr bool describes_all_text(List<Field...> /*fields*/) {
  return (kind_of_field<T, Field>().has_value() && ...);
}

/// A `TextKind` that can be used in `if constexpr`, as `Kind::value`.
template <TextKind Kind>
struct KindOfField {
  static constexpr TextKind value = Kind;
};

/// Calls `visit(name, field, KindOfField<...>{})` for each field, in the order described.
template <class T, class Visit>
void for_each_field_and_kind(T& value, Visit visit) {
  using Plain = std::remove_const_t<T>;
  static_assert(describes_all_text<Plain>(Fields<Plain>{}), "use PARTYLOG_DESCRIBE_TEXT on it");
  [&]<template <class...> class List, class... Field>(List<Field...> /*fields*/) {
    (visit(std::string_view{Field::name}, value.*Field::pointer,
           KindOfField<*kind_of_field<Plain, Field>()>{}),
     ...);
  }(Fields<Plain>{});
}

}  // namespace partylog
