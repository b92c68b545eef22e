#pragma once

#include <mutex>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "server/auth/jwt.hpp"
#include "server/auth/public_key.hpp"

namespace partylog::server {

/// A token names a key that the set lacks, and that a newer set may have.
class UnknownKey : public InputError {
 public:
  using InputError::InputError;
};

/// An identity provider's public keys. Any threads may use it at once.
class KeySet {
 public:
  KeySet() = default;
  /// Reads a JWK set (RFC 7517), and skips the keys that are for other uses or algorithms, which
  /// may be all of them. Throws an `InputError` if `text` is no such set.
  explicit KeySet(std::string_view text);

  bool empty() const { return keys_.empty(); }
  bool has(KeyFingerprint key) const;

  /// The key that signed `token`. Throws an `InputError` if none of them did.
  KeyFingerprint verify(const Jwt& token);

 private:
  KeyFingerprint signer_of(const Jwt& token) const;

  std::vector<PublicKey> keys_;
  // The signers of the tokens verified lately, by each token's hash. A client sends the same one
  // with each request, and a signature takes longer to check than a command to run.
  boost::unordered_flat_map<Hash, KeyFingerprint> verified_;
  boost::unordered_flat_map<Hash, KeyFingerprint> verified_earlier_;
  std::mutex mutex_;
};

}  // namespace partylog::server
