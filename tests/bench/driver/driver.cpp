// Measures one build of the engine, in a process whose memory owes nothing to earlier work.
//
//   partylog_driver LOG ORDERS  plays a file of orders. Prints the seconds of CPU and of wall time.
//   partylog_driver LOG         opens the log. Prints the seconds that it took, and the bytes that
//                               it added to the process at its peak and once it has settled.

#include <ctime>
#include <fstream>
#include <iterator>
#include <thread>

#include <partylog/engine/engine.hpp>

#include "order.hpp"

namespace partylog::bench {
namespace {

using Steady = std::chrono::steady_clock;

double seconds_since(Steady::time_point start) {
  return std::chrono::duration<double>(Steady::now() - start).count();
}

/// Of all threads.
double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double memory_status(const std::string& field) {
  std::ifstream status{"/proc/self/status"};
  for (std::string word; status >> word && word != field;) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

void play(const std::string& log, const std::string& path) {
  constexpr std::size_t in_flight = 1024;
  std::ifstream file{path};
  const std::vector<Order> orders{std::istream_iterator<Order>{file}, {}};
  OrderClock clock;
  std::vector<Request> requests;
  std::size_t accepted = 0;
  std::size_t pushes = 0;

  const double cpu_before = cpu_seconds();
  const Steady::time_point start = Steady::now();
  Engine engine = Engine::open(log, {.rules = Rules::casual(), .clock = std::ref(clock)});
  engine.on_push([&](const Push& /*push*/) { ++pushes; });
  for_each_batch(orders, in_flight, [&](Orders batch) {
    to_requests(clock.untimed = batch, requests);
    const auto count = [&](const Result& result) { accepted += result ? 1 : 0; };
    if (engine.submit_batch(requests, count) == batch.size()) engine.flush();
  });
  engine.close();
  std::cout << cpu_seconds() - cpu_before << ' ' << seconds_since(start) << '\n';
  if (pushes == 0 || accepted != orders.size()) throw std::runtime_error("orders were refused");
}

void reopen(const std::string& log) {
  const double before = memory_status("VmRSS:");
  const Steady::time_point start = Steady::now();
  const Engine engine = Engine::open(log, {.resume = false});
  const double seconds = seconds_since(start);
  // It has settled once a whole second passes in which no thread works.
  for (double worked = 1; worked > 0.005;) {
    const double cpu_before = cpu_seconds();
    std::this_thread::sleep_for(std::chrono::seconds{1});
    worked = cpu_seconds() - cpu_before;
  }
  std::cout << seconds << ' ' << memory_status("VmHWM:") - before << ' '
            << memory_status("VmRSS:") - before << '\n';
}

}  // namespace
}  // namespace partylog::bench

int main(int count, char** words) {
  try {
    count > 2 ? partylog::bench::play(words[1], words[2]) : partylog::bench::reopen(words[1]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "partylog_driver: " << error.what() << '\n';
    return 1;
  }
}
