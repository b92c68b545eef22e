#include "log/store/rocks/disk/encrypted_disk.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>

#include <boost/endian/conversion.hpp>
#include <openssl/evp.h>
#include <rocksdb/env_encryption.h>

#include "log/codec/hash.hpp"
#include "log/platform/platform.hpp"

namespace partylog::rocks {
namespace {

using rocksdb::Status;

/// Each file begins with its number, which no other file has under the same key.
constexpr std::size_t nonce_bytes = sizeof(std::uint64_t);

/// AES in counter mode. Its blocks are long, since each costs a call.
class FileCipher final : public rocksdb::BlockAccessCipherStream {
 public:
  FileCipher(const Hash& key, const rocksdb::Slice& nonce) : key_(key) {
    std::ranges::copy(as_bytes(nonce.ToStringView()).first(nonce_bytes), start_.begin());
  }

  std::size_t BlockSize() override { return block_bytes; }

 protected:
  void AllocateScratch(std::string& /*scratch*/) override {}

  Status EncryptBlock(std::uint64_t index, char* data, char* /*scratch*/) override {
    auto counter = start_;
    boost::endian::store_big_u64(&counter[nonce_bytes], index * (block_bytes / aes_block_bytes));
    const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context{
        EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
    auto* block = reinterpret_cast<std::uint8_t*>(data);
    int written = 0;
    const bool is_done = context &&
                         EVP_EncryptInit_ex2(context.get(), EVP_aes_256_ctr(), key_.data(),
                                             counter.data(), nullptr) == 1 &&
                         EVP_EncryptUpdate(context.get(), block, &written, block, block_bytes) == 1;
    return is_done ? Status::OK() : Status::IOError("cannot encrypt");
  }

  Status DecryptBlock(std::uint64_t index, char* data, char* scratch) override {
    return EncryptBlock(index, data, scratch);
  }

 private:
  static constexpr int block_bytes = 4096;
  static constexpr int aes_block_bytes = 16;

  Hash key_;
  std::array<std::uint8_t, aes_block_bytes> start_{};
};

/// RocksDB's own provider takes its nonces from the clock, so two files could share one.
class Ciphers final : public rocksdb::EncryptionProvider {
 public:
  Ciphers() { random_bytes(key_); }

  const char* Name() const override { return "partylog"; }
  std::size_t GetPrefixLength() const override { return nonce_bytes; }

  Status CreateNewPrefix(const std::string& /*file*/, char* prefix,
                         std::size_t /*size*/) const override {
    boost::endian::store_big_u64(reinterpret_cast<std::uint8_t*>(prefix), ++files_);
    return Status::OK();
  }

  Status CreateCipherStream(const std::string& file, const rocksdb::EnvOptions& /*options*/,
                            rocksdb::Slice& prefix,
                            std::unique_ptr<rocksdb::BlockAccessCipherStream>* cipher) override {
    if (prefix.size() < nonce_bytes) return Status::IOError("it has no nonce", file);
    *cipher = std::make_unique<FileCipher>(key_, prefix);
    return Status::OK();
  }

  Status AddCipher(const std::string& /*name*/, const char* /*key*/, std::size_t /*size*/,
                   bool /*for_write*/) override {
    return Status::NotSupported();
  }

 private:
  Hash key_{};
  mutable std::atomic<std::uint64_t> files_ = 0;
};

}  // namespace

rocksdb::Env& encrypted_disk() {
  // It is never destroyed, like RocksDB's own.
  static rocksdb::Env* const disk =
      rocksdb::NewEncryptedEnv(&platform::disk(), std::make_shared<Ciphers>());
  return *disk;
}

}  // namespace partylog::rocks
