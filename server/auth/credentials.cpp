#include "server/auth/credentials.hpp"

#include <map>
#include <memory>

#include <fmt/format.h>
#include <openssl/evp.h>

#include "log/codec/hash.hpp"
#include "log/text/text.hpp"

namespace partylog::server {

Hash hmac_sha256(const Secret& key, std::string_view text) {
  // Setting a key up takes five times as long as signing a token, and a process has few keys.
  thread_local std::map<Secret, std::shared_ptr<EVP_MAC_CTX>> by_key;
  std::shared_ptr<EVP_MAC_CTX>& context = by_key[key];
  bool is_ready = context && EVP_MAC_init(context.get(), nullptr, 0, nullptr) == 1;
  if (!is_ready) {
    static EVP_MAC* const hmac = EVP_MAC_fetch(nullptr, "HMAC", nullptr);
    std::string digest = "SHA256";
    const std::array options{OSSL_PARAM_construct_utf8_string("digest", digest.data(), 0),
                             OSSL_PARAM_construct_end()};
    context.reset(EVP_MAC_CTX_new(hmac), EVP_MAC_CTX_free);
    is_ready = context && EVP_MAC_init(context.get(), as_bytes(key).data(), key.str().size(),
                                       options.data()) == 1;
  }
  Hash mac{};
  if (std::size_t size = 0;
      !is_ready || EVP_MAC_update(context.get(), as_bytes(text).data(), text.size()) != 1 ||
      EVP_MAC_final(context.get(), mac.data(), &size, mac.size()) != 1)
    throw Error("OpenSSL cannot compute an HMAC");
  return mac;
}

bool is_key(std::string_view given, const Secret& key) {
  return !key.empty() && sha256({trimmed(given)}) == sha256({key});
}

std::string_view bearer_in(std::string_view authorization) {
  constexpr std::string_view scheme = "bearer ";
  if (lower_case(authorization.substr(0, scheme.size())) != scheme) return {};
  return authorization.substr(scheme.size());
}

bool has_bearer_key(std::string_view authorization, const Secret& key) {
  return is_key(bearer_in(authorization), key);
}

void require_key(std::string_view authorization, const Secret& key, std::string_view name) {
  if (!has_bearer_key(authorization, key))
    throw InputError(
        fmt::format("The header 'Authorization: Bearer KEY' must give the {} key.", name));
}

}  // namespace partylog::server
