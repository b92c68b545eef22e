#include "server/api/citadel/payload.hpp"

#include <fmt/format.h>

namespace partylog::server::citadel {
namespace {

json::value object_in(std::string_view payload) {
  try {
    const std::string_view text = trimmed(without_byte_order_mark(payload));
    return parse_json(text.empty() ? "{}" : text, limits::json_depth).as_object();
  } catch (const std::exception&) {
    throw InputError("invalid JSON body");
  }
}

}  // namespace

Payload::Payload(const Call& call, const ReadContext& context, StillHolds still_holds)
    : call(call), context(context), value_(object_in(call.body)), reader_(value_, zone_) {
  choose_request_id(still_holds);
}

bool Payload::has(std::string_view name) const {
  const json::value* field = value_.get_object().if_contains(name);
  return field != nullptr && !field->is_null();
}

std::string Payload::text(std::string_view name) const {
  if (!has(name) || !value_.at(name).is_string())
    throw InputError(fmt::format("missing string field: {}", name));
  return std::string{value_.at(name).get_string()};
}

Request Payload::request(Command command) {
  Request made{.actor = call.player,
               .command = std::move(command),
               .request_id = request_id_,
               .client = true};
  reader_.take("revision", made.expected_version);
  return made;
}

Request Payload::to_party(Command command) {
  Request made = request(std::move(command));
  made.party = id<PartyId>("party_id");
  return made;
}

// Clients restart their request ids on each connection, so the id alone does not identify a retry.
// A request is a retry if its content is also the same, and the first one's effect has not been
// undone.
void Payload::choose_request_id(StillHolds still_holds) {
  constexpr std::size_t digest_bytes = 8;
  const Hash digest = sha256({call.operation, " ", call.body});
  const std::string stem =
      fmt::format("rpc/{}/{}/", call.key, to_hex(std::span{digest}.first(digest_bytes)));
  // Each time that it runs anew, the request gets the stem and the position of the time before.
  request_id_ = context.history.last_request_id(call.player, stem, context.now());
  std::optional<Result> last;
  std::string last_id;
  while (auto first = context.first_result(call.player, request_id_)) {
    last_id = std::exchange(request_id_, stem + std::to_string(number(first->position.value())));
    last = std::move(first);
  }
  if (!last) return;
  const Party* party = caller().party;
  const bool has_stayed =
      last->party ? party != nullptr && party->id == last->party->id : party == nullptr;
  is_retry_ = has_stayed && (still_holds == nullptr || still_holds(*this, *last));
  if (is_retry_) request_id_ = std::move(last_id);
}

}  // namespace partylog::server::citadel
