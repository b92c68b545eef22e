#include "server/auth/credentials.hpp"

#include <fmt/format.h>
#include <openssl/hmac.h>

#include "log/codec/hash.hpp"
#include "log/text/text.hpp"

namespace partylog::server {

Hash hmac_sha256(const Secret& key, std::string_view text) {
  Hash mac{};
  if (HMAC(EVP_sha256(), key.str().data(), static_cast<int>(key.str().size()),
           as_bytes(text).data(), text.size(), mac.data(), nullptr) == nullptr)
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
