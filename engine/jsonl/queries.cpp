#include "engine/jsonl/queries.hpp"

#include <fmt/format.h>

#include <partylog/engine/result.hpp>

#include "engine/validation.hpp"
#include "projections/finding.hpp"
#include "projections/json.hpp"
#include "projections/state/describe.hpp"

namespace partylog {

namespace {

PlayerId take_player(JsonReader& reader, std::string_view field) {
  auto player = reader.require<PlayerId>(field);
  validate_player(field, player);
  return player;
}

PartySearch take_search(JsonReader& reader) {
  PartySearch search;
  reader.take("tags", search.tags);
  reader.take("seats", search.seats);
  if (reader.take("player", search.player)) validate_player("player", search.player.value());
  reader.take("limit", search.limit);
  reader.take("after", search.after);
  reader.take("after_seats", search.after_seats);
  reader.take("order", search.order);
  reader.take("ranges", search.ranges);
  reader.take("open", search.open);
  reader.take("friends", search.friends);
  reader.take("blocked", search.blocked);
  validate(search);
  return search;
}

void write_party_as_seen(JsonWriter& out, const View& view, const PlayerId& player, PartyId id) {
  const std::optional<Party> party = view.party_as_seen_by(player, id);
  if (party) {
    out.key("ok").value(true);
    write_party(out.key("party"), &*party,
                party->has(player) ? Audience::member : Audience::invitee);
  } else {
    write_outcome_fields(out, Refusal{Reason::party_not_found});
    out.key("message").value(message_for(Reason::party_not_found));
  }
}

}  // namespace

json::object object_in_line(std::string_view line, json::storage_ptr storage) {
  if (line.size() > limits::line_bytes)
    throw InputError(fmt::format("the line is longer than {} bytes", limits::line_bytes));
  json::value value =
      parse_json(without_byte_order_mark(line), limits::json_depth, std::move(storage));
  if (!value.is_object()) throw InputError("expected an object: a line is one JSON object");
  return std::move(value.get_object());
}

bool is_given(json::object& line, std::string_view name) {
  if (line.contains(name) && line.at(name).is_null()) line.erase(name);
  return line.contains(name);
}

bool is_query(json::object& line) {
  const bool asks = is_given(line, "ask");
  if (asks == is_given(line, "do"))
    throw InputError("a line has either 'do', for a command, or 'ask', for a query");
  return asks;
}

bool Query::is_question(std::string_view word) {
  return std::ranges::count(enum_names<Question>, word) > 0;
}

Query Query::take(JsonReader& reader) {
  Query query{reader.require<Question>("ask")};
  if (query.question == Question::find)
    return {.question = Question::find, .search = take_search(reader)};
  if (query.question == Question::queues) {
    reader.take("player", query.player);
  } else if (!query.is_for_the_host()) {
    query.player = take_player(reader, "player");
  }
  if (query.question == Question::same_party) query.other = take_player(reader, "other");
  if (query.question == Question::view) query.party = reader.require<PartyId>("party");
  return query;
}

std::string Query::answer(const View& view) const {
  return object_text([&](JsonWriter& out) {
    if (question != Question::view) out.key("ok").value(true);
    switch (question) {
      case Question::party_of: write_party(out.key("party"), view.party_of(player)); break;
      case Question::members: out.key("members").value(view.members(player)); break;
      case Question::same_party: out.key("same").value(view.same_party(player, other)); break;
      case Question::invites:
        write_invites(out.key("received"), view.invites_to(player));
        write_invites(out.key("sent"), view.invites_from(player));
        break;
      case Question::view: write_party_as_seen(out, view, player, party); break;
      case Question::ticket: write_ticket(out.key("ticket"), view.ticket_of(player)); break;
      case Question::entries: write_entries(out.key("entries"), view); break;
      case Question::find: write_listings(out.key("parties"), view.find(search)); break;
      case Question::match:
        write_match(out.key("match"), view.match_of(player), Detail::secrets);
        break;
      case Question::matches: write_matches(out.key("matches"), view.matches()); break;
      case Question::queues: write_queues(out.key("queues"), view.queues()); break;
      case Question::code:
        if (const PartyRecord* own = view.state().player(player).party;
            own != nullptr && own->code != nullptr)
          out.key("code_id").value(own->code->id);
        break;
      case Question::suspension:
        write_suspension(out.key("suspension"), view.suspension_of(player));
        break;
    }
  });
}

}  // namespace partylog
