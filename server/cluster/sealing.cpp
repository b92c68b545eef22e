#include "server/cluster/sealing.hpp"

#include <array>

#include <boost/endian/conversion.hpp>
#include <fmt/format.h>
#include <openssl/evp.h>

#include "server/auth/credentials.hpp"

namespace partylog::server {
namespace {

/// Raise this when the messages of a link change, so that nodes that differ refuse each other.
constexpr int link_version = 1;

Hash derived(const Secret& cluster_key, std::string_view purpose, const LinkLabel& label) {
  std::string text = fmt::format("link {} {}", link_version, purpose);
  for (const std::string* part : {&label.owner, &label.edge, &label.edge_word, &label.owner_word})
    text += fmt::format(" {} {}", part->size(), *part);
  return hmac_sha256(cluster_key, text);
}

}  // namespace

std::string LinkLabel::proof(const Secret& cluster_key) const {
  return to_hex(derived(cluster_key, "proof", *this));
}

RecordCipher::RecordCipher(const Secret& cluster_key, const LinkLabel& label, Direction direction)
    : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  const Hash key = derived(cluster_key, direction == Direction::to_owner ? "owner" : "edge", label);
  if (!context_ ||
      EVP_CipherInit_ex2(context_.get(), EVP_aes_256_gcm(), key.data(), nullptr, 1, nullptr) != 1)
    throw Error("OpenSSL has no AES-256-GCM");
}

void RecordCipher::seal(std::string& text) {
  text.resize(text.size() + tag_bytes);
  if (!run(true, text)) throw Error("OpenSSL cannot encrypt");
}

std::optional<std::string_view> RecordCipher::open(std::span<char> sealed) {
  if (sealed.size() < tag_bytes || !run(false, sealed)) return std::nullopt;
  return std::string_view{sealed.data(), sealed.size() - tag_bytes};
}

bool RecordCipher::run(bool encrypts, std::span<char> sealed) {
  std::array<std::uint8_t, 12> nonce{};
  boost::endian::store_little_u64(nonce.data(), records_++);
  auto* const bytes = reinterpret_cast<std::uint8_t*>(sealed.data());
  const auto size = static_cast<int>(sealed.size() - tag_bytes);
  EVP_CIPHER_CTX* const context = context_.get();
  const auto pass_tag = [&](int way) {
    return EVP_CIPHER_CTX_ctrl(context, way, tag_bytes, bytes + size) == 1;
  };
  int written = 0;
  return EVP_CipherInit_ex2(context, nullptr, nullptr, nonce.data(), encrypts ? 1 : 0, nullptr) ==
             1 &&
         EVP_CipherUpdate(context, bytes, &written, bytes, size) == 1 &&
         (encrypts || pass_tag(EVP_CTRL_AEAD_SET_TAG)) &&
         EVP_CipherFinal_ex(context, bytes + written, &written) == 1 &&
         (!encrypts || pass_tag(EVP_CTRL_AEAD_GET_TAG));
}

}  // namespace partylog::server
