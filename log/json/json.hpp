#pragma once

// The JSON of the log's types. `JsonWriter` writes each form once. A `json::value` of it, for code
// that edits or compares JSON, is read back from that text.

#include <string>
#include <string_view>

#include <boost/json.hpp>

#include <partylog/log/errors.hpp>

#include "log/json/json_writer.hpp"
#include "log/text/text.hpp"

namespace partylog {

namespace json = boost::json;

/// Parses one value, with every number exact; an integer too long for 64 bits becomes a string.
/// Throws `InputError`.
json::value parse_json(std::string_view text, std::size_t max_depth,
                       json::storage_ptr storage = {});

/// On one line, and safe to print on a terminal.
std::string json_line(const json::value& value);

/// Growing an object field by field costs as much as filling it. Boost.JSON builds no hash table
/// for one this small.
inline json::object object_with_room() {
  json::object object;
  object.reserve(14);
  return object;
}

inline json::value text_or_null(std::string_view text) {
  return text.empty() ? json::value{} : json::value(text);
}

/// A boolean or a number if that is what the text spells.
json::value rule_value_json(const RuleValue& value);

/// `ok` and, for a refusal, `reason` and any retry delay.
void write_outcome_fields(JsonWriter& out, const std::optional<Refusal>& refusal);
/// `[{"type":"Left","player":…,"party":…}]`
void write_events(JsonWriter& out, const std::vector<Event>& events, Detail detail = Detail::plain);
void write_commit_fields(JsonWriter& out, const Commit& commit, Detail detail = Detail::plain);

/// Reads back what a `JsonWriter` wrote.
json::value parse_written(std::string_view text);

/// The value that `write(JsonWriter&)` writes.
json::value json_value(const auto& write) {
  JsonWriter out;
  write(out);
  return parse_written(out.text());
}

/// The object whose fields `write(JsonWriter&)` writes.
json::object json_object(const auto& write) {
  return std::move(
      json_value([&](JsonWriter& out) { out.object([&] { write(out); }); }).get_object());
}

template <class T>
json::value as_json(const T& value, Detail detail = Detail::plain) {
  if constexpr (Counter<T>) {
    return number(value);
  } else if constexpr (std::is_same_v<T, PlayerId>) {
    return json::string{value.str()};
  } else {
    return json_value([&](JsonWriter& out) { out.value(value, detail); });
  }
}

/// These two keep a field that `object` has already.
void add_all(json::object& object, json::object fields);
void add_fields(json::object& object, const Described auto& value) {
  add_all(object, json_object([&](JsonWriter& out) { out.fields(value); }));
}

void add_outcome(json::object& object, const std::optional<Refusal>& refusal);
json::object event_json(const Event& event);
json::array events_json(const std::vector<Event>& events);
/// `{"do":"kick","actor":…,"target":…}`
json::object request_json(const Request& request, Detail detail = Detail::plain);
json::object commit_json(const Commit& commit, Detail detail = Detail::plain);

}  // namespace partylog
