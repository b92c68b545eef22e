#include "engine/jsonl/client_line.hpp"

#include <fmt/format.h>

#include "engine/jsonl/json.hpp"
#include "engine/validation.hpp"

namespace partylog {
namespace {

constexpr auto fields_of_the_host = std::to_array<std::string_view>(
    {"actor", "at", "blocked", "client", "facts", "origin", "source"});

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

Query take_own_query(JsonReader& reader, const PlayerId& player) {
  Query query = Query::take(reader);
  if (query.is_for_the_host())
    throw InputError(fmt::format("only the host may ask for {}", enum_name(query.question)));
  if (query.search.player.value_or(query.player) != player)
    throw InputError("player: a client may ask only about its own player");
  return query;
}

Request take_own_request(JsonReader& reader, const PlayerId& player, std::string_view source) {
  Request request = reader.take_request();
  request.actor = player;
  request.client = true;
  if (auto* join = std::get_if<Join>(&request.command)) join->source = source;
  return request;
}

/// Whether the request would bring its actor into a party that strangers are not to know of.
bool aims_at_hidden_party(const Request& request, const State& state) {
  const PartyRecord* party = nullptr;
  if (const auto* enter = std::get_if<Enter>(&request.command))
    party = state.party_meant(enter->party, enter->player);
  if (const auto* ask = std::get_if<AskToJoin>(&request.command))
    party = state.party_meant(ask->party, ask->player);
  return party != nullptr && party != state.player(request.actor).party &&
         (party->access == PartyAccess::invite || party->access == PartyAccess::locked);
}

/// These come before a command looks at any party.
constexpr std::array general_reasons{
    Reason::invalid,           Reason::rate_limited,         Reason::forbidden,
    Reason::request_id_reused, Reason::too_many_request_ids, Reason::not_connected};

Reason shown_reason(const Command& command, bool is_hidden, Reason reason) {
  if ((is_hidden && std::ranges::count(general_reasons, reason) == 0) ||
      (reason == Reason::party_locked && std::holds_alternative<Join>(command)))
    return Reason::party_not_found;
  return reason == Reason::not_friends || reason == Reason::attitude ? Reason::vetoed : reason;
}

}  // namespace

ClientLine::ClientLine(json::object line, const PlayerId& player, std::string_view source) {
  for (const std::string_view name : fields_of_the_host) {
    if (is_given(line, name))
      throw InputError(fmt::format("leave out '{}': only the host may give it", name));
  }
  const bool asks = partylog::is_query(line);
  if (!asks) check_client_word(line.at("do"));
  if (asks && !is_given(line, "player")) line["player"] = player.str();

  const json::value value = std::move(line);
  const TimeZone zone = TimeZone::local();
  JsonReader reader{value, zone};
  reader.do_not_offer(fields_of_the_host);
  if (asks) query_ = take_own_query(reader, player);
  if (!asks) request_ = take_own_request(reader, player, source);
  reader.finish();
}

std::string ClientLine::answer(const View& view, const Result& result) const {
  if (query_) return query_->answer(view);
  Result shown = result;
  hide_secrets(view, shown);
  return answer_for(shown);
}

void ClientLine::hide_secrets(const View& view, Result& result) const {
  if (!result.refusal) return;
  const bool is_hidden = aims_at_hidden_party(request_, view.state());
  const Reason reason = shown_reason(request_.command, is_hidden, result.reason());
  if (reason == result.reason()) return;
  result.refusal = Refusal{reason};
  result.message = message_for(reason);
}

std::string ClientLine::answer_for(const Result& shown) {
  return object_text([&](JsonWriter& out) { write_result_fields(out, shown, WithEvents::no); });
}

}  // namespace partylog
