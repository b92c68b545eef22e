// Usage: partylog_client_example HOST PORT TOKEN. Joins an open party, and greets it.

#include <iostream>

#include "beast_link.hpp"

int main(int count, char** arguments) try {
  using namespace partylog::client;
  if (count != 4) {
    std::cerr << "usage: partylog_client_example HOST PORT TOKEN\n";
    return 2;
  }
  Client client{{.on_offline = [](std::string_view cause) { std::cerr << cause << '\n'; }}};
  BeastLink link{client, arguments[1], arguments[2], [&] { return arguments[3]; }};

  std::optional<bool> has_greeted;
  client.run(command::QuickJoin{.tags = {{"mode", "raid"}}}, [](const Answer& answer) {
    if (answer.party) std::cout << "The party has " << answer.party->members.size() << ".\n";
  });
  client.say("Hello", [&](const Answer& answer) { has_greeted = answer.ok; });
  while (!has_greeted) link.update(std::chrono::milliseconds{16});
  return *has_greeted ? 0 : 1;
} catch (const std::exception& error) {
  // The link's, since the client throws nothing.
  std::cerr << error.what() << '\n';
  return 1;
}
