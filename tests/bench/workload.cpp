#include "tests/bench/workload.hpp"

#include <fmt/format.h>

#include "engine/decide/decide.hpp"
#include "log/codec/hash.hpp"
#include "projections/state/evolve.hpp"

namespace partylog::bench {
namespace {

/// A version 4 UUID that depends only on `seed`.
std::string uuid(const std::string& seed) {
  const std::string hex = to_hex(sha256({seed}));
  return fmt::format("{}-{}-4{}-{}{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3),
                     "89ab"[hex[15] % 4], hex.substr(16, 3), hex.substr(19, 12));
}

/// Answers as for a game without hooks.
class NoHooks final : public Oracle {
 public:
  Duration throttled() override { return {}; }
  bool forbidden() override { return false; }
  RequestIdUse request_id_use() override { return RequestIdUse::first; }
  bool veto(const PlayerId& /*from*/, const PlayerId& /*to*/) override { return false; }
  bool veto_any(const std::vector<PlayerPair>& /*pairs*/) override { return false; }
  bool friends(const PlayerId& /*from*/, const PlayerId& /*to*/) override { return false; }
  Attitude attitude(const PlayerId& /*from*/, const PlayerId& /*to*/) override {
    return Attitude::neutral;
  }
  std::optional<std::vector<Profile>> profiles(const std::vector<PlayerId>& /*players*/) override {
    return {};
  }
  std::string code_hash() override { return {}; }
  Secret seed() override { return {}; }
};

}  // namespace

std::string player_id(std::int64_t index) { return uuid(fmt::format("player {}", index)); }

Workload::Workload(std::int64_t players) : random_(static_cast<std::uint64_t>(players)) {
  while (std::ssize(players_) < players) players_.push_back(player_id(std::ssize(players_)));
  evolve(state_, {.position = Position{1},
                  .at = first_moment,
                  .request = {.command = Init{}},
                  .events = {{Started{}}, {RulesChanged{Rules::casual()}}},
                  .format = format_version});
}

std::vector<Order> Workload::take(std::int64_t count) {
  std::vector<Order> orders;
  orders.reserve(static_cast<std::size_t>(count));
  while (std::ssize(orders) < count) orders.push_back(next());
  return orders;
}

Order Workload::next() {
  const Time at = first_moment + Duration{taken_ / 10};
  for (Deadline due; (due = state_.timers.next_due()) && *due <= at;)
    play({.command = state_.timers.earliest().value().command()}, std::max(*due, state_.time));
  for (;;) {
    const auto index = static_cast<std::size_t>(taken_);
    std::optional<Order> order =
        act(index < players_.size() ? index : random_() % players_.size(), at);
    if (!order || !play(order->request(), at)) continue;
    order->request_id = uuid(fmt::format("request {}", taken_++));
    return *order;
  }
}

bool Workload::play(Request request, Time at) {
  NoHooks oracle;
  Decision decision = decide(state_, state_.rules, request, at, oracle);
  if (decision.refusal) return false;
  evolve(state_, {.position = state_.position + 1,
                  .at = at,
                  .request = std::move(request),
                  .events = std::move(decision.events),
                  .format = format_version});
  return true;
}

std::optional<Order> Workload::act(std::size_t index, Time at) {
  constexpr std::size_t circle = 16;
  const std::string& id = players_[index];
  const Player& self = state_.player(id);
  const auto order = [&](Verb verb, std::string_view other = {}) {
    return Order{at, verb, id, std::string{other}};
  };
  if (self.sessions.empty()) return order(Verb::connect);
  if (!self.received.empty())
    return order(chance(85) ? Verb::accept : Verb::decline, self.received.front()->from);
  if (chance(3)) return order(Verb::disconnect);
  if (const Party* party = self.party) {
    const PlayerId& fellow = party->members[random_() % party->members.size()].id;
    if (chance(12)) return order(Verb::leave);
    if (party->leader == self.id && fellow != self.id && chance(15))
      return order(chance(50) ? Verb::kick : Verb::promote, fellow);
    if (std::ssize(party->members) == party->max_size && chance(95)) return std::nullopt;
  }
  const std::string& target =
      players_[(index / circle * circle + random_() % circle) % players_.size()];
  if (target == id || (state_.player(target).party != nullptr && chance(75))) return std::nullopt;
  return order(Verb::invite, target);
}

}  // namespace partylog::bench
