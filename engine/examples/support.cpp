// Reading a log while it is written: a support tool with a `Reader`, and a game server with a
// `Follower`. Each would usually be a process of its own.

#include <iostream>

#include <partylog/engine/engine.hpp>
#include <partylog/replay/reader.hpp>

namespace {

void answer_ticket(const partylog::Reader& reader, std::string_view name) {
  const partylog::PlayerId player = reader.players(name, {.limit = 1}).items.at(0).id;
  std::cout << name << " is " << player << '\n';

  for (const partylog::Explanation& setback : reader.why({.player = player}))
    std::cout << setback.text << '\n';
  for (const partylog::Teammate& teammate : reader.teammates({.player = player}))
    std::cout << "played with " << teammate.player << '\n';

  const partylog::Filter theirs{.player = player};
  partylog::Paging paging{.limit = 3};
  for (int number = 1;; ++number) {
    const auto page = reader.history({.filter = theirs, .sentences = true}, paging);
    std::cout << "page " << number << '\n';
    for (const partylog::HistoryLine& line : page) std::cout << "  " << line.text << '\n';
    if (!page.next) break;
    paging.cursor = *page.next;
  }

  std::cout << "a case of " << reader.extract(theirs).steps << " steps\n";
  std::cout << to_json(reader.stats(theirs)) << '\n';
  std::cout << "sound: " << !reader.verify().damage << '\n';
}

}  // namespace

int main() {
  std::cout << std::boolalpha;
  auto engine = partylog::Engine::open("parties", {.rules = partylog::Rules::coop()});
  engine.execute("alice", partylog::Connect{});
  engine.execute("bob", partylog::Connect{.name = "xXBobXx"});
  engine.execute("alice", partylog::Invite{.target = "bob"});
  engine.execute("bob", partylog::Accept{.from = "alice"});

  const auto reader = partylog::Reader::open("parties");
  partylog::Follower present{reader};
  // A game server calls `poll` once a frame instead.
  const auto wait_for_the_writer = [&] {
    while (present.cursor().position < engine.cursor().position) present.catch_up();
  };
  wait_for_the_writer();
  std::cout << "same party: " << present.same_party("alice", "bob") << '\n';

  engine.execute("alice", partylog::Kick{.target = "bob"});
  answer_ticket(reader, "xXBobXx");
  wait_for_the_writer();
  std::cout << "same party: " << present.same_party("alice", "bob") << '\n';
}
