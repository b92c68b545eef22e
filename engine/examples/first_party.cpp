#include <iostream>

#include <partylog/engine/engine.hpp>

int main() {
  auto engine = partylog::Engine::open("parties");
  engine.on_push([](const partylog::Push& push) { std::cout << to_json(push) << '\n'; });
  engine.execute("alice", partylog::Connect{});
  engine.execute("bob", partylog::Connect{});
  engine.execute("alice", partylog::Invite{.target = "bob"});
  if (auto result = engine.execute("bob", partylog::Accept{.from = "alice"}); !result)
    std::cout << result.message << '\n';
  std::cout << "same party: " << std::boolalpha << engine.same_party("alice", "bob") << '\n';
}
