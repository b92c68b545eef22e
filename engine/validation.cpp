#include "engine/validation.hpp"

#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <partylog/engine/configuration.hpp>
#include <partylog/log/limits.hpp>

#include "engine/decide/decide.hpp"
#include "engine/queue_checks.hpp"
#include "log/json/json.hpp"
#include "log/requirements.hpp"
#include "log/text/system_time.hpp"

namespace partylog {
namespace {

void check_text(std::string_view name, std::string_view text, std::size_t most) {
  require(text.size() <= most, "{} is {} bytes long; the limit is {}", name, text.size(), most);
  require(is_utf8(text), "{} is not UTF-8", name);
}

void check_id(std::string_view field, std::string_view id) {
  require(!id.empty(), "{} is empty", field);
  if (id.size() <= limits::player_id_bytes && is_printable_ascii(id)) return;
  check_text(field, id, limits::player_id_bytes);
  require(!has_control_characters(id), "{} holds a control character", field);
}

void check_whole(const auto& /*value*/) {}

void check_whole(const Settings& settings) {
  require(settings.mode != Mode::fleet_allocation || !settings.fleet.empty(),
          "the mode fleet_allocation needs a fleet");
  const int most = settings.max_count.value_or(settings.min_count);
  check_range("min_count", settings.min_count, 1);
  check_range("max_count", most, settings.min_count);
  check_range("count_multiple", settings.count_multiple, 1);
  require(most - most % settings.count_multiple >= settings.min_count,
          "no size from {} to {} is a multiple of count_multiple, {}", settings.min_count, most,
          settings.count_multiple);
}

void check_key(std::string_view name, const std::string& key) {
  const bool plain =
      key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
  require(plain && !key.empty() && key.size() <= limits::property_key_bytes,
          "{}: the key {} is not 1 to {} of a-z, 0-9 and _", name, quoted_input(key),
          limits::property_key_bytes);
}

template <class Value>
void check_properties(std::string_view name, const std::map<std::string, Value>& properties) {
  require(properties.size() <= limits::properties_of_a_kind, "{} has {} entries; the limit is {}",
          name, properties.size(), limits::properties_of_a_kind);
  for (const auto& [key, value] : properties) {
    check_key(name, key);
    if constexpr (std::is_same_v<Value, double>) {
      require(std::isfinite(value), "{} is not a finite number", key);
    } else {
      check_text(key, value, limits::property_value_bytes);
    }
  }
}

void check_data(std::string_view name, const TextMap& changes, const TextKind& kind) {
  // Enough to replace every key of a full map.
  constexpr std::size_t most = 2 * limits::data_keys;
  require(changes.size() <= most, "{} names {} keys; a map holds {}", name, changes.size(),
          limits::data_keys);
  for (const auto& change : changes) {
    const std::string& key = change.first;
    require(!key.empty(), "{} has an empty key", name);
    naming(name, [&] {
      check_text("a key", key, limits::data_key_bytes);
      naming(printable(key), [&] { check_text("its value", change.second, kind.max_bytes); });
    });
  }
}

void check_attributes(const JsonText& attributes) {
  if (attributes.empty()) return;
  check_text("attributes", attributes, limits::attributes_bytes);
  naming("attributes", [&] { parse_json(attributes, limits::attributes_depth); });
}

void check_changes(std::string_view name, const RuleChanges& changes) {
  for (const auto& [rule, text] : changes) {
    check_text(name, rule, limits::label_bytes);
    check_text(name, text, limits::label_bytes);
  }
}

void check_queue_values(const std::map<std::string, QueueRules>& queues);

/// The checks that apply to every value of a type, whichever command it is in.
template <class T>
void check_value(std::string_view name, const T& value, const TextKind& kind = {}) {
  if constexpr (Nullable<T>) {
    if (value) check_value(name, *value, kind);
  } else if constexpr (std::is_same_v<T, PlayerId>) {
    validate_player(name, value);
  } else if constexpr (std::is_same_v<T, JsonText>) {
    check_attributes(value);
  } else if constexpr (std::is_same_v<T, std::string> || is_a<T, Text>) {
    if (!value.empty()) check_text(name, value, kind.max_bytes);
  } else if constexpr (std::is_same_v<T, RuleChanges>) {
    check_changes(name, value);
  } else if constexpr (std::is_same_v<T, std::map<std::string, QueueRules>>) {
    check_queue_values(value);
  } else if constexpr (std::is_same_v<T, TextMap>) {
    kind == text_kind::properties ? check_properties(name, value) : check_data(name, value, kind);
  } else if constexpr (is_a<T, std::map>) {
    check_properties(name, value);
  } else if constexpr (is_a<T, std::vector>) {
    for (const auto& element : value) check_value(name, element, kind);
  } else if constexpr (Counter<T>) {
    require(number(value) >= 0, "{} cannot be negative", name);
  } else if constexpr (Named<T>) {
    require(static_cast<std::size_t>(value) < enum_names<T>.size(), "{} must be one of {}", name,
            fmt::join(enum_names<T>, ", "));
  } else if constexpr (std::is_same_v<T, Duration>) {
    require(value == never || (Duration::zero() <= value && value <= limits::longest_duration),
            "{} must be from 0s to {}d, or never", name, limits::longest_duration.count());
  } else if constexpr (Described<T>) {
    for_each_field_and_kind(value, [](std::string_view field, const auto& inner, auto inner_kind) {
      check_value(field, inner, inner_kind.value);
    });
    check_whole(value);
  }
}

void check_queue_values(const std::map<std::string, QueueRules>& queues) {
  for (const auto& queue : queues) {
    naming("queues." + printable(queue.first), [&] {
      check_value("queues", queue.second);
      for (const std::string& key : queue.second.same) check_key("same", key);
    });
  }
}

// The checks that are specific to one command. A command with a number or a list must have an
// overload.

void check_command(const Revoke& command, const Request& /*request*/, const State& /*state*/) {
  require(command.invite || command.target, "give 'invite' or 'target'");
}

template <class Answer>
  requires std::same_as<Answer, Accept> || std::same_as<Answer, Decline>
void check_command(const Answer& command, const Request& /*request*/, const State& /*state*/) {
  require(command.invite || command.from || command.party, "give 'invite', 'from' or 'party'");
}

void check_size(std::optional<int> max_size) {
  if (max_size) check_range("max_size", *max_size, limits::smallest_party, limits::largest_party);
}

void check_command(const Create& command, const Request& /*request*/, const State& /*state*/) {
  check_size(command.max_size);
}

void check_command(const Configure& command, const Request& /*request*/, const State& /*state*/) {
  require(command.access || command.listed || command.max_size,
          "give 'access', 'listed' or 'max_size'");
  check_size(command.max_size);
}

template <class Approach>
  requires std::same_as<Approach, Enter> || std::same_as<Approach, AskToJoin>
void check_command(const Approach& command, const Request& request, const State& /*state*/) {
  require(command.party || request.party || command.player, "give 'party' or 'player'");
}

void check_command(const Disconnect& command, const Request& /*request*/, const State& /*state*/) {
  require(!command.all || command.session.empty(), "give 'session' or 'all', and not both");
}

void check_command(const QuickJoin& command, const Request& /*request*/, const State& /*state*/) {
  for (const auto& tag : command.tags)
    require(!tag.second.empty(), "tags: {} has an empty value", quoted_input(tag.first));
}

void check_command(const Suspend& command, const Request& /*request*/, const State& /*state*/) {
  require(command.ttl != Duration::zero(), "ttl must be above 0s");
}

void check_command(const StartReadyCheck& command, const Request& /*request*/,
                   const State& /*state*/) {
  require(command.ttl != Duration::zero() && command.ttl != never,
          "ttl must be above 0s, and cannot be never");
}

void check_command(const CreateCode& command, const Request& request, const State& state) {
  const Party* party = state.player(request.actor).party;
  const int size = party != nullptr ? party->max_size : state.rules.max_size;
  const int most = state.rules.reusable_codes ? limits::largest_count : size - 1;
  if (command.max_uses) check_range("max_uses", *command.max_uses, 1, most);
}

void check_command(const Match& command, const Request& /*request*/, const State& /*state*/) {
  const std::vector<EntryId> entries =
      command.teams.empty() ? command.entries : entries_in(command.teams);
  require(!entries.empty() && entries.size() <= limits::entries_per_match,
          "a match takes 1 to {} entries", limits::entries_per_match);
  const std::set distinct(entries.begin(), entries.end());
  require(distinct.size() == entries.size(), "an entry is listed twice");
  require(command.entries.empty() ||
              (command.entries.size() == entries.size() &&
               distinct == std::set(command.entries.begin(), command.entries.end())),
          "'entries' and 'teams' differ; give only 'teams'");
  require(command.teams.size() <= limits::teams, "a match has at most {} teams", limits::teams);
  require(command.region.empty() || !command.teams.empty(), "'region' goes with 'teams'");
}

void check_command(const Erase& command, const Request& /*request*/, const State& /*state*/) {
  require(!command.players.empty() && command.players.size() <= limits::players_per_erasure,
          "an erasure takes 1 to {} players", limits::players_per_erasure);
}

void check_command(const SetRules& command, const Request& /*request*/, const State& state) {
  const Rules& rules = state.rules;
  require(!command.rules.empty(), "'rules' names no rule to change");
  const Rules next = with_changes(rules, command.rules);
  require(next.forms_on == rules.forms_on && next.require_connection == rules.require_connection,
          "forms_on and require_connection cannot change in an existing log; start a new one");
}

void check_has_no_terms(const Settings& settings) {
  require(settings.min_count == 1 && !settings.max_count && settings.count_multiple == 1 &&
              settings.query.empty(),
          "the queues' rules say who plays with whom: give 'queue', and leave out min_count, "
          "max_count, count_multiple and query");
}

/// Whether the type alone puts no useful limit on a field.
template <class T>
constexpr bool needs_limit =
    (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) || is_a<T, std::vector>;
template <class T>
constexpr bool needs_limit<std::optional<T>> = needs_limit<T>;

template <class Kind>
void check_fields(const Kind& command, const Request& request, const State& state) {
  check_value("command", command);
  constexpr bool has_own_check = requires { check_command(command, request, state); };
  if constexpr (has_own_check) check_command(command, request, state);
  if (!state.rules.queues.empty()) for_each_of<Settings>(command, check_has_no_terms);
  if constexpr (requires { command.party; }) {
    const std::optional<PartyId> own = command.party;
    require(!own || !request.party || own == request.party,
            "the command and its request name different parties");
  }
  if constexpr (requires { command.ttl; } && !is_one_of<Kind, StartReadyCheck, Suspend>) {
    const Duration most = state.rules.ticket_ttl;
    if (command.ttl) {
      require(Duration::zero() < *command.ttl && *command.ttl <= most,
              "ttl must be above 0s and at most ticket_ttl, {}", to_string(most));
    }
  }
  for_each_field_and_kind(command, []<class Field, class Text>(std::string_view name,
                                                               const Field& field, Text /*kind*/) {
    static_assert(has_own_check || !needs_limit<Field>,
                  "limit this command's numbers and lists in a check_command");
    static_assert(Text::value.erasure != TextErasure::redact || sender_for<Kind> == Sender::admin ||
                      sender_for<Kind> == Sender::host,
                  "erase must drop what a player wrote, so give this field a kind that does");
    if constexpr (Text::value.presence == TextPresence::not_empty)
      require(!field.empty(), "the field '{}' is missing", name);
    if constexpr (Text::value.presence == TextPresence::not_blank)
      require(!trimmed(field).empty(), "give a '{}' that says why", name);
  });
}

void check_sender(const Request& request) {
  const std::string_view name = name_of(request.command);
  const Sender sender = sender_of(request.command);
  require(sender != Sender::engine, "only the engine itself issues {}", name);
  if (needs_actor(request.command)) {
    require(!request.actor.empty(), "{} needs an actor", name);
    validate_player("actor", request.actor);
    return;
  }
  require(request.actor.empty() && !request.client,
          "{} is the host's command: it takes no actor and no client", name);
  require(sender == Sender::admin || (!request.party && !request.expected_version),
          "{} takes no party and no expected_version", name);
}

}  // namespace

void validate(const Rules& rules) {
  check_value("rules", rules);
  check_size(rules.max_size);
  check_range("code_length", rules.code_length, limits::shortest_code, limits::longest_code);
  for_each_field(rules, []<class Value>(std::string_view name, const Value& value) {
    if constexpr (std::is_same_v<Value, int>) {
      check_range(name, value, 1);
    } else if constexpr (std::is_same_v<Value, Duration>) {
      const bool may_be_zero =
          name.ends_with("_grace") || name == "request_window" || name == "invite_cooldown";
      require(may_be_zero || value > Duration::zero(), "{} must be above 0s", name);
    }
  });
  require(rules.code_cooldown != never, "code_cooldown cannot be never");
  require(rules.invite_cooldown != never, "invite_cooldown cannot be never");
  require(rules.request_window != never, "request_window cannot be never");
  require(!rules.invites_hold_seats || rules.forms_on != FormsOn::accept,
          "invites_hold_seats needs forms_on = invite or create: before the first accept there is "
          "no party to hold a seat in");
  check_queues(rules);
}

void validate(const Profile& profile) {
  naming("the profile of " + printable(profile.player), [&] {
    validate_player("its player", profile.player);
    require(std::abs(profile.rating.value_or(0)) <= limits::largest_rating,
            "rating must be from -{0} to {0}", limits::largest_rating);
    check_properties("attributes", profile.attributes);
    require(profile.avoid.size() <= limits::avoided_players,
            "avoid has {} players; the limit is {}", profile.avoid.size(), limits::avoided_players);
    for (const AvoidedId& id : profile.avoid) check_id("an id in avoid", id);
  });
}

void validate(const Options& options) {
  if (options.rules) validate(*options.rules);
  check_value("retention", options.retention);
  require(options.retention > Duration::zero(), "retention must be above 0s");
}

void validate_player(std::string_view field, const PlayerId& player) { check_id(field, player); }

void check_not_far_ahead(Time at) {
  const Time now = system_time();
  if (at <= now + limits::clock_lead) return;
  throw InputError(fmt::format("{} is more than a day past the system clock, {}", to_string(at),
                               to_string(now)));
}

void check_leap(Time last, Time now, Duration most) {
  if (now <= last || now - last <= most) return;
  throw ClockLeap(fmt::format(
      "the clock says {}, which is more than {} after the log's last commit at {}; nothing was "
      "written at that time. Set the clock, or if it is right, accept the leap by running once "
      "with --max-clock-leap never (max_clock_leap in an engine's options)",
      to_string(now), to_string(most), to_string(last)));
}

std::optional<std::string> warning_if_ahead(Time log_time, Time now) {
  constexpr std::chrono::minutes lead_worth_a_warning{1};
  if (log_time <= now + lead_worth_a_warning) return std::nullopt;
  return fmt::format(
      "log's time, {}, is ahead of the clock, {}. New commits carry on from the log's time, and "
      "retention may keep them longer; if the clock is right, 'partylog retime' makes a copy that "
      "agrees with it",
      to_string(log_time), to_string(now));
}

void validate(const Request& request, const State& state) {
  check_value("party", request.party);
  check_value("expected_version", request.expected_version);
  check_value("request_id", request.request_id);
  check_value("origin", request.origin);
  check_sender(request);
  std::visit(
      [&]<class Kind>(const Kind& command) {
        if constexpr (sender_for<Kind> != Sender::engine) check_fields(command, request, state);
      },
      request.command);
}

std::vector<std::string_view> public_command_names() {
  std::vector<std::string_view> names;
  boost::mp11::mp_for_each<Command>([&]<class Kind>(const Kind& command) {
    if (sender_for<Kind> != Sender::engine) names.push_back(name_of(Command{command}));
  });
  return names;
}

bool needs_actor(const Command& command) {
  const Sender sender = sender_of(command);
  return sender == Sender::online_player || sender == Sender::any_player;
}

}  // namespace partylog
