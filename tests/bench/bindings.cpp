// What a command costs through the C API and through C#, against C++.

#include <cstdlib>
#include <fstream>
#include <memory>
#include <thread>

#include <fmt/format.h>

#include <partylog/partylog.h>

#include "log/text/time_text.hpp"
#include "tests/bench/costs.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/workload.hpp"
#include "tests/support/files.hpp"

namespace partylog::bench {
namespace {

/// As a game would write it, without a JSON library.
void write_line(const Order& order, std::string& line) {
  const bool answers = order.verb == Verb::accept || order.verb == Verb::decline;
  line.assign(R"({"do":")").append(name_of(Order{.verb = order.verb}.command()));
  line.append(R"(","actor":")").append(order.actor);
  if (!order.other.empty())
    line.append(answers ? R"(","from":")" : R"(","target":")").append(order.other);
  line.append(R"(","request_id":")").append(order.request_id);
  line.append(R"(","at":")").append(TimeText{order.at}.view()).append(R"("})");
}

/// A host of the C API. It finds each message, and tells an accepted command from a refused one.
class CHost {
 public:
  explicit CHost(const std::filesystem::path& log) {
    const std::string options =
        fmt::format(R"({{"preset":"casual","clock":"{}"}})", to_string(first_moment));
    check(partylog_open(log.string().c_str(), options.c_str(), &engine_, nullptr));
  }
  ~CHost() { partylog_close(&engine_, nullptr); }
  CHost(const CHost&) = delete;
  CHost& operator=(const CHost&) = delete;

  void run(Orders orders) {
    for (const Order& order : orders) {
      write_line(order, line_);
      check(partylog_submit(engine_, line_.c_str(), ++submitted_, nullptr));
    }
    for (poll(); accepted_ < submitted_; poll())
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }

  std::int64_t pushes() const { return pushes_; }

 private:
  static void check(int status) {
    if (status != PARTYLOG_OK) throw std::runtime_error(fmt::format("the C API gave {}", status));
  }

  void poll() {
    char* text = nullptr;
    check(partylog_poll(engine_, &text));
    const std::unique_ptr<char, void (*)(char*)> owned{text, partylog_free};
    const std::string_view all = text != nullptr ? text : "";
    for (auto at = all.find('{'); at != std::string_view::npos; at = all.find('{', at + 1)) {
      const std::string_view rest = all.substr(at);
      if (rest.starts_with(R"({"push":)")) ++pushes_;
      if (rest.starts_with(R"({"ok":true)")) ++accepted_;
      if (rest.starts_with(R"({"ok":false)")) throw std::runtime_error("an order was refused");
    }
  }

  partylog_engine* engine_ = nullptr;
  std::string line_;
  std::int64_t submitted_ = 0;
  std::int64_t accepted_ = 0;
  std::int64_t pushes_ = 0;
};

struct Played {
  double cpu_seconds = 0;
  std::int64_t pushes = 0;
};

Played play_in_c(Orders orders, const std::filesystem::path& log) {
  Played played;
  played.cpu_seconds = cpu_seconds_for([&] {
    CHost host{log};
    for_each_batch(orders, 1024, [&](Orders batch) { host.run(batch); });
    played.pushes = host.pushes();
  });
  return played;
}

void write_orders(Orders orders, const std::filesystem::path& path) {
  std::ofstream file{path};
  for (const Order& order : orders) {
    file << fmt::format("{},{},{},{},{}\n", to_string(order.at), name_of(order.command()),
                        order.actor, order.other, order.request_id);
  }
}

Played play_in_csharp(std::string_view program, const std::filesystem::path& orders,
                      const std::filesystem::path& log) {
  const std::string answer = log.string() + ".played";
  run_program(
      fmt::format("dotnet '{}' '{}' '{}' > '{}'", program, orders.string(), log.string(), answer));
  Played played;
  std::ifstream{answer} >> played.cpu_seconds >> played.pushes;
  return played;
}

}  // namespace

void time_the_bindings(const Scale& scale, const std::filesystem::path& directory,
                       Results& results) {
  const char* const csharp = std::getenv("PARTYLOG_BENCH_CSHARP");
  if (csharp == nullptr)
    throw std::runtime_error("run `./dev bench bindings`, which builds the C# program");
  results.note(
      fmt::format("{} commands of {} players, in C++, C and C#", scale.commands, scale.players));
  const std::vector<Order> orders = Workload{scale.players}.take(scale.commands);
  write_orders(orders, directory / "orders");
  RelativeCost c_api{orders.size()};
  RelativeCost dotnet{orders.size()};
  for (int round = 0; round < scale.rounds; ++round) {
    const test::Scratch logs;
    const Played in_c = play_in_c(orders, logs.path() / "c");
    const double in_cpp = cpu_seconds_for([&] { play_to_the_end(orders, logs.path() / "cpp"); });
    const Played in_csharp = play_in_csharp(csharp, directory / "orders", logs.path() / "csharp");
    if (in_c.pushes == 0 || in_c.pushes != in_csharp.pushes)
      throw std::runtime_error("C and C# did not get the same pushes");
    c_api.add(in_c.cpu_seconds, in_cpp);
    dotnet.add(in_csharp.cpu_seconds, in_cpp);
  }
  c_api.record("c_vs_cpp", results);
  dotnet.record("csharp_vs_cpp", results);
}

}  // namespace partylog::bench
