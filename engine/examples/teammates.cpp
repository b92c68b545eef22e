// A projection of your own: how often each two players have been in a party together. It is saved
// with its cursor, and so takes up where it left off, whatever happened in between.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <set>
#include <string>

#include <partylog/engine/engine.hpp>

namespace {

class Teammates {
 public:
  explicit Teammates(std::filesystem::path file) : file_(std::move(file)) {
    std::ifstream in{file_};
    std::string word;
    if (in >> word) seen_ = partylog::parse_cursor(word);
    std::string one;
    std::string other;
    std::int64_t value = 0;
    while (in >> word >> std::quoted(one) >> std::quoted(other) >> value) {
      if (word == "met") times_[{one, other}] = value;
      if (word == "in") rosters_[partylog::PartyId{value}].insert(one);
    }
  }

  /// The engine must be closed before this object goes.
  void follow(partylog::Engine& engine) {
    engine.subscribe(seen_, [this, log = engine.cursor().log](const partylog::Commit& commit) {
      for (const partylog::Event& event : commit.events)
        if (event.party) fold(*event.party, event);
      seen_ = {log, commit.position, commit.at};
    });
  }

  /// The cursor and the counts are replaced together, so a crash never counts anything twice.
  void save() const {
    const std::filesystem::path draft = file_.string() + ".new";
    std::ofstream out{draft};
    out.exceptions(std::ios::failbit | std::ios::badbit);
    out << to_string(seen_) << '\n';
    for (const auto& [pair, times] : times_)
      out << "met " << std::quoted(pair.first) << std::quoted(pair.second) << times << '\n';
    for (const auto& [party, roster] : rosters_)
      for (const std::string& player : roster)
        out << "in " << std::quoted(player) << std::quoted("") << number(party) << '\n';
    out.close();
    std::filesystem::rename(draft, file_);
  }

  void print() const {
    for (const auto& [pair, times] : times_)
      std::cout << pair.first << " and " << pair.second << ": " << times << '\n';
  }

 private:
  void fold(partylog::PartyId party, const partylog::Event& event) {
    if (const auto* created = event.as<partylog::Created>()) join(party, created->player.str());
    if (const auto* joined = event.as<partylog::Joined>()) join(party, joined->player.str());
    if (const auto* left = event.as<partylog::Left>()) rosters_[party].erase(left->player.str());
    if (const auto* out = event.as<partylog::Kicked>()) rosters_[party].erase(out->player.str());
    if (event.as<partylog::Disbanded>()) rosters_.erase(party);
  }

  void join(partylog::PartyId party, const std::string& player) {
    for (const std::string& member : rosters_[party]) ++times_[std::minmax(member, player)];
    rosters_[party].insert(player);
  }

  std::filesystem::path file_;
  partylog::Cursor seen_;
  std::map<partylog::PartyId, std::set<std::string>> rosters_;
  std::map<std::pair<std::string, std::string>, std::int64_t> times_;
};

void bring_in(partylog::Engine& engine, const partylog::PlayerId& guest) {
  engine.execute("alice", partylog::Connect{});
  engine.execute(guest, partylog::Connect{});
  engine.execute("alice", partylog::Invite{.target = guest});
  engine.execute(guest, partylog::Accept{.from = "alice"});
}

}  // namespace

int main() {
  {
    Teammates teammates{"teammates.txt"};
    auto engine = partylog::Engine::open("parties");
    teammates.follow(engine);
    bring_in(engine, "bob");
    teammates.save();
    // The program ends before it has saved these.
    engine.execute("bob", partylog::Leave{});
    bring_in(engine, "carol");
  }
  Teammates teammates{"teammates.txt"};
  auto engine = partylog::Engine::open("parties");
  teammates.follow(engine);
  bring_in(engine, "bob");
  teammates.save();
  teammates.print();
}
