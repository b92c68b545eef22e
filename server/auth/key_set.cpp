#include "server/auth/key_set.hpp"

#include <fmt/format.h>
#include <rhonabwy.h>

#include "server/limits.hpp"

namespace partylog::server {
namespace {

struct KeyType {
  std::string_view type;
  std::string_view curve;
  std::string_view algorithm;
};

constexpr auto key_types = std::to_array<KeyType>(
    {{"RSA", "", "RS256"}, {"EC", "P-256", "ES256"}, {"OKP", "Ed25519", "EdDSA"}});

std::string_view text_in(const json::object& key, std::string_view name,
                         std::string_view otherwise = {}) {
  const json::value* field = key.if_contains(name);
  return field != nullptr && field->is_string() ? field->get_string() : otherwise;
}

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

KeySet::KeySet(std::string_view text) {
  if (text.size() > limits::key_set_bytes)
    throw InputError(fmt::format("it is longer than {} bytes", limits::key_set_bytes));
  const json::value set = parse_json(trimmed(without_byte_order_mark(text)), limits::json_depth);
  const json::value* keys = set.is_object() ? set.get_object().if_contains("keys") : nullptr;
  if (keys == nullptr || !keys->is_array())
    throw InputError("it is not a JWK set, which has an array 'keys'");
  for (const json::value& given : keys->get_array()) {
    if (auto key = given.is_object() ? usable_key(given.get_object()) : std::nullopt)
      keys_.push_back(*std::move(key));
  }
  if (keys_.empty()) {
    throw InputError(
        fmt::format("it has no signing key for ES256, EdDSA, or RS256 with at least {} bits",
                    limits::shortest_rsa_bits));
  }
}

std::optional<KeySet::Key> KeySet::usable_key(const json::object& given) {
  const auto* type = std::ranges::find_if(key_types, [&](const KeyType& known) {
    return known.type == text_in(given, "kty") && known.curve == text_in(given, "crv") &&
           known.algorithm == text_in(given, "alg", known.algorithm);
  });
  if (type == key_types.end() || text_in(given, "use", "sig") != "sig") return std::nullopt;
  Key key{std::string{text_in(given, "kid")}, type->algorithm, imported(given)};
  return key.jwk ? std::optional{std::move(key)} : std::nullopt;
}

bool KeySet::supports(std::string_view algorithm) {
  return std::ranges::count(key_types, algorithm, &KeyType::algorithm) > 0;
}

void KeySet::verify(const Jwt& token) {
  const Hash hash = sha256({token.text});
  if (verified_.contains(hash)) return;
  if (!verified_earlier_.contains(hash)) check_signature(token);
  if (verified_.size() == limits::verified_tokens / 2)
    verified_earlier_ = std::exchange(verified_, {});
  verified_.insert(hash);
}

void KeySet::check_signature(const Jwt& token) const {
  std::string flaw;
  for (const Key& key : keys_) {
    if (key.id != token.key_id && !token.key_id.empty()) continue;
    if (key.algorithm == token.algorithm) {
      if (has_signed(key.jwk.get(), token.text)) return;
      flaw = "its signature is wrong";
    } else if (flaw.empty()) {
      flaw = fmt::format("it names {}, but its key is for {}", token.algorithm, key.algorithm);
    }
  }
  if (token.key_id.empty()) throw UnknownKey("it has no 'kid', and no key in the set signed it");
  if (!flaw.empty()) throw InputError(flaw);
  throw UnknownKey(fmt::format("the key set has no usable key {}", quoted_input(token.key_id)));
}

}  // namespace partylog::server
