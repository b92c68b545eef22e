#include "engine/pipeline.hpp"
#include "log/rocks/rocks_log.hpp"
#include "tests/bench/contender.hpp"

namespace partylog::bench {
namespace {

class Partylog final : public Contender {
 public:
  explicit Partylog(const std::filesystem::path& directory)
      : pipeline_(open_rocks_log(directory, Access::write_or_create),
                  {.resume = false, .clock = [this] { return now_; }}) {}

  std::int64_t run(Orders orders) override {
    std::int64_t accepted = 0;
    for (const Order& order : orders) {
      now_ = order.at;
      if (!pipeline_.submit(order.request(),
                            [&](const Result& result) { accepted += result ? 1 : 0; }, {})) {
        throw std::runtime_error("the backlog is full");
      }
    }
    pipeline_.flush();
    return accepted;
  }

  void settle() override { pipeline_.await_upkeep(); }

  std::vector<std::string> rosters() override {
    std::vector<std::string> rosters;
    for (const Party* party : View{pipeline_.state()}.parties()) {
      rosters.push_back(std::to_string(number(party->id)) + " " + party->leader.str());
      for (const Member& member : party->members) rosters.back() += " " + member.id.str();
    }
    return rosters;
  }

 private:
  Time now_ = first_moment;
  Pipeline pipeline_;
};

}  // namespace

std::unique_ptr<Contender> open_partylog(const std::filesystem::path& directory) {
  return std::make_unique<Partylog>(directory);
}

}  // namespace partylog::bench
