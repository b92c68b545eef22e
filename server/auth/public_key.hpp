#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <openssl/types.h>

#include "server/auth/jwt.hpp"

namespace partylog::server {

/// Tells public keys apart by their numbers, whatever a key set calls them.
enum class KeyFingerprint : std::uint64_t {};

/// One of an identity provider's keys. Its type fixes the algorithm that it signs with.
class PublicKey {
 public:
  struct Type;

  /// Reads a JWK (RFC 7517). Empty if it is malformed, too short, or for another use or algorithm.
  static std::optional<PublicKey> parse(const json::object& jwk);

  /// Whether some type of key signs with `algorithm`.
  static bool supports(std::string_view algorithm);
  /// Those algorithms, for a message.
  static constexpr std::string_view algorithms = "RS256, ES256, ES384 or EdDSA";

  /// Empty if it has none.
  const std::string& id() const { return id_; }
  KeyFingerprint fingerprint() const { return fingerprint_; }
  std::string_view algorithm() const;
  bool is_for(std::string_view algorithm) const;

  bool has_signed(const Jwt& token) const;

 private:
  PublicKey(const Type& type, std::string_view id, const std::shared_ptr<EVP_PKEY>& key);

  const Type* type_;
  std::string id_;
  /// Each check works on a copy, since setting one up costs half as much as RSA itself.
  std::shared_ptr<EVP_MD_CTX> verifier_;
  KeyFingerprint fingerprint_{};
};

}  // namespace partylog::server
