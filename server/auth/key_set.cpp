#include "server/auth/key_set.hpp"

#include <fmt/format.h>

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
  Key key{std::string{text_in(given, "kid")}, type->algorithm, public_key(given)};
  return key.has_signed ? std::optional{std::move(key)} : std::nullopt;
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
      if (key.has_signed(token.text)) return;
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
