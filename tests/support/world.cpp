#include "tests/support/world.hpp"

#include <partylog/replay/redecide.hpp>
#include <partylog/replay/verify.hpp>

#include "engine/simulation/simulator.hpp"
#include "log/json/json.hpp"
#include "log/store/commit_reader.hpp"
#include "tests/support/frames.hpp"

namespace partylog::test {

World::World(const Rules& rules, std::shared_ptr<Log> log, MaintenancePlan plan)
    : log(std::move(log)), plan_(plan) {
  open(rules);
}

void World::open(const Rules& rules, Projection* folded) {
  const bool is_new = !log->base() && !log->read(Position{1})->next();
  engine = Engine::open(
      log,
      Options{.rules = is_new ? std::optional{rules} : std::nullopt,
              .resume = false,
              .hooks = {.veto = [this](const PlayerId& from,
                                       const PlayerId& to) { return veto && veto(from, to); }},
              .clock = [this] { return now; },
              .random = seeded_random(1)},
      plan_, folded);
  const Position seen = commits.empty() ? base_of(*log).head.position : commits.back().position;
  engine->subscribe({state().log, seen},
                    [this](const Commit& commit) { commits.push_back(commit); });
  engine->on_push([this](const Push& push) { pushes.push_back(push); });
}

void World::gather(const std::vector<PlayerId>& players) const {
  const PlayerId& leader = players.front();
  for (const PlayerId& player : players) run(player, Connect{});
  if (state().rules.forms_on == FormsOn::create) run(leader, Create{});
  for (const PlayerId& player : std::span{players}.subspan(1)) {
    run({leader, Invite{player}}, {.friends = true});
    if (!run(player, Accept{.from = leader}))
      throw std::logic_error(player.str() + " could not join");
  }
}

void World::wait(Duration duration) {
  now += duration;
  run({.command = Tick{}});
}

void World::erase(std::vector<PlayerId> players) const {
  engine->erase_and_wait(std::move(players));
}

void World::reopen() {
  engine->close();
  open({});
}

std::shared_ptr<Receipts> World::reopen_sharing_receipts() {
  engine->close();
  Projection folded = nearest_with_receipts(*log);
  fold(folded, *log);
  std::shared_ptr<Receipts> receipts = folded.receipts;
  open({}, &folded);
  return receipts;
}

std::string World::snapshot() const {
  // It is only read, and so the pointer need own nothing.
  return encode_snapshot({{std::shared_ptr<void>{}, const_cast<State*>(&state())}});
}

bool is_sound(const World& world) {
  const Verification verification = verify(*world.log);
  return !verification.damage && verification.notes.empty() &&
         verification.state.digest() == world.view().digest() &&
         redecide(*world.log).divergences() == 0;
}

std::string exactly(const Commit& commit) { return json_line(commit_json(commit, Detail::exact)); }

std::vector<std::string> exactly(const std::vector<Commit>& commits) {
  std::vector<std::string> lines;
  lines.reserve(commits.size());
  for (const Commit& commit : commits) lines.push_back(exactly(commit));
  return lines;
}

std::vector<Commit> read_all(Log& log, const Filter& filter) {
  std::vector<Commit> commits;
  History history{log, filter};
  while (const Commit* commit = history.next()) commits.push_back(*commit);
  return commits;
}

std::shared_ptr<Log> log_of(const std::vector<Commit>& commits, std::shared_ptr<Log> into) {
  const Generation generation = into->claim({});
  Head head;
  for (const Commit& commit : commits) {
    const Frame frame = frame_after(head, generation, {commit});
    into->append(std::exchange(head, frame.head()), frame);
  }
  return into;
}

void simulate(World& world, int players, int commands, std::uint64_t seed) {
  Simulator simulator{world.state(), players, seed};
  for (int played = 1; played <= commands; ++played) {
    simulator.play(*world.engine);
    if (played % 100 == 0) world.engine->flush();
  }
  world.engine->flush();
  world.now = world.engine->now();
}

}  // namespace partylog::test
