#pragma once

// JSON for any described type. Absent and empty fields are left out.

#include <concepts>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "log/codec/hash.hpp"
#include "log/codec/keyed_hashes.hpp"
#include "log/describe/describe.hpp"

namespace partylog {

enum class Detail : std::uint8_t {
  plain,
  /// With handoff tokens.
  secrets,
  /// With those, with unkeyed hashes, and with JSON text as a string, so that it reads back byte
  /// for byte.
  exact,
};

/// Writes JSON on one line that is safe to print on a terminal. Values that follow each other are
/// separated by commas.
class JsonWriter {
 public:
  /// Valid until the next change.
  std::string_view text() const {
    return {buffer_.data(), buffer_.size() == 0 ? 0 : buffer_.size() - 1};
  }

  /// Keeps the memory.
  void clear() { buffer_.clear(); }

  /// `name` must need no escapes. Its value comes next.
  [[gnu::always_inline]] JsonWriter& key(std::string_view name) {
    char* const start = extend(name.size() + 3);
    start[0] = '"';
    std::memcpy(start + 1, name.data(), name.size());
    start[name.size() + 1] = '"';
    start[name.size() + 2] = ':';
    return *this;
  }

  /// Null for an empty `Nullable`.
  template <class T>
  void value(const T& given, Detail detail = Detail::plain);

  /// Null if it is empty.
  void text_or_null(std::string_view text) { text.empty() ? null() : string(text); }
  void null() { raw("null"); }

  /// A value, or fields, that another writer wrote.
  [[gnu::always_inline]] void raw(std::string_view json) {
    char* const start = extend(json.size() + 1);
    std::memcpy(start, json.data(), json.size());
    start[json.size()] = ',';
  }

  /// Those of an object that has some, and that another writer wrote.
  void fields_of(std::string_view object) { raw(object.substr(1, object.size() - 2)); }

  /// For an array whose elements come over time.
  void open_array() { *extend(1) = '['; }
  void close_array() { close(']'); }

  void object(const auto& write_fields) {
    *extend(1) = '{';
    write_fields();
    close('}');
  }

  void array(const auto& elements, const auto& write_element) {
    open_array();
    for (const auto& element : elements) write_element(element);
    close_array();
  }

  /// Writes nothing if `given` is absent, empty, or a secret that `detail` leaves out.
  template <class T>
  void field(std::string_view name, const T& given, Detail detail = Detail::plain) {
    if constexpr (Nullable<T>) {
      if (!given) return;
    } else if constexpr (requires { given.empty(); }) {
      constexpr bool is_secret =
          std::is_same_v<T, Secret> || std::is_same_v<T, std::vector<Secret>>;
      if (given.empty() || (is_secret && detail == Detail::plain)) return;
    }
    key(name).value(given, detail);
  }

  /// Each `field` that `is_wanted(name, pointer to member)`, other than a variant.
  template <Described T>
  void fields(const T& given, Detail detail, const auto& is_wanted) {
    boost::mp11::mp_for_each<Fields<T>>([&]<class Field>(Field /*field*/) {
      const auto& held = given.*Field::pointer;
      if constexpr (!is_a<std::remove_cvref_t<decltype(held)>, std::variant>) {
        constexpr std::string_view name = Field::name;
        if (!is_wanted(name, Field::pointer)) return;
        if constexpr (kind_of_field<T, Field>().value_or(TextKind{}).storage !=
                      TextStorage::as_given) {
          if (detail != Detail::exact && is_unkeyed(held)) {
            key(name).quote("hidden");
            return;
          }
        }
        field(name, held, detail);
      }
    });
  }

  void fields(const Described auto& given, Detail detail = Detail::plain) {
    fields(given, detail, [](std::string_view /*name*/, auto /*member*/) { return true; });
  }

 private:
  // Inlined, a copy of a constant name is a move or two.
  [[gnu::always_inline]] char* extend(std::size_t bytes) {
    const std::size_t size = buffer_.size();
    buffer_.resize(size + bytes);
    return buffer_.data() + size;
  }

  void close(char bracket) {
    if (char& last = buffer_[buffer_.size() - 1]; last == ',') {
      last = bracket;
    } else {
      *extend(1) = bracket;
    }
    *extend(1) = ',';
  }

  void by_player(const auto& profiles, Detail detail) {
    const auto is_wanted = [](std::string_view name, auto /*member*/) { return name != "player"; };
    object([&] {
      for (const auto& profile : profiles) {
        text_key(profile.player);
        object([&] { fields(profile, detail, is_wanted); });
      }
    });
  }

  /// As `key`, for any text.
  void text_key(std::string_view name) {
    string(name);
    buffer_[buffer_.size() - 1] = ':';
  }

  /// For text that needs no escapes.
  void quote(std::string_view text);
  void string(std::string_view text);
  void scalar(std::int64_t whole);
  void scalar(std::uint64_t whole);
  void scalar(double real);
  void scalar(Time time);
  void scalar(Duration duration);
  void scalar(const RuleValue& rule);
  void embed(const JsonText& json);

  /// Every value is followed by a comma, which a closing bracket replaces.
  fmt::basic_memory_buffer<char, 2048> buffer_;
};

template <class T>
void JsonWriter::value(const T& given, Detail detail) {
  if constexpr (Nullable<T>) {
    given ? value(*given, detail) : null();
  } else if constexpr (std::is_same_v<T, bool>) {
    given ? raw("true") : raw("false");
  } else if constexpr (Counter<T> || std::signed_integral<T>) {
    scalar(static_cast<std::int64_t>(given));
  } else if constexpr (std::unsigned_integral<T>) {
    scalar(std::uint64_t{given});
  } else if constexpr (Named<T>) {
    quote(enum_name(given));
  } else if constexpr (std::is_same_v<T, JsonText>) {
    detail == Detail::exact ? string(given) : embed(given);
  } else if constexpr (std::is_convertible_v<T, std::string_view> &&
                       !std::is_same_v<T, RuleValue>) {
    string(given);
  } else if constexpr (is_bytes<T>) {
    quote(to_hex(given));
  } else if constexpr (std::is_same_v<T, std::vector<Profile>>) {
    by_player(given, detail);
  } else if constexpr (is_a<T, std::vector>) {
    array(given, [&](const auto& element) { value(element, detail); });
  } else if constexpr (is_a<T, std::map>) {
    object([&] {
      for (const auto& [name, mapped] : given) {
        text_key(name);
        value(mapped, detail);
      }
    });
  } else if constexpr (Described<T>) {
    object([&] { fields(given, detail); });
  } else {
    scalar(given);
  }
}

/// The value that `write(JsonWriter&)` writes.
std::string json_text(const auto& write) {
  JsonWriter out;
  write(out);
  return std::string{out.text()};
}

/// The object whose fields `write(JsonWriter&)` writes.
std::string object_text(const auto& write) {
  return json_text([&](JsonWriter& out) { out.object([&] { write(out); }); });
}

}  // namespace partylog
