#include "engine/jsonl/json.hpp"
#include "projections/json.hpp"
#include "projections/state/describe.hpp"
#include "replay/history/search.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_play.hpp"

namespace partylog::test {
namespace {

/// What a client knows. It applies its pushes as docs/rules.md says, from their JSON.
struct ClientState {
  json::value party;
  std::map<std::int64_t, json::value> invites;
  json::value ticket;
  json::value match;

  friend bool operator==(const ClientState&, const ClientState&) = default;

  static ClientState from_queries(const View& view, const PlayerId& player) {
    ClientState state{
        party_json(view.party_of(player)),
        {},
        json_value([&](JsonWriter& out) { write_ticket(out, view.ticket_of(player)); }),
        json_value(
            [&](JsonWriter& out) { write_match(out, view.match_of(player), Detail::secrets); })};
    for (const auto& list : {view.invites_to(player), view.invites_from(player)}) {
      for (const PendingInvite& invite : list)
        state.invites[number(invite.id)] =
            json_value([&](JsonWriter& out) { write_invite(out, invite); });
    }
    return state;
  }

  void apply(const json::object& push) {
    const json::string& type = push.at("type").as_string();
    if (push.contains("reset")) *this = {};
    if (type == "sync") party = push.at("party");
    if (type == "ticket_sync") ticket = push.at("ticket");
    if (type == "match_sync") match = push.at("match");
    if (type == "match_confirmed") match.as_object()["confirmed"] = push.at("confirmed");
    if (type == "invited") invites[push.at("invite").at("id").as_int64()] = push.at("invite");
    if (type == "invite_ended") invites.erase(push.at("invite").at("id").as_int64());
    if (type == "invite_sync") invites[push.at("id").as_int64()] = push.at("invite");
    std::erase_if(invites, [](const auto& invite) { return invite.second.is_null(); });
    if (type != "presence") return;
    for (json::value& member : party.as_object().at("members").as_array())
      member.as_object()["online"] =
          std::ranges::count(push.at("online").as_array(), member.at("id")) == 1;
  }
};

/// Whether the push is about something that its recipient has a part in, just after its commit.
bool is_meant_for_recipient(const Push& push, const ClientState& client, const Commit& commit) {
  const auto has = [&](const char* field, const json::value& value) {
    return client.party.is_object() && client.party.at(field) == value;
  };
  const json::value self(push.to.str());
  const auto has_event_of_recipient = [&]<class Kind>(std::type_identity<Kind> /*kind*/) {
    return std::ranges::any_of(commit.events, [&](const Event& event) {
      return event.as<Kind>() != nullptr && names(event, push.to);
    });
  };
  if (const auto* sync = push.as<push::Sync>()) return !sync->party || sync->party->has(push.to);
  if (const auto* invited = push.as<push::Invited>()) return invited->invite.to == push.to;
  if (const auto* ended = push.as<push::InviteEnded>())
    return ended->to == push.to || ended->from == push.to;
  if (const auto* sync = push.as<push::InviteSync>())
    return sync->invite ? names(*sync->invite, push.to)
                        : has_event_of_recipient(std::type_identity<InviteEnded>{});
  if (const auto* sync = push.as<push::TicketSync>())
    return !sync->ticket || sync->ticket->player == push.to;
  if (const auto* presence = push.as<push::Presence>()) return has("id", number(presence->party));
  if (const auto* matched = push.as<push::Matched>())
    return client.ticket.is_object() &&
           client.ticket.at("token") == json::value(matched->token.str());
  if (const auto* sync = push.as<push::MatchSync>())
    return sync->match ? names(sync->match->teams, push.to) : names(commit.events, push.to);
  if (const auto* confirmed = push.as<push::MatchConfirmed>())
    return client.match.at("id") == json::value(confirmed->match);
  if (push.as<push::MatchEnded>() != nullptr) return names(commit.events, push.to);
  if (push.as<push::QueueEnded>() != nullptr)
    return has_event_of_recipient(std::type_identity<QueueEnded>{});
  if (push.as<push::RequestEnded>() != nullptr)
    return has_event_of_recipient(std::type_identity<RequestEnded>{});
  if (push.as<push::ReadyCheckEnded>() != nullptr) {
    return std::ranges::any_of(commit.events, [&](const Event& event) {
      return (event.as<ReadyCheckEnded>() != nullptr && has("id", number(event.party.value()))) ||
             removes(event, push.to);
    });
  }
  return has("leader", self);
}

struct Standing {
  ClientState queries;
  bool is_online;
};

/// Gives the clients the pushes of one commit, and compares them with the `players` after it.
void deliver(const World& world, Position position, const std::map<PlayerId, Standing>& players,
             std::map<PlayerId, ClientState>& clients) {
  const Commit& commit = world.commits.at(static_cast<std::size_t>(number(position) - 1));
  for (const Push& push : world.pushes) {
    if (push.position != position) continue;
    const Standing& standing = players.at(push.to);
    if (!is_meant_for_recipient(push, standing.queries, commit))
      expect(false, world, to_json(push) + " is for its recipient");
    if (standing.is_online) clients[push.to].apply(json::parse(to_json(push)).as_object());
  }
  for (const auto& [player, standing] : players)
    expect(!standing.is_online || clients[player] == standing.queries, world,
           player.str() + "'s client is right");
}

}  // namespace

TEST_CASE(
    "property: a client that applies its pushes equals the queries, and no push reaches an "
    "outsider") {
  check_property([] {
    const Script script = draw_script();
    World world{script.rules};
    std::map<Position, std::map<PlayerId, Standing>> standings;
    world.engine->watch([&](const Commit& commit) {
      for (const PlayerId& player : cast())
        standings[commit.position][player] = {ClientState::from_queries(world.view(), player),
                                              world.view().is_online(player)};
    });
    // A client that is offline misses its pushes, and keeps what it knew.
    std::map<PlayerId, ClientState> clients;
    RandomPlay play{world};
    for (const std::uint64_t seed : script.steps) {
      play.play(seed);
      for (const auto& [position, players] : std::exchange(standings, {}))
        deliver(world, position, players, clients);
      world.pushes.clear();
    }
  });
}

TEST_CASE("a player is told why they have no party, and by whom, but no operator's note") {
  const auto [actor, command, told] = GENERATE(table<PlayerId, Command, std::string>({
      {"ann", Kick{"bob"}, R"("cause":"kicked","by":"ann",)"},
      {"ann", Ban{"bob"}, R"("cause":"banned","by":"ann",)"},
      {"ann", Disband{}, R"("cause":"party_closed","by":"ann",)"},
      {"ann", Leave{}, R"("cause":"party_closed","by":"ann",)"},
      {"ann", Disconnect{}, R"("cause":"party_closed",)"},
      {"bob", Leave{}, R"("cause":"left",)"},
      {"", ForceRemove{"bob", "a note"}, R"("cause":"removed",)"},
      {"", ForceDisband{PartyId{1}, "a note"}, R"("cause":"party_closed",)"},
  }));
  World world{{.leader_leaves = LeaderLeaves::close, .offline_grace = 0s}};
  world.gather({"ann", "bob"});
  world.pushes.clear();
  REQUIRE(world.run(actor, command));
  std::erase_if(world.pushes, [](const Push& push) { return push.to != "bob"; });
  REQUIRE(world.pushes.size() == 1);
  CHECK(to_json(world.pushes[0]) ==
        R"({"to":"bob","type":"sync","party":null,)" + told + R"("position":6})");
}

TEST_CASE("a player who was away is sent their match again") {
  World world{{.offline_grace = 1min, .match_offline = true}};
  world.gather({"ann", "bob"});
  world.run("ann", Queue{});
  world.run("bob", Disconnect{});
  REQUIRE(world.run({.command = Match{{EntryId{1}}, "m1"}}));
  world.pushes.clear();
  world.run("bob", Connect{});
  const auto matched = std::ranges::find_if(world.pushes, &Push::as<push::Matched>);
  REQUIRE(matched != world.pushes.end());
  CHECK(world.run(matched->to, AcceptMatch{matched->as<push::Matched>()->token}));
}

}  // namespace partylog::test
