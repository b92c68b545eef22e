#include "server/api/sessions/session_names.hpp"

#include <fmt/format.h>

namespace partylog::server {
namespace {

constexpr std::size_t node_id_digits = 10;

}  // namespace

std::string new_node_id() { return random_secret().str().substr(0, node_id_digits); }

std::string session_name(std::string_view node, SinkId sink) {
  return fmt::format("{}/{}", node, static_cast<std::int64_t>(sink));
}

std::string_view node_of(std::string_view session) {
  const bool fits = session.find_first_not_of("0123456789abcdef") == node_id_digits &&
                    session[node_id_digits] == '/';
  return session.substr(0, fits ? node_id_digits : 0);
}

std::map<std::string, std::vector<Request>> disconnects_by_node(const State& state) {
  std::map<std::string, std::vector<Request>> disconnects;
  state.players.for_each([&](const Player& player) {
    for (const std::string& session : player.sessions.all()) {
      const std::string node{node_of(session)};
      if (node.empty()) continue;
      disconnects[node].push_back({.actor = player.id,
                                   .command = Disconnect{session},
                                   .origin = fmt::format("node {} is gone", node)});
    }
  });
  const auto player_and_session = [](const Request& request) {
    return std::tie(request.actor, std::get<Disconnect>(request.command).session);
  };
  for (auto& [node, requests] : disconnects) std::ranges::sort(requests, {}, player_and_session);
  return disconnects;
}

}  // namespace partylog::server
