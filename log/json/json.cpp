#include "log/json/json.hpp"

#include <charconv>
#include <cmath>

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

  json::value release() { return stack_.release(); }
  /// The number of keys parsed, including duplicates.
  std::size_t keys() const { return keys_; }

  bool on_document_begin(Failure&) { return stack_.reset(), true; }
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

}  // namespace

json::value parse_json(std::string_view text, std::size_t max_depth) {
  json::parse_options options;
  options.max_depth = max_depth;
  json::basic_parser<ExactNumbers> parser{options};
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
  json::value value = parser.handler().release();
  if (keys_in(value) != parser.handler().keys()) throw InputError("a field is given twice");
  return value;
}

std::string json_line(const json::value& value) { return printable(json::serialize(value)); }

json::value number_json(double value) {
  constexpr double largest_exact = 0x1p53;
  const bool is_whole = std::abs(value) <= largest_exact && std::trunc(value) == value;
  // An integer would lose the sign of -0.
  if (!is_whole || (value == 0 && std::signbit(value))) return value;
  return static_cast<std::int64_t>(value);
}

json::value rule_value_json(const RuleValue& value) {
  const std::string_view text = value;
  if (text == "true" || text == "false") return text == "true";
  int count = 0;
  std::from_chars(text.begin(), text.end(), count);
  return std::to_string(count) == text ? json::value(count) : json::value(text);
}

void add_outcome(json::object& object, const std::optional<Refusal>& refusal) {
  object["ok"] = !refusal;
  if (!refusal) return;
  object["reason"] = name_of(refusal->reason);
  if (const auto wait = refusal->retry_after) {
    object["retry_after"] = std::chrono::ceil<std::chrono::seconds>(*wait).count();
    object["retry_after_ms"] = wait->count();
  }
}

json::object event_json(const Event& event, Detail detail) {
  json::object object = object_with_room();
  object.emplace("type", name_of(event));
  std::visit([&](const auto& change) { add_fields(object, change, detail); }, event.change);
  add_fields(object, event);
  return object;
}

json::array events_json(const std::vector<Event>& events, Detail detail) {
  json::array array;
  array.reserve(events.size());
  for (const Event& event : events) array.emplace_back(event_json(event, detail));
  return array;
}

json::object request_json(const Request& request, Detail detail) {
  json::object object{{"do", name_of(request.command)}};
  add_fields(object, request);
  if (!request.client) object.erase("client");
  std::visit(
      [&]<class Kind>(const Kind& command) {
        add_fields(object, command, detail);
        const Kind usual;
        for_each_field(usual, [&]<class Field>(std::string_view name, const Field& by_default) {
          // A flag that may be left out is shown only when it is set.
          if constexpr (std::is_same_v<Field, bool>) {
            if (!by_default && object.at(name) == false) object.erase(name);
          }
        });
      },
      request.command);
  return object;
}

json::object commit_json(const Commit& commit, Detail detail) {
  json::object object;
  object["position"] = number(commit.position);
  object["at"] = to_string(commit.at);
  object["command"] = request_json(commit.request, detail);
  add_outcome(object, commit.refusal);
  if (commit.party) object["party"] = number(*commit.party);
  object["events"] = events_json(commit.events, detail);
  if (json::value facts = as_json(commit.facts, detail); !facts.get_object().empty()) {
    object["facts"] = std::move(facts);
  }
  if (commit.retry_until) object["retry_until"] = as_json(commit.retry_until);
  object["generation"] = number(commit.generation);
  if (!commit.release.empty()) object["release"] = commit.release;
  if (commit.format > 1 && detail == Detail::exact) object["format"] = commit.format;
  return object;
}

std::string to_json(const Commit& commit) { return json_line(commit_json(commit)); }

}  // namespace partylog
