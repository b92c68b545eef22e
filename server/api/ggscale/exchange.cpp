#include "server/api/ggscale/exchange.hpp"

#include <fmt/format.h>

#include "server/limits.hpp"

namespace partylog::server::ggscale {
namespace {

Mode mode_from(const std::string& word, const Settings& settings) {
  if (word.empty()) return settings.fleet.empty() ? Mode::match_only : Mode::fleet_allocation;
  try {
    return static_cast<Mode>(choose(word, enum_names<Mode>, "mode"));
  } catch (const InputError& error) {
    throw BadValue(error.what());
  }
}

}  // namespace

Request Exchange::request(Command command) const {
  if (call.key.size() > limits::idempotency_key_bytes) {
    throw BadKey(
        fmt::format("the Idempotency-Key is longer than {} bytes", limits::idempotency_key_bytes));
  }
  return {.actor = call.player,
          .command = std::move(command),
          .request_id = call.key.empty() ? "" : "http/" + call.key,
          .client = true};
}

Request Exchange::versioned(Command command) {
  Request made = request(std::move(command));
  const auto version = body.require<Version>("expected_version");
  // An invite that will form a party is shown with version 0, and has none to compare.
  const bool has_no_party = version == Version{} &&
                            context.state.rules.forms_on == FormsOn::accept &&
                            is_command<Accept, Decline, Revoke>(made.command);
  if (has_no_party) return made;
  if (version < Version{1})
    throw FieldError("expected_version", "expected_version: expected 1 or more");
  made.expected_version = version;
  return made;
}

Request Exchange::to_party(Command command) {
  Request made = versioned(std::move(command));
  made.party = id<PartyId>();
  return made;
}

Settings take_settings(JsonReader& reader) {
  std::string mode;
  reader.take("mode", mode);
  Settings settings;
  for_each_field(settings, [&](std::string_view name, auto& field) { reader.take(name, field); });
  settings.mode = mode_from(mode, settings);
  if (settings.min_count == 0) settings.min_count = 1;
  if (settings.count_multiple == 0) settings.count_multiple = 1;
  if (settings.max_count.value_or(0) == 0) settings.max_count = settings.min_count;
  return settings;
}

Properties take_properties(JsonReader& reader) {
  Properties properties;
  for_each_field(properties, [&](std::string_view name, auto& field) { reader.take(name, field); });
  return properties;
}

Settings require_settings(JsonReader& body) {
  JsonReader reader = body.require_object("settings");
  try {
    Settings settings = take_settings(reader);
    take_properties(reader);
    reader.finish();
    return settings;
  } catch (const FieldError& error) {
    throw FieldError("settings." + error.path(), error.what());
  }
}

}  // namespace partylog::server::ggscale
