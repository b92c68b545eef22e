#include <chrono>
#include <iostream>
#include <thread>

#include <partylog/engine/engine.hpp>

int main() {
  auto engine = partylog::Engine::open("parties");
  engine.on_push([](const partylog::Push& push) {
    if (const auto* invited = push.as<partylog::push::Invited>())
      std::cout << "to " << push.to << ": " << invited->invite.from << " invites you\n";
    if (const auto* sync = push.as<partylog::push::MatchSync>(); sync != nullptr && sync->match)
      std::cout << "to " << push.to << ": you are in match " << sync->match->id << '\n';
  });

  engine.execute("alice", partylog::Invite{.target = "bob"});
  engine.execute("alice", partylog::Invite{.target = "carol"});
  for (const char* player : {"bob", "carol"}) {
    const partylog::Result result = engine.execute(player, partylog::Accept{.from = "alice"});
    std::cout << player << " accepts: " << (result ? "ok" : result.message) << '\n';
  }

  const partylog::Settings duo{.queue = "duo"};
  if (const auto result = engine.execute("alice", partylog::Queue{.settings = duo}); !result) {
    std::cout << "alice cannot queue: " << result.message << '\n';
    return 1;
  }
  while (!engine.match_of("alice")) {  // The game's loop.
    std::this_thread::sleep_for(std::chrono::milliseconds{16});
    engine.tick();
    engine.poll();
  }
  engine.close();
}
