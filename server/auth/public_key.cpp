#include "server/auth/public_key.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <absl/strings/escaping.h>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/x509.h>

#include "server/limits.hpp"

namespace partylog::server {

struct PublicKey::Type {
  std::string_view kty;
  std::string_view crv;
  std::string_view algorithm;
  /// Another name for it.
  std::string_view alias;
  /// Null if the algorithm takes the whole message.
  const char* digest;
  /// Of each coordinate of a key, and of each half of a signature.
  std::size_t bytes;

  bool is_for(std::string_view name) const { return name == algorithm || name == alias; }
};

namespace {

constexpr auto key_types =
    std::to_array<PublicKey::Type>({{"RSA", "", "RS256", "RS256", "SHA256", 0},
                                    {"EC", "P-256", "ES256", "ES256", "SHA256", 32},
                                    {"EC", "P-384", "ES384", "ES384", "SHA384", 48},
                                    {"OKP", "Ed25519", "EdDSA", "Ed25519", nullptr, 32}});

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

std::string_view text_in(const json::object& jwk, std::string_view name,
                         std::string_view otherwise = {}) {
  const json::value* field = jwk.if_contains(name);
  return field != nullptr && field->is_string() ? field->get_string() : otherwise;
}

/// Empty unless `text` is base64url.
std::string from_base64url(std::string_view text) {
  std::string bytes;
  return absl::WebSafeBase64Unescape(std::string{text}, &bytes) ? bytes : "";
}

Owned<BIGNUM> big_number(std::string_view bytes) {
  return {BN_bin2bn(as_bytes(bytes).data(), static_cast<int>(bytes.size()), nullptr), BN_free};
}

/// What one of OpenSSL's `i2d` functions makes of `object`.
std::string der_of(const auto* object, auto encode) {
  std::string der(static_cast<std::size_t>(std::max(encode(object, nullptr), 0)), '\0');
  auto* next = reinterpret_cast<unsigned char*>(der.data());
  if (!der.empty()) encode(object, &next);
  return der;
}

// Each of these gives null for numbers that are no key.

EVP_PKEY* built_key(const char* type, OSSL_PARAM_BLD* builder) {
  const Owned<OSSL_PARAM> numbers{OSSL_PARAM_BLD_to_param(builder), OSSL_PARAM_free};
  const Owned<EVP_PKEY_CTX> context{EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr),
                                    EVP_PKEY_CTX_free};
  EVP_PKEY* key = nullptr;
  if (EVP_PKEY_fromdata_init(context.get()) == 1)
    EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, numbers.get());
  return key;
}

EVP_PKEY* rsa_key(const json::object& jwk) {
  const Owned<BIGNUM> modulus = big_number(from_base64url(text_in(jwk, "n")));
  const Owned<BIGNUM> exponent = big_number(from_base64url(text_in(jwk, "e")));
  // With an exponent of 1, anyone could sign.
  if (!modulus || !exponent || BN_num_bits(modulus.get()) < limits::shortest_rsa_bits ||
      BN_is_odd(exponent.get()) == 0 || BN_is_one(exponent.get()) == 1)
    return nullptr;
  const Owned<OSSL_PARAM_BLD> builder{OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free};
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
  return built_key("RSA", builder.get());
}

EVP_PKEY* ec_key(const json::object& jwk, const PublicKey::Type& type) {
  std::string point{static_cast<char>(POINT_CONVERSION_UNCOMPRESSED)};
  for (const char* name : {"x", "y"}) {
    const std::string coordinate = from_base64url(text_in(jwk, name));
    if (coordinate.size() > type.bytes) return nullptr;
    // Some providers leave out the leading zeros.
    point.append(type.bytes - coordinate.size(), '\0').append(coordinate);
  }
  const std::string curve{type.crv};
  const Owned<OSSL_PARAM_BLD> builder{OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free};
  OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, curve.c_str(), 0);
  OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(),
                                   point.size());
  return built_key("EC", builder.get());
}

EVP_PKEY* key_in(const json::object& jwk, const PublicKey::Type& type) {
  if (type.kty == "RSA") return rsa_key(jwk);
  if (type.kty == "EC") return ec_key(jwk, type);
  const std::string point = from_base64url(text_in(jwk, "x"));
  return EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, as_bytes(point).data(),
                                     point.size());
}

/// A token has ECDSA's two numbers side by side, and OpenSSL takes them in DER.
std::string ecdsa_der(std::string_view signature, std::size_t half) {
  if (signature.size() != 2 * half) return {};
  const Owned<ECDSA_SIG> pair{ECDSA_SIG_new(), ECDSA_SIG_free};
  ECDSA_SIG_set0(pair.get(), big_number(signature.substr(0, half)).release(),
                 big_number(signature.substr(half)).release());
  return der_of(pair.get(), i2d_ECDSA_SIG);
}

}  // namespace

PublicKey::PublicKey(const Type& type, std::string_view id, const std::shared_ptr<EVP_PKEY>& key)
    : type_(&type), id_(id) {
  const Hash hash = sha256({der_of(key.get(), i2d_PUBKEY)});
  std::memcpy(&fingerprint_, hash.data(), sizeof fingerprint_);
  verifier_.reset(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (!verifier_ || EVP_DigestVerifyInit_ex(verifier_.get(), nullptr, type_->digest, nullptr,
                                            nullptr, key.get(), nullptr) != 1)
    verifier_.reset();
  ERR_clear_error();
}

std::optional<PublicKey> PublicKey::parse(const json::object& jwk) {
  const auto* type = std::ranges::find_if(key_types, [&](const Type& known) {
    return known.kty == text_in(jwk, "kty") && known.crv == text_in(jwk, "crv") &&
           known.is_for(text_in(jwk, "alg", known.algorithm));
  });
  if (type == key_types.end() || text_in(jwk, "use", "sig") != "sig") return std::nullopt;
  const std::shared_ptr<EVP_PKEY> key{key_in(jwk, *type), EVP_PKEY_free};
  // An error that is left in this thread's queue would be taken for that of a TLS connection.
  ERR_clear_error();
  if (!key) return std::nullopt;
  return PublicKey{*type, text_in(jwk, "kid"), key};
}

bool PublicKey::supports(std::string_view algorithm) {
  return std::ranges::any_of(key_types, [&](const Type& type) { return type.is_for(algorithm); });
}

std::string_view PublicKey::algorithm() const { return type_->algorithm; }

bool PublicKey::is_for(std::string_view algorithm) const { return type_->is_for(algorithm); }

bool PublicKey::has_signed(const Jwt& token) const {
  std::string signature = from_base64url(token.signature());
  if (type_->kty == "EC") signature = ecdsa_der(signature, type_->bytes);
  const std::string_view content = token.signed_part();
  const Owned<EVP_MD_CTX> context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  const bool is_ready =
      context && verifier_ && EVP_MD_CTX_copy_ex(context.get(), verifier_.get()) == 1;
  if (is_ready) EVP_MD_CTX_set_flags(context.get(), EVP_MD_CTX_FLAG_FINALISE);
  const bool is_good =
      is_ready && EVP_DigestVerify(context.get(), as_bytes(signature).data(), signature.size(),
                                   as_bytes(content).data(), content.size()) == 1;
  ERR_clear_error();
  return is_good;
}

}  // namespace partylog::server
