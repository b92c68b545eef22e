#include "cli/keys.hpp"

#include <cstdlib>

#include <fmt/format.h>

#include "cli/terminal.hpp"
#include "log/text/text.hpp"
#include "server/limits.hpp"

namespace partylog::cli {

Secret key_from(const char* variable) {
  const char* value = std::getenv(variable);
  return Secret{trimmed(value != nullptr ? value : "")};
}

void warn_if_short(const char* variable, const Secret& key) {
  if (!key.empty() && key.str().size() < limits::safe_key_bytes)
    remark(fmt::format("{} is shorter than {} bytes, and so might be guessed.", variable,
                       limits::safe_key_bytes));
}

}  // namespace partylog::cli
