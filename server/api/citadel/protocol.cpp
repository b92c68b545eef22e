#include "server/api/citadel/protocol.hpp"

#include "server/api/citadel/frames.hpp"
#include "server/api/citadel/methods.hpp"
#include "server/api/citadel/shapes.hpp"
#include "server/api/problems.hpp"
#include "server/api/socket_protocol.hpp"

namespace partylog::server::citadel {
namespace {

std::string notification(std::string_view type, json::object fields) {
  fields["type"] = type;
  return Envelope{Kind::notification, json_line(fields)}.bytes();
}

json::object presence_fields(const Party& party) {
  std::vector<PlayerId> online;
  for (const Member& member : party.members) {
    if (member.online) online.push_back(member.id);
  }
  std::ranges::sort(online);
  return {{"party_id", opaque(party.id)},
          {"party_revision", number(party.version)},
          {"presence_sequence", party.presence_sequence},
          {"online_members", as_json(online)}};
}

Notice presence_of(const Party& party, std::string_view type, const CommitContext& context) {
  const auto message = [&](std::string_view kind) {
    const auto encode = [&] { return notification(kind, presence_fields(party)); };
    return Outgoing{.shared = context.share(kind, party.id, encode)};
  };
  return notice::Droppable{message(type),
                           {message("party.presence.resync"), message("party.presence.snapshot")}};
}

std::vector<Notice> notices_for(const Push& push, const CommitContext& context) {
  const Player& player = context.state.player(push.to);
  const bool is_sync = push.as<push::Sync>() != nullptr;
  std::vector<Notice> notices;
  if (is_sync || push.as<push::Presence>() != nullptr) {
    const char* type = is_sync ? "party.presence.snapshot" : "party.presence.delta";
    notices.push_back(player.party != nullptr ? presence_of(*player.party, type, context)
                                              : notice::Droppable{});
  }
  if (push.as<push::Matched>() != nullptr) {
    notices.emplace_back(notice::Message{
        {Envelope{Kind::matched, json_line(handoff_shape(*player.ticket))}.bytes()}});
  }
  return notices;
}

std::vector<Notice> resync(const PartyRecord& party, const CommitContext& context) {
  json::object barrier{{"party_id", opaque(party.id)},
                       {"party_revision", number(party.version)},
                       {"generation", number(context.commit.generation)}};
  return {notice::Message{{notification("party.resync_required", std::move(barrier))}},
          notice::Message{{notification("party.snapshot", snapshot_shape(party, context.state))}}};
}

inbound::Invoke invocation_in(std::string_view body) {
  Invocation invocation = Invocation::parse(body);
  const RequestId id = invocation.id;
  return {{.service = &service,
           .operation = std::move(invocation.method),
           .key = std::to_string(static_cast<std::uint64_t>(id)),
           .body = std::move(invocation.payload)},
          [id](const Reply& reply) {
            return response_frame(id, reply.succeeded(),
                                  reply.succeeded() ? reply.body : reply.message());
          }};
}

class FrameDecoder final : public Decoder {
 public:
  void feed(std::string_view message) override { parser_.feed(message); }

  std::optional<Inbound> next() override {
    try {
      while (std::optional<Envelope> frame = parser_.next()) {
        if (!std::exchange(has_read_a_frame_, true) && frame->kind != Kind::sign_in)
          throw InputError("the first frame must sign in");
        if (frame->kind == Kind::request) return invocation_in(frame->body);
        if (frame->kind == Kind::sign_in)
          return inbound::SignIn{
              std::move(frame->body), welcome_frame,
              [](std::string_view /*cause*/) { return rejection_frame(Rejection::bad_token); }};
      }
      return std::nullopt;
    } catch (const InputError& error) {
      return inbound::Violation{rejection_frame(Rejection::protocol), error.what()};
    }
  }

 private:
  FrameParser parser_;
  bool has_read_a_frame_ = false;
};

constexpr Service closing_service{.name = "rpc_closing", .plan = plan_closing, .is_metered = false};

constexpr SocketProtocol socket{
    .notices_for = notices_for,
    .resync = resync,
    .make_decoder = []() -> std::unique_ptr<Decoder> { return std::make_unique<FrameDecoder>(); },
    .on_close = &closing_service,
    .is_binary = true};

}  // namespace

const Service service{.name = "rpc", .plan = plan, .only_reads = [](const Call& call) {
                        return call.operation.ends_with(".status");
                      }};

Protocol protocol() {
  const auto to_upgrade = [](RouteRequest& /*request*/) { return Upgrade{&socket}; };
  // The SDK connects to the root, where nothing else is served.
  const auto at_root = [](RouteRequest& request) -> Action {
    if (request.header("Upgrade").empty()) return Response{no_such_route()};
    return Upgrade{&socket};
  };
  return {
      {{"GET", "/v1/rpc", Credential::none, to_upgrade}, {"GET", "/", Credential::none, at_root}},
      {&service, &closing_service}};
}

}  // namespace partylog::server::citadel
