#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "tests/bench/measure.hpp"
#include "tests/bench/order.hpp"

namespace partylog::bench {

/// Through the C++ API with pushes and 1,024 in flight, from opening a new log to closing it.
void play_to_the_end(Orders orders, const std::filesystem::path& log);

/// Of all threads. `work` pays for each page that it touches, as in a new process.
double cpu_seconds_for(const std::function<void()>& work);

/// The cost of some commands against that of `play_to_the_end` for as many, round by round.
class RelativeCost {
 public:
  explicit RelativeCost(std::size_t commands) : commands_(static_cast<double>(commands)) {}

  void add(double cpu_seconds, double usual_cpu_seconds);
  /// The median of the rounds' ratios.
  void record(std::string_view name, Results& results) const;

 private:
  double commands_;
  std::vector<double> ratios_;
  std::vector<double> own_;
  std::vector<double> usual_;
};

}  // namespace partylog::bench
