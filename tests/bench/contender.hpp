#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "tests/bench/workload.hpp"

namespace partylog::bench {

/// One way to keep parties durably, with an audit record of each command. It remembers each
/// request id for its window, and runs no order twice.
class Contender {
 public:
  virtual ~Contender() = default;

  /// Has all of `orders` in flight at once, and returns how many were accepted when all are
  /// durable.
  virtual std::int64_t run(Orders orders) = 0;

  /// Finishes the work that it has left to other threads.
  virtual void settle() {}

  /// `ID LEADER MEMBER...` for each party, by id.
  virtual std::vector<std::string> rosters() = 0;
};

std::unique_ptr<Contender> open_partylog(const std::filesystem::path& directory,
                                         const Rules& rules = Rules::casual());
std::unique_ptr<Contender> open_redis(const std::filesystem::path& directory);
std::unique_ptr<Contender> open_sqlite(const std::filesystem::path& directory);

}  // namespace partylog::bench
