#include "server/api/shared_push.hpp"

#include "engine/jsonl/json.hpp"
#include "projections/json.hpp"
#include "projections/state/party_change.hpp"

namespace partylog::server {
namespace {

void write_change(JsonWriter& out, const Party& known, const Party& party) {
  const PartyChange change = change_between(known, party);
  out.key("type").value(std::string_view{"change"});
  write_party(out.key("party"), &change.party);
  out.key("since").value(known.version);
  out.field("left", change.left);
  // The client's party may have had a `presence` since, and missed the one that undid it.
  if (known.presence_sequence == party.presence_sequence) return;
  out.key("offline").array(party.members, [&](const Member& member) {
    if (!member.online) out.value(member.id);
  });
}

/// How the JSON of a push begins.
std::string address_of(const PlayerId& to) {
  std::string text = object_text([&](JsonWriter& out) { out.key("to").value(to); });
  text.pop_back();
  return text;
}

}  // namespace

Outgoing SharedPush::message_for(const PlayerId& to, const std::shared_ptr<const Party>& known) {
  const Party* base =
      known && sync() != nullptr && known->id == sync()->party->id ? known.get() : nullptr;
  const std::scoped_lock lock{mutex_};
  auto found =
      std::ranges::find(encodings_, base, [](const auto& each) { return each.first.get(); });
  if (found == encodings_.end())
    found =
        encodings_.emplace(found, base != nullptr ? known : nullptr, shared_bytes(encode(base)));
  return {address_of(to), found->second};
}

std::string SharedPush::encode(const Party* known) const {
  if (known == nullptr) return to_json(push_).erase(0, address_of(push_.to).size());
  std::string text = object_text([&](JsonWriter& out) {
    write_change(out, *known, *sync()->party);
    out.key("position").value(push_.position);
  });
  text.front() = ',';
  return text;
}

}  // namespace partylog::server
