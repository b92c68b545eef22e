#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <openssl/types.h>

#include "log/codec/hash.hpp"

// Nodes encrypt their link under the cluster's key, and never send the key itself. So whoever sees
// or controls the network can neither read a call, nor forge one, nor have one run twice.
namespace partylog::server {

/// Names one link, in plain text. Each side adds a random word, so that no two are the same.
struct LinkLabel {
  /// The ids of the two nodes, which are new for each process.
  std::string owner;
  std::string edge;
  std::string edge_word;
  /// Empty until the owner has answered.
  std::string owner_word{};

  /// Shows that the edge has `cluster_key`.
  std::string proof(const Secret& cluster_key) const;
};

/// Encrypts and authenticates the records that go one way on one link, with AES-256-GCM. A record
/// opens only in its place in the order.
class RecordCipher {
 public:
  enum class Direction : std::uint8_t { to_owner, to_edge };
  static constexpr std::size_t tag_bytes = 16;

  RecordCipher(const Secret& cluster_key, const LinkLabel& label, Direction direction);

  void seal(std::string& text);
  /// Decrypts `sealed` in place, and returns the text. Empty unless it is what `seal` gave next.
  std::optional<std::string_view> open(std::span<char> sealed);

 private:
  bool run(bool encrypts, std::span<char> sealed);

  std::shared_ptr<EVP_CIPHER_CTX> context_;
  std::uint64_t records_ = 0;
};

}  // namespace partylog::server
