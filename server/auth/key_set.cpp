#include "server/auth/key_set.hpp"

#include <fmt/format.h>

#include "server/limits.hpp"

namespace partylog::server {

KeySet::KeySet(std::string_view text) {
  if (text.size() > limits::key_set_bytes)
    throw InputError(fmt::format("it is longer than {} bytes", limits::key_set_bytes));
  const json::value set = parse_json(trimmed(without_byte_order_mark(text)), limits::json_depth);
  const json::value* keys = set.is_object() ? set.get_object().if_contains("keys") : nullptr;
  if (keys == nullptr || !keys->is_array())
    throw InputError("it is not a JWK set, which has an array 'keys'");
  for (const json::value& given : keys->get_array()) {
    if (auto key = given.is_object() ? PublicKey::parse(given.get_object()) : std::nullopt)
      keys_.push_back(*std::move(key));
  }
}

bool KeySet::has(KeyFingerprint key) const {
  return std::ranges::count(keys_, key, &PublicKey::fingerprint) > 0;
}

KeyFingerprint KeySet::verify(const Jwt& token) {
  const Hash hash = sha256({token.text});
  std::unique_lock lock{mutex_};
  if (const auto known = verified_.find(hash); known != verified_.end()) return known->second;
  KeyFingerprint signer{};
  if (const auto earlier = verified_earlier_.find(hash); earlier != verified_earlier_.end()) {
    signer = earlier->second;
  } else {
    lock.unlock();
    signer = signer_of(token);
    lock.lock();
  }
  if (verified_.size() == limits::verified_tokens / 2)
    verified_earlier_ = std::exchange(verified_, {});
  return verified_[hash] = signer;
}

KeyFingerprint KeySet::signer_of(const Jwt& token) const {
  std::string flaw;
  for (const PublicKey& key : keys_) {
    if (key.id() != token.key_id && !token.key_id.empty()) continue;
    if (key.is_for(token.algorithm)) {
      if (key.has_signed(token)) return key.fingerprint();
      flaw = "its signature is wrong";
    } else if (flaw.empty()) {
      flaw = fmt::format("it names {}, but its key is for {}", token.algorithm, key.algorithm());
    }
  }
  if (token.key_id.empty()) throw UnknownKey("it has no 'kid', and no key in the set signed it");
  if (!flaw.empty()) throw InputError(flaw);
  throw UnknownKey(fmt::format("the key set has no usable key {}", quoted_input(token.key_id)));
}

}  // namespace partylog::server
