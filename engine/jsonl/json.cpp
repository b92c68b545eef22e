#include "engine/jsonl/json.hpp"

#include "engine/push/describe.hpp"
#include "projections/json.hpp"
#include "projections/state/describe.hpp"

namespace partylog {
namespace {

// The fields that a push's description leaves out.

void write_own_fields(JsonWriter& /*out*/, const auto& /*content*/, Detail /*detail*/) {}

void write_own_fields(JsonWriter& out, const push::Sync& sync, Detail /*detail*/) {
  write_party(out.key("party"), sync.party.get());
  if (sync.reset) out.key("reset").value(true);
}

void write_own_fields(JsonWriter& out, const push::InviteSync& sync, Detail /*detail*/) {
  out.key("invite");
  sync.invite ? write_invite(out, *sync.invite) : out.null();
}

void write_own_fields(JsonWriter& out, const push::TicketSync& sync, Detail detail) {
  out.key("ticket").value(sync.ticket, detail);
}

void write_own_fields(JsonWriter& out, const push::MatchSync& sync, Detail detail) {
  write_match(out.key("match"), sync.match, detail);
}

void write_own_fields(JsonWriter& out, const push::Invited& invited, Detail /*detail*/) {
  write_invite(out.key("invite"), invited.invite);
  out.key("from_name").text_or_null(invited.from_name);
  out.key("time_left_ms");
  invited.time_left ? out.value(invited.time_left->count()) : out.null();
}

void write_own_fields(JsonWriter& out, const push::InviteEnded& ended, Detail /*detail*/) {
  // A push's own `to` is its recipient, who may be the inviter.
  out.key("invite").object([&] {
    out.key("id").value(ended.invite);
    out.key("from").value(ended.from);
    out.key("to").value(ended.to);
  });
}

void write_own_fields(JsonWriter& out, const push::ReadyCheckEnded& ended, Detail /*detail*/) {
  out.key("waiting_for").value(ended.waiting_for);
}

}  // namespace

void write_push(JsonWriter& out, const Push& push, Detail detail) {
  out.object([&] {
    out.key("to").value(push.to);
    std::visit(
        [&]<class Kind>(const Kind& content) {
          static const std::string type = snake_case(type_name(std::type_identity<Kind>{}));
          out.key("type").value(type);
          write_own_fields(out, content, detail);
          out.fields(content, detail);
        },
        push.content);
    out.key("position").value(push.position);
  });
}

std::string to_json(const Push& push) {
  return json_text([&](JsonWriter& out) { write_push(out, push, Detail::secrets); });
}

std::string to_json(const Result& result) {
  return object_text([&](JsonWriter& out) { write_result_fields(out, result); });
}

json::object erasure_json(const std::optional<ErasureOutcome>& outcome) {
  if (!outcome) return {};
  return {{"erased", outcome->erased},
          {"unknown", json::array(outcome->unknown.begin(), outcome->unknown.end())}};
}

json::object receipt_json(const ErasureReceipt& receipt) {
  json::object object = erasure_json(receipt);
  object.insert({{"log", to_hex(receipt.requested.log)},
                 {"position", as_json(receipt.requested.position)},
                 {"at", as_json(receipt.requested_at)}});
  return object;
}

json::object outcome_json(const std::optional<Refusal>& refusal) {
  json::object object;
  add_outcome(object, refusal);
  if (refusal) object["message"] = message_for(refusal->reason);
  return object;
}

void write_result_fields(JsonWriter& out, const Result& result, WithEvents events) {
  write_outcome_fields(out, result.refusal);
  if (result.refusal) out.key("message").value(result.message);
  if (result.repeated) out.key("repeated").value(true);
  out.field("position", result.position);
  out.key("at").value(result.at);
  if (events == WithEvents::yes) write_events(out.key("events"), result.events);
  if (result.party) write_party(out.key("party"), result.party.get());
  out.field("invite", result.invite);
  out.field("code", result.code);
  out.field("code_id", result.code_id);
  out.field("entry", result.entry);
  out.field("ticket", result.ticket);
}

}  // namespace partylog
