#include "tests/support/world.hpp"

#include <partylog/replay/redecide.hpp>
#include <partylog/replay/verify.hpp>

#include "engine/simulation/simulator.hpp"
#include "log/json/json.hpp"
#include "log/store/commit_reader.hpp"

namespace partylog::test {

World::World(const Rules& rules, std::shared_ptr<Log> log, MaintenancePlan plan)
    : log(std::move(log)), plan_(std::move(plan)) {
  open(rules);
}

void World::open(const Rules& rules) {
  const bool is_new = !log->base() && !log->read(Position{1})->next();
  pipeline = std::make_unique<Pipeline>(
      log,
      Options{.rules = is_new ? std::optional{rules} : std::nullopt,
              .resume = false,
              .hooks = {.veto = [this](const PlayerId& from,
                                       const PlayerId& to) { return veto && veto(from, to); }},
              .clock = [this] { return now; },
              .random = seeded_random(1)},
      plan_);
  const Position seen = commits.empty() ? base_of(*log).head.position : commits.back().position;
  pipeline->subscribe({state().log, seen},
                      [this](const Commit& commit) { commits.push_back(commit); });
  pipeline->on_push([this](const Push& push) { pushes.push_back(push); });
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
  pipeline->erase(std::move(players), {}, {});
  pipeline->flush();
  pipeline->await_erasures();
}

void World::reopen() {
  pipeline->close();
  pipeline.reset();
  open({});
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
    Frame frame{head, generation};
    frame.add(commit);
    into->append(std::exchange(head, frame.head()), frame);
  }
  return into;
}

void simulate(World& world, int players, int commands, std::uint64_t seed) {
  Simulator simulator{world.state(), players, seed};
  for (int played = 1; played <= commands; ++played) {
    simulator.play(*world.pipeline);
    if (played % 100 == 0) world.pipeline->flush();
  }
  world.pipeline->flush();
  world.now = world.pipeline->now();
}

}  // namespace partylog::test
