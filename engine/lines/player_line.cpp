#include "engine/lines/player_line.hpp"

#include <fmt/format.h>

#include "engine/lines/json.hpp"
#include "engine/validation.hpp"

namespace partylog {
namespace {

constexpr std::array fields_of_the_host{"actor", "at", "client", "facts", "origin", "source"};

bool is_for_clients(const Command& command) {
  return needs_actor(command) && !std::holds_alternative<Connect>(command) &&
         !std::holds_alternative<Disconnect>(command);
}

void check_client_word(const json::value& word) {
  static const auto words = [] {
    std::vector<std::string_view> names;
    boost::mp11::mp_for_each<Command>([&](const Command& command) {
      if (is_for_clients(command)) names.push_back(name_of(command));
    });
    return names;
  }();
  if (word.is_string()) choose(word.get_string(), words, "command for a player");
}

PlayerLine take_own_query(JsonReader& reader, const PlayerId& player) {
  Query query = Query::take(reader);
  if (query.question == Question::entries) throw InputError("only the host may ask for entries");
  if (query.search.player.value_or(query.player) != player)
    throw InputError("player: a client may ask only about its own player");
  return query;
}

PlayerLine take_own_request(JsonReader& reader, const PlayerId& player) {
  Request request = reader.take_request();
  request.actor = player;
  request.client = true;
  return request;
}

Reason shown_reason(const Command& command, Reason reason) {
  const bool is_uninvited = std::holds_alternative<Join>(command) ||
                            std::holds_alternative<Enter>(command) ||
                            std::holds_alternative<AskToJoin>(command);
  if (reason == Reason::party_private || (reason == Reason::party_locked && is_uninvited))
    return Reason::party_not_found;
  return reason == Reason::not_friends || reason == Reason::attitude ? Reason::vetoed : reason;
}

}  // namespace

PlayerLine read_player_line(json::object line, const PlayerId& player) {
  const auto has = [&](std::string_view name) {
    if (line.contains(name) && line.at(name).is_null()) line.erase(name);
    return line.contains(name);
  };
  for (const char* name : fields_of_the_host) {
    if (has(name)) throw InputError(fmt::format("leave out '{}': only the host may give it", name));
  }
  const bool asks = has("ask");
  if (asks == has("do"))
    throw InputError("a line has either 'do', for a command, or 'ask', for a query");
  if (!asks) check_client_word(line.at("do"));
  if (asks && !has("player")) line["player"] = player.str();

  const json::value value = std::move(line);
  const TimeZone zone = TimeZone::local();
  JsonReader reader{value, zone};
  PlayerLine read = asks ? take_own_query(reader, player) : take_own_request(reader, player);
  reader.finish();
  return read;
}

json::object player_result_json(const Command& command, const Result& result) {
  Result shown = result;
  if (shown.refusal && shown_reason(command, shown.reason()) != shown.reason()) {
    shown.refusal->reason = shown_reason(command, shown.reason());
    shown.message = message_for(shown.reason());
  }
  json::object object = result_json(shown);
  object.erase("events");
  return object;
}

}  // namespace partylog
