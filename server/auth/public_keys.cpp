#include "server/auth/public_keys.hpp"

#include <rhonabwy.h>

#include "server/limits.hpp"

namespace partylog::server {
namespace {

/// Null if the key is malformed or too short. Rhonabwy is given only the key's numbers, since it
/// would fetch a certificate that the other fields point to.
std::shared_ptr<jwk_t> imported(const json::object& given) {
  json::object numbers;
  for (const char* name : {"kty", "crv", "n", "e", "x", "y"}) {
    if (given.contains(name)) numbers[name] = given.at(name);
  }
  jwk_t* made = nullptr;
  r_jwk_init(&made);
  const std::shared_ptr<jwk_t> key{made, r_jwk_free};
  if (r_jwk_import_from_json_str(made, json::serialize(numbers).c_str()) != RHN_OK) return nullptr;
  unsigned bits = 0;
  const int type = r_jwk_key_type(made, &bits, R_FLAG_IGNORE_REMOTE);
  return (type & R_KEY_TYPE_RSA) == 0 || bits >= limits::shortest_rsa_bits ? key : nullptr;
}

bool has_signed(jwk_t* key, std::string_view token) {
  jws_t* made = nullptr;
  r_jws_init(&made);
  const std::unique_ptr<jws_t, decltype(&r_jws_free)> jws{made, r_jws_free};
  // With these flags, no key is taken from the token's own header.
  return r_jws_advanced_compact_parsen(made, token.data(), token.size(), R_PARSE_NONE,
                                       R_FLAG_IGNORE_REMOTE) == RHN_OK &&
         r_jws_verify_signature(made, key, R_FLAG_IGNORE_REMOTE) == RHN_OK;
}

}  // namespace

PublicKey public_key(const json::object& jwk) {
  const std::shared_ptr<jwk_t> key = imported(jwk);
  if (!key) return {};
  return [key](std::string_view token) { return has_signed(key.get(), token); };
}

void require_public_keys() {}

}  // namespace partylog::server
