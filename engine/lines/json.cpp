#include "engine/lines/json.hpp"

#include "projections/json.hpp"

namespace partylog {
namespace push {

PARTYLOG_DESCRIBE(Sync)
PARTYLOG_DESCRIBE(Invited)
PARTYLOG_DESCRIBE(InviteEnded)
PARTYLOG_DESCRIBE(Suggested, player, by)
PARTYLOG_DESCRIBE(Presence, party, version, sequence, online)
PARTYLOG_DESCRIBE(QueueEnded, entry, cause)
PARTYLOG_DESCRIBE(Matched, ticket, match, token)

}  // namespace push

json::object push_json(const Push& push, Detail detail) {
  json::object object = object_with_room();
  object["to"] = push.to.str();
  std::visit(
      [&]<class Kind>(const Kind& content) {
        static const std::string type = snake_case(type_name(std::type_identity<Kind>{}));
        object["type"] = type;
        if constexpr (std::is_same_v<Kind, push::Sync>) {
          object["party"] = party_json(content.party.get());
        } else if constexpr (std::is_same_v<Kind, push::Invited>) {
          object["invite"] = invite_json(content.invite);
          object["from_name"] =
              content.from_name.empty() ? json::value{} : json::value(content.from_name);
          object["time_left_ms"] =
              content.time_left ? json::value(content.time_left->count()) : json::value{};
        } else if constexpr (std::is_same_v<Kind, push::InviteEnded>) {
          // A push's own `to` is its recipient, who may be the inviter.
          object["invite"] = {{"id", number(content.invite)},
                              {"from", content.from.str()},
                              {"to", content.to.str()}};
          object["cause"] = enum_name(content.cause);
        } else {
          add_fields(object, content, detail);
        }
      },
      push.content);
  object["position"] = number(push.position);
  return object;
}

json::array pushes_json(std::span<const Push> pushes) {
  json::array array;
  array.reserve(pushes.size());
  for (const Push& push : pushes) array.emplace_back(push_json(push, Detail::plain));
  return array;
}

std::string to_json(const Push& push) { return json_line(push_json(push, Detail::secrets)); }

json::object result_json(const Result& result) {
  json::object object = object_with_room();
  const auto add = [&](std::string_view name, const auto& field) {
    if (field) object[name] = as_json(field);
  };
  add_outcome(object, result.refusal);
  if (result.refusal) object["message"] = result.message;
  if (result.repeated) object["repeated"] = true;
  add("position", result.position);
  object["at"] = to_string(result.at);
  object["events"] = events_json(result.events);
  if (result.party) object["party"] = party_json(result.party.get());
  add("invite", result.invite);
  if (!result.code.empty()) object["code"] = result.code;
  add("code_id", result.code_id);
  add("entry", result.entry);
  add("ticket", result.ticket);
  return object;
}

}  // namespace partylog
