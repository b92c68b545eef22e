#include "log/json/json.hpp"

#include <array>
#include <charconv>
#include <span>

#include <boost/json/basic_parser_impl.hpp>
#include <fmt/format.h>

namespace partylog {
namespace {

/// Builds values as Boost.JSON's own parser does, except for numbers. That parser rounds long
/// integers, which may be player ids. It can also get a double's last bit wrong, which would change
/// a digest.
class ExactNumbers {
 public:
  static constexpr std::size_t max_object_size = json::object::max_size();
  static constexpr std::size_t max_array_size = json::array::max_size();
  static constexpr std::size_t max_key_size = json::string::max_size();
  static constexpr std::size_t max_string_size = json::string::max_size();

  using Piece = json::string_view;
  using Failure = boost::system::error_code;

  /// `scratch` holds the values of the objects that are still open, for as long as they fit.
  ExactNumbers(json::storage_ptr storage, std::span<unsigned char> scratch)
      : stack_({}, scratch.data(), scratch.size()) {
    stack_.reset(std::move(storage));
  }

  json::value release() { return stack_.release(); }
  /// The number of keys parsed, including duplicates.
  std::size_t keys() const { return keys_; }

  bool on_object_end(std::size_t size, Failure&) {
    return keys_ += size, stack_.push_object(size), true;
  }
  bool on_array_end(std::size_t size, Failure&) { return stack_.push_array(size), true; }
  bool on_key_part(Piece text, std::size_t, Failure&) { return stack_.push_chars(text), true; }
  bool on_key(Piece text, std::size_t, Failure&) { return stack_.push_key(text), true; }
  bool on_string_part(Piece text, std::size_t, Failure&) { return stack_.push_chars(text), true; }
  bool on_string(Piece text, std::size_t, Failure&) { return stack_.push_string(text), true; }
  bool on_int64(std::int64_t value, Piece, Failure&) { return stack_.push_int64(value), true; }
  bool on_uint64(std::uint64_t value, Piece, Failure&) { return stack_.push_uint64(value), true; }
  bool on_bool(bool value, Failure&) { return stack_.push_bool(value), true; }
  bool on_null(Failure&) { return stack_.push_null(), true; }

  bool on_double(double value, Piece text, Failure& failure) {
    if (text.find_first_of(".eE") == Piece::npos) return stack_.push_string(text), true;
    if (std::from_chars(text.begin(), text.end(), value).ec != std::errc{}) {
      failure = json::error::exponent_overflow;
      return false;
    }
    return stack_.push_double(value), true;
  }

  static bool on_document_begin(Failure&) { return true; }
  static bool on_document_end(Failure&) { return true; }
  static bool on_object_begin(Failure&) { return true; }
  static bool on_array_begin(Failure&) { return true; }
  // The text comes whole, so a number is never split.
  static bool on_number_part(Piece, Failure&) { return true; }
  static bool on_comment_part(Piece, Failure&) { return true; }
  static bool on_comment(Piece, Failure&) { return true; }

