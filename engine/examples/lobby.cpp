// An evening of a co-op game: a party, the queue, a match, a crash and a rematch. The server keeps
// no party state of its own, and makes no decision about parties: it passes commands in, and pushes
// out.

#include <chrono>
#include <exception>
#include <iostream>
#include <map>
#include <optional>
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
    if (const auto* sync = news.as<push::MatchSync>()) {
      const bool has_address = sync->match && sync->match->data;
      if (has_address)
        std::cout << news.to << " plays " << party_->data->at("map") << " at "
                  << sync->match->data->at("address") << '\n';
      match_ = sync->match;
    }
    if (const auto* ended = news.as<push::MatchEnded>())
      std::cout << news.to << ": " << ended->data.at("result") << '\n';
  }

  const partylog::MatchView& match() const { return match_.value(); }

 private:
  std::shared_ptr<const partylog::Party> party_;
  std::optional<partylog::MatchView> match_;
};

void play_an_evening() {
  const partylog::ManualClock clock;
  partylog::Rules rules = partylog::Rules::lobby();
  rules.require_ready = true;
  rules.queues["raid"] = {.teams = 1, .team_size = 4, .min_team_size = 3, .accept_within = 15s};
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

  send("bob", partylog::SetSettings{{.queue = "raid"}});
  send("bob", partylog::StartReadyCheck{});
  for (const char* player : {"alice", "carol", "dave"}) send(player, partylog::SetReady{});
  send("bob", partylog::Queue{});

  // The engine offers a match. Once all have confirmed it, the game starts a server for them.
  clock.advance(1s);
  for (const char* player : {"alice", "bob", "carol", "dave"})
    send(player, partylog::ConfirmMatch{});
  const std::string match = clients["bob"].match().id;
  engine.execute(partylog::SetMatch{.match = match, .data = {{"address", "game-7"}}});

  // Carol's game crashes. Her seat waits for her, and she is sent the match again.
  send("carol", partylog::Disconnect{});
  clock.advance(10min);
  send("carol", partylog::Connect{});
  send("carol", partylog::AcceptMatch{.token = clients["carol"].match().token});
  engine.execute(partylog::EndMatch{.match = match, .data = {{"result", "victory"}}});

  // The party is still together. When Dave goes to bed, the finder offers his seat.
  send("dave", partylog::Leave{});
  const partylog::Listing again = engine.find({.tags = {{"mode", "raid"}}}).at(0);
  std::cout << "party " << again.id << " is open again with " << again.size << " of "
            << again.max_size << '\n';

  // Nobody takes it, so after `fill_wait` the rematch starts one short.
  for (const char* player : {"alice", "bob", "carol"}) send(player, partylog::SetReady{});
  send("bob", partylog::Rematch{.match = match});
  clock.advance(31s);
  send("bob", partylog::ConfirmMatch{});
  std::cout << "the rematch has " << clients["bob"].match().teams.at(0).size() << " players\n";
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
