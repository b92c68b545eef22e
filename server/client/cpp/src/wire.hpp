#pragma once

// Moves the generated types from and to JSON. A value of the wrong type is read as absent.

#include <algorithm>
#include <charconv>

#include <boost/json.hpp>

#include <partylog/client/types.hpp>

namespace partylog::client {

namespace json = boost::json;

struct Key {
  std::string_view name;
  /// If not empty, the value is under this key of an object.
  std::string_view inner;
};

template <class T>
struct Description;

#include "fields.inc"

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Held>
inline constexpr bool is_a<Template<Held...>, Template> = true;

template <class T>
concept HasWords = requires { Description<T>::words; };

inline std::string_view text_in(const json::value* value) {
  const json::string* text = value != nullptr ? value->if_string() : nullptr;
  return text != nullptr ? std::string_view{text->data(), text->size()} : std::string_view{};
}

/// Null unless `value` is an object with that field.
inline const json::value* field_of(const json::value* value, std::string_view name) {
  const json::object* object = value != nullptr ? value->if_object() : nullptr;
  return object != nullptr ? object->if_contains(name) : nullptr;
}

/// The server has one form, `2026-03-01T21:40:00.000Z`.
inline Time time_in(std::string_view text) {
  using namespace std::chrono;
  const auto part = [&](std::size_t start, std::size_t size) {
    unsigned value = 0;
    if (start + size <= text.size()) std::from_chars(&text[start], &text[start] + size, value);
    return value;
  };
  return sys_days{year{static_cast<int>(part(0, 4))} / month{part(5, 2)} / day{part(8, 2)}} +
         hours{part(11, 2)} + minutes{part(14, 2)} + seconds{part(17, 2)} + Duration{part(20, 3)};
}

template <class T>
void read(const json::value* value, T& into) {
  if (value == nullptr || value->is_null()) return;
  if constexpr (is_a<T, std::optional>) {
    read(value, into.emplace());
  } else if constexpr (std::is_same_v<T, bool>) {
    into = *value == true;
  } else if constexpr (std::is_same_v<T, std::string>) {
    into = text_in(value);
  } else if constexpr (std::is_same_v<T, JsonText>) {
    into.text = json::serialize(*value);
  } else if constexpr (std::is_same_v<T, Time>) {
    into = time_in(text_in(value));
  } else if constexpr (HasWords<T>) {
    const auto& words = Description<T>::words;
    into = static_cast<T>(std::ranges::find(words, text_in(value)) - std::begin(words));
  } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> ||
                       std::is_same_v<T, Duration>) {
    boost::system::error_code ignored;
    into = static_cast<T>(
        value->to_number<std::conditional_t<std::is_same_v<T, double>, double, std::int64_t>>(
            ignored));
  } else if constexpr (is_a<T, std::vector>) {
    if (!value->is_array()) return;
    into.reserve(value->get_array().size());
    for (const json::value& element : value->get_array()) read(&element, into.emplace_back());
  } else if constexpr (is_a<T, std::map>) {
    if (!value->is_object()) return;
    for (const auto& item : value->get_object()) read(&item.value(), into[std::string{item.key()}]);
  } else {
    Description<T>::for_each_field(into, [&](Key key, auto& field) {
      const json::value* given = field_of(value, key.name);
      read(key.inner.empty() ? given : field_of(given, key.inner), field);
    });
  }
}

template <class T>
json::object written_as_object(const T& value, bool& is_valid);

/// Clears `is_valid` if a `JsonText` in it is not JSON. What is absent is null.
template <class T>
json::value written(const T& value, bool& is_valid) {
  if constexpr (is_a<T, std::optional>) {
    return value ? written(*value, is_valid) : nullptr;
  } else if constexpr (std::is_same_v<T, JsonText>) {
    if (value.text.empty()) return nullptr;
    boost::system::error_code flaw;
    json::value parsed = json::parse(value.text, flaw);
    is_valid = is_valid && !flaw;
    return parsed;
  } else if constexpr (std::is_same_v<T, Duration>) {
    return json::string{value == Duration::max() ? "never" : std::to_string(value.count()) + "ms"};
  } else if constexpr (HasWords<T>) {
    return json::string{value < T::unknown ? Description<T>::words[static_cast<std::size_t>(value)]
                                           : "unknown"};
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<std::int64_t>(value);
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return json::value_from(value);
  } else if constexpr (is_a<T, std::vector>) {
    json::array array;
    for (const auto& element : value) array.push_back(written(element, is_valid));
    return array;
  } else {
    return written_as_object(value, is_valid);
  }
}

template <class T>
json::object written_as_object(const T& value, bool& is_valid) {
  json::object object;
  const auto add = [&](Key key, const auto& field) {
    if (json::value held = written(field, is_valid); !held.is_null())
      object[key.name] = std::move(held);
  };
  if constexpr (is_a<T, std::map>) {
    for (const auto& [key, field] : value) add({key, {}}, field);
  } else {
    Description<T>::for_each_field(value, add);
  }
  return object;
}

}  // namespace partylog::client
