#include "cli/input/keys.hpp"

#include <cstdlib>

#include <fmt/format.h>

#include "log/codec/hash.hpp"
#include "log/text/text.hpp"
#include "server/config.hpp"
#include "server/limits.hpp"

namespace partylog::cli {

Secret key_from(const char* variable) {
  const char* value = std::getenv(variable);
  return Secret{trimmed(value != nullptr ? value : "")};
}

Secret admin_key() {
  Secret key = key_from(server::admin_key_variable);
  if (key.empty())
    throw InputError(fmt::format("set {} to the server's key", server::admin_key_variable));
  if (has_control_characters(key))
    throw InputError(fmt::format("{} holds a control character", server::admin_key_variable));
  return key;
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

Secret unless_short(const char* variable, Secret key) {
  if (key.empty() || key.str().size() >= limits::shortest_key_bytes) return key;
  throw InputError(
      fmt::format("{} is shorter than {} bytes, and so might be guessed; 'openssl rand -hex 32' "
                  "gives a safe one",
                  variable, limits::shortest_key_bytes));
}

}  // namespace partylog::cli
