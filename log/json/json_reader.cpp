#include "log/json/json_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace partylog {
namespace {

[[noreturn]] void mismatch(std::string_view wanted, const json::value& value) {
  throw InputError(
      fmt::format("expected {}, not {}", wanted, quoted_input(json::serialize(value))));
}

const auto& command_words() {
  static const auto words = [] {
    std::array<std::string_view, std::variant_size_v<Command>> names;
    Command command;
    for (std::size_t index = 0; index < names.size(); ++index) {
      emplace_alternative(command, index, [](auto& /*alternative*/) {});
      names.at(index) = name_of(command);
    }
    return names;
  }();
  return words;
}

/// Whether a command's field must be present. Text may be left out here, since validation rejects
/// it where it must not be empty. So may a flag that is false by default.
template <class Field>
bool is_required(const Field& by_default) {
  if constexpr (std::is_same_v<Field, bool>) return by_default;
  return !Nullable<Field> && !std::is_same_v<Field, std::string> &&
         !std::is_same_v<Field, Secret> && !is_a<Field, std::map> && !is_a<Field, std::vector>;
}

const TimeZone& local_zone() {
  static const TimeZone zone = TimeZone::local();
  return zone;
}

}  // namespace

JsonReader::JsonReader(const json::value& value, const TimeZone& zone, Detail detail)
    : object_(read_object(value)), zone_(zone), detail_(detail) {}

JsonReader::JsonReader(const json::value& value, Detail detail)
    : JsonReader(value, local_zone(), detail) {}

const json::value* JsonReader::take_raw(std::string_view name) {
  if (std::ranges::find(asked_, name) != asked_.end()) return nullptr;
  asked_.push_back(name);
  const json::value* value = object_.if_contains(name);
  return value == nullptr || value->is_null() ? nullptr : value;
}

JsonReader JsonReader::require_object(std::string_view name) {
  const json::value* value = take_raw(name);
  if (value == nullptr) fail_missing(name);
  return in_field(name, [&] { return JsonReader{*value, zone_, detail_}; });
}

Request JsonReader::take_request() {
  Request request;
  std::string_view missing;
  const std::size_t index = choose(require<std::string>("do"), command_words(), "command");
  // Read the command's fields first, since some commands have a `party` of their own.
  emplace_alternative(request.command, index, [&](auto& command) {
    for_each_field(command, [&](std::string_view name, auto& field) {
      if (!take(name, field) && is_required(field)) missing = name;
    });
  });
  take_fields(request);
  if (!missing.empty()) {
    finish();  // Report an unknown field first: it may be the missing one, misspelt.
    fail_missing(missing);
  }
  return request;
}

Request parse_request(std::string_view text) {
  if (text.size() > limits::line_bytes)
    throw InputError(fmt::format("a request is at most {} bytes", limits::line_bytes));
  const json::value value = parse_json(without_byte_order_mark(text), limits::json_depth);
  JsonReader reader{value};
  Request request = reader.take_request();
  reader.finish();
  return request;
}

void JsonReader::take_struct(Event& event) {
  const std::size_t index =
      choose(require<std::string>("type"), alternative_names<Change>, "event");
  emplace_alternative(event.change, index, [&](auto& change) { take_fields(change); });
  take_fields(event);
}

Commit JsonReader::read_commit(const json::value& value) {
  JsonReader reader{value, Detail::exact};
  Commit commit;
  commit.position = reader.require<Position>("position");
  commit.at = reader.require<Time>("at");
  commit.request = reader.require<Request>("command");
  if (!reader.require<bool>("ok")) {
    commit.refusal = Refusal{reader.require<Reason>("reason")};
    reader.take_raw("retry_after");  // Ignored: it is `retry_after_ms`, rounded.
    if (Duration::rep wait = 0; reader.take("retry_after_ms", wait))
      commit.refusal->retry_after = Duration{wait};
  }
  reader.take("party", commit.party);
  reader.take("events", commit.events);
  reader.take("facts", commit.facts);
  reader.take("retry_until", commit.retry_until);
  reader.take("generation", commit.generation);
  reader.take("release", commit.release);
  reader.take("format", commit.format);
  reader.finish();
  return commit;
}

void JsonReader::finish() const {
  for (const auto& field : object_) {
    if (std::ranges::find(asked_, std::string_view{field.key()}) != asked_.end()) continue;
    std::vector<std::string_view> offered{asked_.begin(), asked_.end()};
    for (const std::string_view name : not_offered_) std::erase(offered, name);
    throw FieldError(field.key(),
                     fmt::format("unknown field {}; {}{}", quoted_input(field.key()),
                                 offered.empty() ? "there are none here" : "the fields here are ",
                                 fmt::join(offered, ", ")));
  }
}

void JsonReader::fail_in(std::string_view name, const InputError& error) {
  const auto* inner = dynamic_cast<const FieldError*>(&error);
  throw FieldError(inner != nullptr ? fmt::format("{}.{}", name, inner->path()) : name,
                   fmt::format("{}: {}", name, error.what()));
}

void JsonReader::fail_missing(std::string_view name) {
  throw FieldError(name, fmt::format("the field '{}' is missing", name));
}

template <class T>
T JsonReader::read_plain(const json::value& value) {
  if constexpr (std::is_same_v<T, bool>) {
    if (!value.is_bool()) mismatch("true or false", value);
    return value.get_bool();
  } else {
    boost::system::error_code failure;
    const T number = value.to_number<T>(failure);
    if (failure) mismatch(std::is_integral_v<T> ? "a whole number in range" : "a number", value);
    return number;
  }
}
template bool JsonReader::read_plain(const json::value&);
template int JsonReader::read_plain(const json::value&);
template std::int64_t JsonReader::read_plain(const json::value&);
template double JsonReader::read_plain(const json::value&);

std::string_view JsonReader::read_string(const json::value& value) {
  if (!value.is_string()) mismatch("a string", value);
  return value.get_string();
}

PlayerId JsonReader::read_player(const json::value& value) {
  if (value.is_int64() || value.is_uint64()) return json::serialize(value);
  if (!value.is_string()) mismatch("a player id as a string or an integer", value);
  return PlayerId{read_string(value)};
}

const json::array& JsonReader::read_array(const json::value& value) {
  if (!value.is_array()) mismatch("an array", value);
  return value.get_array();
}

const json::object& JsonReader::read_object(const json::value& value) {
  if (!value.is_object()) mismatch("an object", value);
  return value.get_object();
}

void JsonReader::read_compound(const json::value& value, RuleChanges& changes) const {
  for (const auto& item : read_object(value)) {
    const std::string name{item.key()};
    if (item.value().is_object()) {
      RuleChanges inner;
      read(item.value(), inner);
      for (const auto& [rule, text] : inner) changes[fmt::format("{}.{}", name, rule)] = text;
    } else if (!item.value().is_null()) {
      read(item.value(), changes[name]);
    }
  }
}

void JsonReader::read_compound(const json::value& value, std::vector<Profile>& profiles) const {
  for (const auto& item : read_object(value)) {
    if (item.value().is_null()) continue;
    Profile& profile = profiles.emplace_back();
    in_field(printable(item.key()), [&] { read(item.value(), profile); });
    profile.player = std::string_view{item.key()};
  }
}

}  // namespace partylog
