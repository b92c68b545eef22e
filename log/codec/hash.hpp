#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include <openssl/sha.h>

#include <partylog/log/ids.hpp>

namespace partylog {

using Hash = std::array<std::uint8_t, 32>;

class Sha256 {
 public:
  Sha256();

  void add(std::string_view bytes);
  /// The hash of all that was added since the last call.
  Hash finish();

 private:
  SHA256_CTX context_{};
};

/// The hash of the concatenation of `parts`.
Hash sha256(std::initializer_list<std::string_view> parts);

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::span<const std::uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

std::string to_hex(std::span<const std::uint8_t> bytes);

/// Throws `InputError` unless `text` fills `bytes` exactly.
void from_hex(std::string_view text, std::span<std::uint8_t> bytes);

/// Fills `bytes` from the operating system's random source, which is fit for secrets.
void random_bytes(std::span<std::uint8_t> bytes);
/// 256 bits from `random_bytes`, in hexadecimal.
Secret random_secret();

}  // namespace partylog
