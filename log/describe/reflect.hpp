#pragma once

// Walks described types. Names, JSON, Cap'n Proto and validation are all derived from this.

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

#include <partylog/log/ids.hpp>

/// Lists the stored fields of a struct in namespace `partylog`, and gives it its name.
#define PARTYLOG_DESCRIBE(Type, ...) PARTYLOG_DESCRIBE_AS(Type, (__VA_ARGS__))
#define PARTYLOG_DESCRIBE_AS(Type, fields) \
  BOOST_DESCRIBE_STRUCT(Type, (), fields)  \
  constexpr std::string_view type_name(std::type_identity<Type> /*type*/) { return #Type; }

/// As `PARTYLOG_DESCRIBE`, but fails to compile if a field is left out.
#define PARTYLOG_DESCRIBE_ALL(Type, ...) PARTYLOG_DESCRIBE_ALL_AS(Type, (__VA_ARGS__))
#define PARTYLOG_DESCRIBE_ALL_AS(Type, fields)           \
  PARTYLOG_DESCRIBE_AS(Type, fields)                     \
  static_assert(lists_every_field<Type>(Fields<Type>{}), \
                "the description of " #Type " must list all its fields, in order");

/// Lists all the values of an enum, in order. The switch fails to compile if one is left out.
/// Boost.Describe's own macro stops at 52 values, and there are more reasons than that.
#define PARTYLOG_DESCRIBE_ENUM(Enum, ...)                                                        \
  constexpr auto value_names(std::type_identity<Enum> /*type*/) {                                \
    return std::array{                                                                           \
        BOOST_PP_SEQ_FOR_EACH(PARTYLOG_ENUM_NAME, Enum, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))}; \
  }                                                                                              \
  constexpr void lists_every_value(Enum value) {                                                 \
    switch (value) {                                                                             \
      BOOST_PP_SEQ_FOR_EACH(PARTYLOG_ENUM_CASE, Enum, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))     \
      break;                                                                                     \
    }                                                                                            \
  }
#define PARTYLOG_ENUM_NAME(unused, Enum, name) std::string_view{BOOST_PP_STRINGIZE(name)},
#define PARTYLOG_ENUM_CASE(unused, Enum, name) case Enum::name:

namespace partylog {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T, class... Kinds>
inline constexpr bool is_one_of = (std::is_same_v<T, Kinds> || ...);

template <class T>
inline constexpr bool is_bytes = false;
template <std::size_t Size>
inline constexpr bool is_bytes<std::array<std::uint8_t, Size>> = true;

template <class T>
concept Described = boost::describe::has_describe_members<T>::value;

/// An enum whose values count from 0 and have names.
template <class T>
concept Named = requires { value_names(std::type_identity<T>{}); };

template <class T>
concept Nullable = is_a<T, std::optional> || is_a<T, std::shared_ptr>;

template <Nullable T>
using Held = std::remove_cvref_t<decltype(*std::declval<T>())>;

/// Calls `edit` with the value of `holder`, if it has one. A shared value is copied first.
template <Nullable T>
void edit_held(T& holder, const auto& edit) {
  if (!holder) return;
  if constexpr (is_a<T, std::optional>) {
    edit(*holder);
  } else {
    auto copy = std::make_shared<Held<T>>(*holder);
    edit(*copy);
    holder = std::move(copy);
  }
}

/// Gives `holder` a fresh value and returns it for filling in.
template <Nullable T>
Held<T>& fill(T& holder) {
  if constexpr (is_a<T, std::optional>) {
    return holder.emplace();
  } else {
    auto fresh = std::make_shared<Held<T>>();
    holder = fresh;
    return *fresh;
  }
}

template <class T>
using Fields = boost::describe::describe_members<T, boost::describe::mod_public>;

/// Whether the described fields are all the fields of `T`: they initialise it, and one more would
/// not compile.
template <class T, template <class...> class List, class... Field>
constexpr bool lists_every_field(List<Field...> /*fields*/) {
  return requires(T value) { T{value.*Field::pointer...}; } &&
         !requires(T value) { T{value.*Field::pointer..., {}}; };
}

struct AnyValue {
  template <class T>
  operator T() const&;
};

template <class T, std::size_t... Index>
constexpr bool accepts_values(std::index_sequence<Index...> /*count*/) {
  return requires { T{(static_cast<void>(Index), AnyValue{})...}; };
}

/// Whether the aggregate `T` has exactly `Count` fields. A base class counts as one.
template <class T, std::size_t Count>
inline constexpr bool has_field_count = accepts_values<T>(std::make_index_sequence<Count>{}) &&
                                        !accepts_values<T>(std::make_index_sequence<Count + 1>{});

/// Calls `visit(name, field)` for each field, in the order described.
template <class T, class Visit>
void for_each_field(T& value, Visit visit) {
  [&]<template <class...> class List, class... Field>(List<Field...> /*fields*/) {
    (visit(std::string_view{Field::name}, value.*Field::pointer), ...);
  }(Fields<std::remove_const_t<T>>{});
}

/// Calls `visit` for everything of a `Wanted` type anywhere inside `value`.
template <class... Wanted, class T>
void for_each_of(T& value, const auto& visit) {
  using Plain = std::remove_const_t<T>;
  if constexpr ((std::is_same_v<Plain, Wanted> || ...)) {
    visit(value);
  } else if constexpr (is_a<Plain, std::optional>) {
    if (value) for_each_of<Wanted...>(*value, visit);
  } else if constexpr (is_a<Plain, std::vector>) {
    for (auto& element : value) for_each_of<Wanted...>(element, visit);
  } else if constexpr (is_a<Plain, std::variant>) {
    std::visit([&](auto& held) { for_each_of<Wanted...>(held, visit); }, value);
  } else if constexpr (Described<Plain>) {
    for_each_field(value,
                   [&](auto /*name*/, auto& field) { for_each_of<Wanted...>(field, visit); });
  }
}

/// Whether `name`, such as a player or a party, is anywhere inside `value`.
template <class Name>
bool names(const auto& value, const Name& name) {
  bool found = false;
  for_each_of<Name>(value, [&](const Name& candidate) { found = found || candidate == name; });
  return found;
}

template <Named T>
inline constexpr auto enum_names = value_names(std::type_identity<T>{});

template <Named T>
constexpr std::string_view enum_name(T value) {
  return enum_names<T>.at(static_cast<std::size_t>(value));
}

/// The type names of a variant's alternatives.
template <class Variant>
inline constexpr auto alternative_names =
    []<class... Alternative>(std::type_identity<std::variant<Alternative...>>) {
      return std::array{type_name(std::type_identity<Alternative>{})...};
    }(std::type_identity<Variant>{});

/// Makes `variant` hold a fresh alternative number `index` and calls `visit` with it.
template <class Variant, class Visit>
void emplace_alternative(Variant& variant, std::size_t index, Visit visit) {
  boost::mp11::mp_with_index<std::variant_size_v<Variant>>(
      index, [&](auto constant) { visit(variant.template emplace<constant>()); });
}

}  // namespace partylog
