#pragma once

#include <set>
#include <vector>

#include "server/auth/jwt.hpp"
#include "server/auth/public_keys.hpp"

namespace partylog::server {

/// A token names a key that the set lacks, and that a newer set may have.
class UnknownKey : public InputError {
 public:
  using InputError::InputError;
};

/// An identity provider's public keys.
class KeySet {
 public:
  KeySet() = default;
  /// Reads a JWK set (RFC 7517), and skips the keys that are for other uses or algorithms. Throws
  /// an `InputError` if no key is left.
  explicit KeySet(std::string_view text);

  static bool supports(std::string_view algorithm);

  /// Throws an `InputError` unless one of the keys signed `token`.
  void verify(const Jwt& token);

 private:
  struct Key {
    std::string id;
    /// The only one that a token signed with it may name.
    std::string_view algorithm;
    PublicKey has_signed;
  };

  static std::optional<Key> usable_key(const json::object& given);
  void check_signature(const Jwt& token) const;

  std::vector<Key> keys_;
  // The hashes of the tokens verified lately. A client sends the same one with each request, and a
  // signature takes longer to check than a command to run.
  std::set<Hash> verified_;
  std::set<Hash> verified_earlier_;
};

}  // namespace partylog::server
