// A co-op game's lobby, from the finder to a match and back. The server keeps no party state of its
// own, and makes no decision about parties: it passes commands in, and pushes out.

#include <chrono>
#include <exception>
#include <iostream>
#include <map>
#include <string>
#include <utility>

#include <partylog/engine/engine.hpp>
#include <partylog/engine/manual_clock.hpp>

namespace {

using namespace std::chrono_literals;
namespace push = partylog::push;
using partylog::PlayerId;

/// What a player's screen shows. It knows only what it is pushed.
class Client {
 public:
  void receive(const partylog::Push& news) {
    if (const auto* sync = news.as<push::Sync>()) {
      party_ = sync->party;
      if (sync->by) std::cout << news.to << " is out, by the choice of " << *sync->by << '\n';
    }
    if (const auto* asked = news.as<push::JoinRequested>())
      std::cout << asked->player << " knocks" << (asked->with_party ? ", with friends\n" : "\n");
    if (const auto* ended = news.as<push::ReadyCheckEnded>();
        ended != nullptr && ended->cause == partylog::ReadyCheckEnd::passed)
      std::cout << news.to << ": the ready check passed\n";
    if (const auto* matched = news.as<push::Matched>()) {
      token_ = matched->token;
      std::cout << news.to << " plays " << party_->data->at("map") << " in match " << matched->match
                << '\n';
    }
  }

  const partylog::Secret& token() const { return token_; }

 private:
  std::shared_ptr<const partylog::Party> party_;
  partylog::Secret token_;
};

void play_an_evening() {
  const partylog::ManualClock clock;
  partylog::Rules rules = partylog::Rules::lobby();
  rules.require_ready = true;
  std::map<PlayerId, Client> clients;
  auto engine = partylog::Engine::open("parties", {.rules = rules, .clock = clock});
  engine.on_push([&](const partylog::Push& news) { clients[news.to].receive(news); });

  // A real server calls this with what arrives from a client.
  const auto send = [&](const PlayerId& player, partylog::Command command) {
    const partylog::Result result =
        engine.execute({.actor = player, .command = std::move(command), .client = true});
    if (!result)
      std::cout << player << ", " << name_of(result.reason()) << ": " << result.message << '\n';
  };
  for (const char* player : {"alice", "bob", "carol", "dave", "mallory"})
    send(player, partylog::Connect{});

  // Alice opens a lobby, and Bob finds it.
  send("alice", partylog::Create{.access = partylog::PartyAccess::open,
                                 .listed = true,
                                 .data = {{"map", "docks"}},
                                 .tags = {{"mode", "raid"}}});
  const partylog::Listing found = engine.find({.tags = {{"mode", "raid"}}, .player = "bob"}).at(0);
  std::cout << "bob sees party " << found.id << " of " << found.leader << '\n';
  send("bob", partylog::Enter{.party = found.id});
  send("bob", partylog::SetMemberData{.data = {{"class", "medic"}}});

  // After some trouble, strangers have to ask.
  send("mallory", partylog::Enter{.party = found.id});
  send("alice", partylog::Ban{.target = "mallory"});
  send("mallory", partylog::Enter{.party = found.id});
  send("alice", partylog::Configure{.access = partylog::PartyAccess::request});

  // Carol asks for herself and Dave. Alice has lost her connection, so Bob gets to answer.
  send("carol", partylog::Invite{.target = "dave"});
  send("dave", partylog::Accept{.from = "carol"});
  send("alice", partylog::Disconnect{});
  send("carol", partylog::AskToJoin{.player = "bob", .with_party = true});
  clock.advance(20s);
  send("bob", partylog::Approve{.target = "carol"});
  if (engine.same_party("bob", "dave")) std::cout << "bob lets in dave and carol\n";
  send("alice", partylog::Connect{});

  send("bob", partylog::StartReadyCheck{});
  for (const char* player : {"alice", "carol", "dave"}) send(player, partylog::SetReady{});
  send("bob", partylog::Queue{});

  // In a co-op game, each party gets a match of its own.
  engine.execute(partylog::Match{.entries = {engine.entries().at(0)->id}, .match = "raid-1"});
  for (const char* player : {"alice", "bob", "carol", "dave"})
    send(player, partylog::AcceptMatch{.token = clients[player].token()});

  // The party is still together afterwards. When Dave goes to bed, the finder offers his seat.
  send("dave", partylog::Leave{});
  const partylog::Listing again = engine.find({.tags = {{"mode", "raid"}}}).at(0);
  std::cout << "party " << again.id << " is open again with " << again.size << " of "
            << again.max_size << '\n';
}

}  // namespace

int main() {
  try {
    play_an_evening();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
