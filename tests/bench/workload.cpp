#include "tests/bench/workload.hpp"

namespace partylog::bench {

Request Order::request() const {
  switch (verb) {
    case Verb::connect: return {actor, Connect{}};
    case Verb::disconnect: return {actor, Disconnect{}};
    case Verb::invite: return {actor, Invite{other}};
    case Verb::accept: return {actor, Accept{.from = other}};
    case Verb::decline: return {actor, Decline{.from = other}};
    case Verb::leave: return {actor, Leave{}};
    case Verb::kick: return {actor, Kick{other}};
    case Verb::promote: return {actor, Promote{other}};
  }
  return {};
}

void to_requests(Orders orders, std::vector<Request>& requests) {
  requests.clear();
  for (const Order& order : orders) requests.push_back(order.request());
}

std::string player_id(std::int64_t index) { return std::to_string(1'000'000'000 + index * 7919); }

Workload::Workload(std::int64_t players)
    : players_(players), random_(static_cast<std::uint64_t>(players)) {
  machine_.start(Rules::casual(), first_moment, commit_);
}

std::vector<Order> Workload::take(std::int64_t count) {
  std::vector<Order> orders;
  orders.reserve(static_cast<std::size_t>(count));
  while (std::ssize(orders) < count) orders.push_back(next());
  return orders;
}

Order Workload::next() {
  const Time at = first_moment + Duration{taken_ / 10};
  machine_.advance_to(at);
  while (machine_.is_due_by(at)) machine_.fire(commit_);
  std::optional<Order> order;
  if (taken_ < players_) order = {at, Verb::connect, player_id(taken_), {}};
  while (!order) order = act(static_cast<std::int64_t>(random_() >> 1U) % players_, at);
  ++taken_;
  Result ignored;
  commit_.request = order->request();
  machine_.run(commit_, {}, ignored);
  return *order;
}

std::optional<Order> Workload::act(std::int64_t index, Time at) {
  constexpr std::int64_t circle = 16;
  const std::string id = player_id(index);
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
  const std::string target = player_id(
      (index / circle * circle + static_cast<std::int64_t>(random_() % circle)) % players_);
  if (target == id || (state_.player(target).party != nullptr && chance(75))) return std::nullopt;
  return order(Verb::invite, target);
}

}  // namespace partylog::bench
