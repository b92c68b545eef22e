#include "engine/jsonl/client_line.hpp"

#include <fmt/format.h>

#include "engine/jsonl/json.hpp"
#include "engine/validation.hpp"

namespace partylog {
namespace {

constexpr auto fields_of_the_host = std::to_array<std::string_view>(
    {"actor", "at", "blocked", "client", "facts", "origin", "source"});

/// Whether it would mean something else in another party than `meant`, which is 0 for none. A new
/// command does, until it is listed here.
bool depends_on_party(const Command& command, PartyId meant) {
  // Another player's yes may have formed a party meanwhile.
  if (is_command<Invite>(command)) return meant != PartyId{};
  return !joins_a_party(command) &&
         !is_command<Heartbeat, Decline, Revoke, AskToJoin, Withdraw, QueueSolo, CancelTicket,
                     AcceptMatch, ConfirmMatch, DeclineMatch, LeaveMatch>(command);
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
    Reason::request_id_reused, Reason::too_many_request_ids, Reason::not_connected,
    Reason::suspended};

Reason shown_reason(const Command& command, bool is_hidden, Reason reason) {
  if ((is_hidden && std::ranges::count(general_reasons, reason) == 0) ||
      (reason == Reason::party_locked && std::holds_alternative<Join>(command)))
    return Reason::party_not_found;
  return reason == Reason::not_friends || reason == Reason::attitude ? Reason::vetoed : reason;
}

}  // namespace

bool is_for_clients(const Command& command) {
  return needs_actor(command) && !is_command<Connect, Disconnect>(command);
}

ClientLine::ClientLine(json::object line, const PlayerId& player, std::string_view source) {
  for (const std::string_view name : fields_of_the_host) {
    if (is_given(line, name))
      throw InputError(fmt::format("leave out '{}': only the host may give it", name));
  }
  const bool asks = partylog::is_query(line);
  if (!asks) check_client_word(line.at("do"));
  if (asks && !is_given(line, "player")) line["player"] = player.str();

  const json::value value = std::move(line);
  JsonReader reader{value};
  reader.do_not_offer(fields_of_the_host);
  if (asks) query_ = take_own_query(reader, player);
  if (!asks) {
    request_ = take_own_request(reader, player, source);
    reader.take("meant_for", meant_for_);
    is_bound_ = meant_for_ && !request_.party && depends_on_party(request_.command, *meant_for_);
    if (is_bound_) request_.party = meant_for_;
  }
  reader.finish();
}

std::string ClientLine::answer(const View& view, const Result& result) const {
  if (query_) return query_->answer(view);
  Result shown = result;
  hide_secrets(view, shown);
  return answer_for(shown, moved_to(shown));
}

void ClientLine::hide_secrets(const View& view, Result& result) const {
  if (!result.refusal) return;
  const bool is_hidden = aims_at_hidden_party(request_, view.state());
  Reason reason = shown_reason(request_.command, is_hidden, result.reason());
  if (is_bound_ && reason == Reason::party_not_found && view.party_of(request_.actor) == nullptr)
    reason = Reason::not_in_party;
  if (reason == result.reason()) return;
  result.refusal = Refusal{reason};
  result.message = message_for(reason);
}

std::optional<PartyId> ClientLine::moved_to(const Result& result) const {
  if (!meant_for_ || !result) return std::nullopt;
  if (!result.party) return is_bound_ ? std::optional{PartyId{}} : std::nullopt;
  const bool has_formed_it =
      is_command<Invite>(request_.command) && !is_bound_ && result.party->members.size() == 1;
  return has_formed_it || joins_a_party(request_.command) ? std::optional{result.party->id}
                                                          : std::nullopt;
}

std::string ClientLine::answer_for(const Result& shown, std::optional<PartyId> moved_to) {
  return object_text([&](JsonWriter& out) {
    write_result_fields(out, shown, WithEvents::no);
    if (moved_to) out.key("moved_to").value(*moved_to);
  });
}

}  // namespace partylog
