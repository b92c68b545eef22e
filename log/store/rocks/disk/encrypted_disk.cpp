#include "log/store/rocks/disk/encrypted_disk.hpp"

#include <memory>

#include <openssl/evp.h>
#include <rocksdb/env_encryption.h>

#include "log/codec/hash.hpp"
#include "log/platform/platform.hpp"

namespace partylog::rocks {
namespace {

/// RocksDB's counter mode asks for the key stream one block at a time, and each block begins with
/// 16 bytes that no other has. AES makes a long stream from those, which saves many calls.
class KeyStream final : public rocksdb::BlockCipher {
 public:
  KeyStream() { random_bytes(key_); }

  const char* Name() const override { return "partylog"; }
  std::size_t BlockSize() override { return block_bytes; }

  rocksdb::Status Encrypt(char* data) override {
    const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context{
        EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
    auto* block = reinterpret_cast<std::uint8_t*>(data);
    int written = 0;
    const bool is_done =
        context &&
        EVP_EncryptInit_ex2(context.get(), EVP_aes_256_ctr(), key_.data(), block, nullptr) == 1 &&
        EVP_EncryptUpdate(context.get(), block, &written, block, block_bytes) == 1;
    return is_done ? rocksdb::Status::OK() : rocksdb::Status::IOError("cannot encrypt");
  }

  rocksdb::Status Decrypt(char* /*data*/) override {
    return rocksdb::Status::NotSupported("counter mode only encrypts");
  }

 private:
  /// A file's prefix of 4 KiB has to hold two blocks, and more.
  static constexpr int block_bytes = 1024;

  Hash key_{};
};

}  // namespace

rocksdb::Env& encrypted_disk() {
  // It is never destroyed, like RocksDB's own.
  static rocksdb::Env* const disk = rocksdb::NewEncryptedEnv(
      &platform::disk(),
      rocksdb::EncryptionProvider::NewCTRProvider(std::make_shared<KeyStream>()));
  return *disk;
}

}  // namespace partylog::rocks
