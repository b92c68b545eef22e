#include "cli/keys.hpp"

#include <cstdlib>

#include "log/text/text.hpp"

namespace partylog::cli {

Secret key_from(const char* variable) {
  const char* value = std::getenv(variable);
  return Secret{trimmed(value != nullptr ? value : "")};
}

}  // namespace partylog::cli
