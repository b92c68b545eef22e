#include "server/api/ggscale/events.hpp"

#include "projections/state/describe.hpp"
#include "server/api/ggscale/shapes.hpp"

namespace partylog::server::ggscale {
namespace {

std::string event_text(std::string_view type, const json::object& payload) {
  return json_line({{"type", type}, {"payload", payload}});
}

Notice event(std::string_view type, const json::object& payload) {
  return notice::Message{{event_text(type, payload)}};
}

Notice party_changed(PartyId party, Version version, PartyState state) {
  return event(
      "party_changed",
      {{"party_id", number(party)}, {"version", number(version)}, {"state", state_shape(state)}});
}

/// If the commit removed `player` from a party, returns a notice that this party has changed.
std::vector<Notice> notices_of_removal(const PlayerId& player, const CommitContext& context) {
  for (const Event& event : context.commit.events) {
    if (!removes(event, player)) continue;
    const Party* party = context.state.parties.find(event.party.value());
    return {party_changed(*event.party, event.version.value(),
                          party != nullptr ? party->state : PartyState::closed)};
  }
  return {};
}

std::vector<Notice> notices_for(const Push& push, const CommitContext& context) {
  if (const auto* sync = push.as<push::Sync>()) {
    std::vector<Notice> notices = notices_of_removal(push.to, context);
    if (const auto& party = sync->party)
      notices.push_back(party_changed(party->id, party->version, party->state));
    return notices;
  }
  if (const auto* invited = push.as<push::Invited>()) {
    const PendingInvite& invite = invited->invite;
    return {event("party_invite", {{"invite_id", number(invite.id)},
                                   {"party_id", number(invite.party.value_or(PartyId{}))},
                                   {"from_player_id", number_or_text(invite.from)}})};
  }
  if (const auto* matched = push.as<push::Matched>()) {
    // It is sent again at each connect, and a handoff can outlast its entry's history.
    const EntryHistory* entry = context.history.entry_with(matched->ticket, context.commit.at);
    if (entry == nullptr || !entry->match) return {};
    return {event("matchmaker_matched", matched_shape(*entry, matched->ticket))};
  }
  return {};
}

std::vector<Notice> resync(const PartyRecord& party, const CommitContext& /*context*/) {
  return {party_changed(party.id, party.version, party.state)};
}

/// A client may send a new token. Whatever else it sends is ignored.
class TokenDecoder final : public Decoder {
 public:
  void feed(std::string_view message) override {
    boost::system::error_code failure;
    const json::value value = json::parse(message, failure);
    if (value.is_object()) token_ = new_token_in(value.get_object());
  }

  std::optional<Inbound> next() override {
    std::optional<std::string> token = std::exchange(token_, std::nullopt);
    if (!token) return std::nullopt;
    return inbound::SignIn{
        *std::move(token),
        [](std::string_view /*player*/) { return event_text("token_renewed", {}); },
        [](std::string_view cause) { return event_text("token_rejected", {{"message", cause}}); }};
  }

 private:
  std::optional<std::string> token_;
};

std::unique_ptr<Decoder> make_token_decoder() { return std::make_unique<TokenDecoder>(); }

}  // namespace

const SocketProtocol events{
    .notices_for = notices_for, .resync = resync, .make_decoder = make_token_decoder};

}  // namespace partylog::server::ggscale