 private:
  json::value_stack stack_;
  std::size_t keys_ = 0;
};

std::size_t keys_in(const json::value& value) {
  std::size_t keys = 0;
  if (const json::array* array = value.if_array()) {
    for (const json::value& element : *array) keys += keys_in(element);
  } else if (const json::object* object = value.if_object()) {
    for (const auto& field : *object) keys += 1 + keys_in(field.value());
  }
  return keys;
}

struct Parsed {
  json::value value;
  /// Including duplicates.
  std::size_t keys;
};

Parsed parse_exactly(std::string_view text, std::size_t max_depth, json::storage_ptr storage) {
  json::parse_options options;
  options.max_depth = max_depth;
  alignas(json::value) std::array<unsigned char, 2048> scratch;
  json::basic_parser<ExactNumbers> parser{options, std::move(storage), scratch};
  boost::system::error_code failure;
  const std::size_t read = parser.write_some(false, text.data(), text.size(), failure);
  if (!failure && read < text.size()) failure = json::error::extra_data;
  if (failure == json::error::too_deep) {
    throw InputError(fmt::format("JSON is nested deeper than {}", max_depth));
  }
  if (failure) {
    throw InputError(is_utf8(text) ? fmt::format("bad JSON at byte {}: {} (it takes straight "
                                                 "double quotes, no trailing comma, and one line)",
                                                 read + 1, failure.message())
                                   : "the text is not UTF-8; save it in that encoding");
  }
  return {parser.handler().release(), parser.handler().keys()};
}

void write_event_fields(JsonWriter& out, const Event& event, Detail detail) {
  out.key("type").value(name_of(event));
  std::visit([&](const auto& change) { out.fields(change, detail); }, event.change);
  out.fields(event);
}

/// A flag that may be left out is shown only when it is set.
template <class T, class Field>
bool is_unset_flag(const T& given, Field T::* member) {
  if constexpr (std::is_same_v<Field, bool>) return !(given.*member) && !(T{}.*member);
  return false;
}

template <class Kind>
void write_command_fields(JsonWriter& out, const Kind& command, const Request& request,
                          Detail detail) {
  out.fields(command, detail, [&](std::string_view name, auto member) {
    return !is_unset_flag(command, member) && !(name == "party" && request.party);
  });
}

void write_request_fields(JsonWriter& out, const Request& request, Detail detail) {
  out.key("do").value(name_of(request.command));
  out.fields(request, Detail::plain, [&](std::string_view /*name*/, auto member) {
    return !is_unset_flag(request, member);
  });
  std::visit([&](const auto& command) { write_command_fields(out, command, request, detail); },
             request.command);
}

}  // namespace

json::value parse_json(std::string_view text, std::size_t max_depth, json::storage_ptr storage) {
  Parsed parsed = parse_exactly(text, max_depth, std::move(storage));
  if (keys_in(parsed.value) != parsed.keys) throw InputError("a field is given twice");
  return std::move(parsed.value);
}

json::value parse_written(std::string_view text) {
  // Deeper than any JSON text, with all that may be around it.
  constexpr std::size_t max_depth = 512;
  return parse_exactly(text, max_depth, {}).value;
}

std::string json_line(const json::value& value) { return printable(json::serialize(value)); }

json::value rule_value_json(const RuleValue& value) {
  const std::string_view text = value;
  if (text == "true" || text == "false") return text == "true";
  int count = 0;
  std::from_chars(text.begin(), text.end(), count);
  return std::to_string(count) == text ? json::value(count) : json::value(text);
}

void write_outcome_fields(JsonWriter& out, const std::optional<Refusal>& refusal) {
  out.key("ok").value(!refusal);
  if (!refusal) return;
  out.key("reason").value(refusal->reason);
  if (const auto wait = refusal->retry_after) {
    out.key("retry_after").value(std::chrono::ceil<std::chrono::seconds>(*wait).count());
    out.key("retry_after_ms").value(wait->count());
  }
}

void write_events(JsonWriter& out, const std::vector<Event>& events, Detail detail) {
  out.array(events, [&](const Event& event) {
    out.object([&] { write_event_fields(out, event, detail); });
  });
}

void write_commit_fields(JsonWriter& out, const Commit& commit, Detail detail) {
  out.key("position").value(commit.position);
  out.key("at").value(commit.at);
  out.key("command").object([&] { write_request_fields(out, commit.request, detail); });
  write_outcome_fields(out, commit.refusal);
  out.field("party", commit.party);
  write_events(out.key("events"), commit.events, detail);
  JsonWriter facts;
  facts.fields(commit.facts, detail);
  if (!facts.text().empty()) out.key("facts").object([&] { out.raw(facts.text()); });
  out.field("retry_until", commit.retry_until);
  out.key("generation").value(commit.generation);
  out.field("release", commit.release);
  if (commit.format > 1 && detail == Detail::exact) out.key("format").value(commit.format);
}

std::string to_json(const Commit& commit) {
  return object_text([&](JsonWriter& out) { write_commit_fields(out, commit); });
}

void add_all(json::object& object, json::object fields) {
  for (auto& field : fields) object.emplace(field.key(), std::move(field.value()));
}

void add_outcome(json::object& object, const std::optional<Refusal>& refusal) {
  add_all(object, json_object([&](JsonWriter& out) { write_outcome_fields(out, refusal); }));
}

json::object event_json(const Event& event) {
  return json_object([&](JsonWriter& out) { write_event_fields(out, event, Detail::plain); });
}

json::array events_json(const std::vector<Event>& events) {
  return std::move(json_value([&](JsonWriter& out) { write_events(out, events); }).get_array());
}

json::object request_json(const Request& request, Detail detail) {
  return json_object([&](JsonWriter& out) { write_request_fields(out, request, detail); });
}

json::object commit_json(const Commit& commit, Detail detail) {
  return json_object([&](JsonWriter& out) { write_commit_fields(out, commit, detail); });
}

}  // namespace partylog
