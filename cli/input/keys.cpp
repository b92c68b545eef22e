#include "cli/input/keys.hpp"

#include <cstdlib>

#include <fmt/format.h>

#include "cli/output/terminal.hpp"
#include "log/codec/hash.hpp"
#include "log/text/text.hpp"
#include "server/limits.hpp"

namespace partylog::cli {

Secret key_from(const char* variable) {
  const char* value = std::getenv(variable);
  return Secret{trimmed(value != nullptr ? value : "")};
}

Secret from_hex_digits(const char* variable, const Secret& digits) {
  std::vector<std::uint8_t> bytes(std::max<std::size_t>(digits.str().size() / 2, 1));
  try {
    from_hex(digits.str(), bytes);
  } catch (const InputError&) {
    // That error would show the secret.
    throw InputError(fmt::format("{}: --hex-secret needs pairs of hex digits", variable));
  }
  return Secret{as_text(bytes)};
}

void warn_if_short(const char* variable, const Secret& key) {
  if (!key.empty() && key.str().size() < limits::safe_key_bytes)
    remark(fmt::format("{} is shorter than {} bytes, and so might be guessed.", variable,
                       limits::safe_key_bytes));
}

}  // namespace partylog::cli
