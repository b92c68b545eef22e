#include <partylog/engine/engine.hpp>

#include "tests/bench/contender.hpp"

namespace partylog::bench {
namespace {

class Partylog final : public Contender {
 public:
  Partylog(const std::filesystem::path& directory, const Rules& rules)
      : engine_(
            Engine::open(directory, {.rules = rules, .resume = false, .clock = std::ref(clock_)})) {
    engine_.on_push([](const Push& /*push*/) {});
  }

  std::int64_t run(Orders orders) override {
    std::int64_t accepted = 0;
    to_requests(orders, requests_);
    clock_.follow(orders);
    const auto count = [&](const Result& result) { accepted += result ? 1 : 0; };
    if (engine_.submit_batch(requests_, count) < orders.size())
      throw std::runtime_error("the backlog is full");
    engine_.flush();
    return accepted;
  }

  void settle() override { engine_.settle(); }

  std::vector<std::string> rosters() override {
    std::vector<std::string> rosters;
    for (const Party* party : engine_.parties()) {
      rosters.push_back(std::to_string(number(party->id)) + " " + party->leader.str());
      for (const Member& member : party->members) rosters.back() += " " + member.id.str();
    }
    return rosters;
  }

 private:
  OrderClock clock_;
  std::vector<Request> requests_;
  Engine engine_;
};

}  // namespace

std::unique_ptr<Contender> open_partylog(const std::filesystem::path& directory,
                                         const Rules& rules) {
  return std::make_unique<Partylog>(directory, rules);
}

}  // namespace partylog::bench
