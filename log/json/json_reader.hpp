#pragma once

#include <span>
#include <string>
#include <string_view>

#include <boost/container/small_vector.hpp>

#include <partylog/log/limits.hpp>

#include "log/json/json.hpp"

namespace partylog {

class FieldError : public InputError {
 public:
  FieldError(std::string_view path, const std::string& message)
      : InputError(message), path_(path) {}

  /// The field's name, after those of the objects around it: `settings.min_count`.
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// Reads the fields of one JSON object, and rejects any that were not read. `null` reads as absent.
/// Every failure is a `FieldError`.
class JsonReader {
 public:
  /// `value` and `zone` must outlive the reader. Times without an offset are in `zone`.
  JsonReader(const json::value& value, const TimeZone& zone, Detail detail = Detail::plain);
  /// In the local zone.
  explicit JsonReader(const json::value& value, Detail detail = Detail::plain);

  /// Leaves `target` as it is, and returns false, if the field is absent or already taken.
  template <class T>
  bool take(std::string_view name, T& target) {
    const json::value* value = take_raw(name);
    if (value != nullptr) in_field(name, [&] { read(*value, target); });
    return value != nullptr;
  }

  template <class T>
  T require(std::string_view name) {
    T value{};
    if (!take(name, value)) fail_missing(name);
    return value;
  }

  /// For a field that is an object.
  JsonReader require_object(std::string_view name);

  /// Null if the field is absent or already taken.
  const json::value* take_raw(std::string_view name);

  /// Takes a command from `do`, with its fields and those of the request around it.
  Request take_request();

  /// Leaves these fields out where an error lists the valid ones. They must outlive the reader.
  void do_not_offer(std::span<const std::string_view> names) { not_offered_ = names; }

  /// Throws if the object has a field that was not asked for.
  void finish() const;

  /// The inverse of `commit_json` with `Detail::exact`.
  static Commit read_commit(const json::value& value);

 private:
  /// Returns what `read` returns, and adds `name` to any `InputError` that it throws.
  static auto in_field(std::string_view name, const auto& read) -> decltype(read()) {
    try {
      return read();
    } catch (const InputError& error) {
      fail_in(name, error);
    }
  }

  template <class T>
  void take_fields(T& target) {
    for_each_field(target, [&]<class Field>(std::string_view name, Field& field) {
      if constexpr (!is_a<Field, std::variant>) take(name, field);
    });
  }

  template <class T>
  void read(const json::value& value, T& target) const {
    if constexpr (Nullable<T>) {
      read(value, fill(target));
    } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, double>) {
      target = read_plain<T>(value);
    } else if constexpr (Counter<T> || std::is_same_v<T, std::int64_t>) {
      target = T{read_plain<std::int64_t>(value)};
    } else if constexpr (std::is_same_v<T, int>) {
      target = read_plain<int>(value);
    } else if constexpr (Named<T>) {
      target = static_cast<T>(choose(read_string(value), enum_names<T>, "value"));
    } else if constexpr (std::is_same_v<T, Time>) {
      target = zone_.parse(read_string(value));
    } else if constexpr (std::is_same_v<T, Duration>) {
      target = parse_duration(read_string(value));
    } else if constexpr (std::is_same_v<T, PlayerId>) {
      target = read_player(value);
    } else if constexpr (std::is_same_v<T, RuleValue>) {
      target = value.is_string() ? std::string{read_string(value)} : json::serialize(value);
    } else if constexpr (std::is_same_v<T, JsonText>) {
      target = detail_ == Detail::exact ? std::string{read_string(value)} : json::serialize(value);
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, Secret>) {
      target = read_string(value);
    } else if constexpr (std::is_same_v<T, AvoidedId>) {
      target = AvoidedId{read_player(value)};
    } else if constexpr (is_bytes<T>) {
      from_hex(read_string(value), target);
    } else {
      read_compound(value, target);
    }
  }

  template <class T>
  void read_compound(const json::value& value, T& target) const {
    if constexpr (is_a<T, std::vector>) {
      for (const json::value& element : read_array(value)) read(element, target.emplace_back());
    } else if constexpr (is_a<T, std::map>) {
      for (const auto& item : read_object(value)) {
        if (!item.value().is_null()) read(item.value(), target[item.key()]);
      }
    } else {
      JsonReader inner{value, zone_, detail_};
      inner.take_struct(target);
      inner.finish();
    }
  }

  /// An object inside it stands for the rules whose names begin with its key and a dot.
  void read_compound(const json::value& value, RuleChanges& changes) const;
  /// An object, by player.
  void read_compound(const json::value& value, std::vector<Profile>& profiles) const;

  template <class T>
  void take_struct(T& target) {
    take_fields(target);
  }
  void take_struct(Request& request) { request = take_request(); }
  void take_struct(Rules& rules) { take_fields(rules = format_1_rules()); }
  void take_struct(Event& event);

  template <class T>
  static T read_plain(const json::value& value);
  static std::string_view read_string(const json::value& value);
  static PlayerId read_player(const json::value& value);
  static const json::array& read_array(const json::value& value);
  static const json::object& read_object(const json::value& value);
  [[noreturn]] static void fail_in(std::string_view name, const InputError& error);
  [[noreturn]] static void fail_missing(std::string_view name);

  const json::object& object_;
  const TimeZone& zone_;
  Detail detail_;
  boost::container::small_vector<std::string_view, 16> asked_;
  std::span<const std::string_view> not_offered_;
};

}  // namespace partylog
