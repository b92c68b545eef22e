#pragma once

// Cap'n Proto 0.9 counts on C++20 to reverse this comparison, which newer compilers no longer do
// for a type that declares its own `!=`. The build includes this file first, for that version only.

#include <kj/string.h>

namespace kj {

inline bool operator==(const char* left, const StringPtr& right) {
  return right == StringPtr{left};
}

}  // namespace kj
