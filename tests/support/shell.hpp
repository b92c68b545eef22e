#pragma once

#include <string>

#include "log/json/json.hpp"
#include "tests/support/files.hpp"

namespace partylog::test {

struct Ran {
  int status;
  std::string out;
  std::string err;

  /// One value a line of `out`.
  std::vector<json::value> lines() const;
  json::value answer() const { return lines().at(0); }
};

/// Runs bash in a scratch directory, in UTC, with the `partylog` under test on its path.
class Shell : public Scratch {
 public:
  Ran operator()(const std::string& script, std::string_view input = {}) const;
};

}  // namespace partylog::test
