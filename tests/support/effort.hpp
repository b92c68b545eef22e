#pragma once

#include <cstdlib>
#include <string>

namespace partylog::test {

/// A number from the environment, so that a short run can be made long or repeated from a seed.
inline int setting(const char* variable, int usual) {
  const char* value = std::getenv(variable);
  return value != nullptr ? std::stoi(value) : usual;
}

}  // namespace partylog::test
