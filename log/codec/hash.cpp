#include "log/codec/hash.hpp"

#include <boost/algorithm/hex.hpp>
#include <fmt/format.h>
#include <openssl/rand.h>

#include <partylog/log/errors.hpp>

#include "log/text/text.hpp"

namespace partylog {
namespace {

void check(int status) {
  if (status != 1) throw Error("OpenSSL cannot hash or give random bytes");
}

}  // namespace

// The functions that replace these allocate. A context for each thread would avoid that, but MinGW
// frees a `thread_local` before it runs its destructor.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

Sha256::Sha256() { check(SHA256_Init(&context_)); }

void Sha256::add(std::string_view bytes) {
  check(SHA256_Update(&context_, bytes.data(), bytes.size()));
}

Hash Sha256::finish() {
  Hash hash;
  check(SHA256_Final(hash.data(), &context_));
  check(SHA256_Init(&context_));
  return hash;
}

#pragma GCC diagnostic pop

Hash sha256(std::initializer_list<std::string_view> parts) {
  Sha256 hasher;
  for (const std::string_view part : parts) hasher.add(part);
  return hasher.finish();
}

std::string to_hex(std::span<const std::uint8_t> bytes) {
  std::string text;
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(text));
  return text;
}

void from_hex(std::string_view text, std::span<std::uint8_t> bytes) {
  if (text.size() != 2 * bytes.size() ||
      text.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
    throw InputError(
        fmt::format("{} is not {} hexadecimal digits", quoted_input(text), 2 * bytes.size()));
  }
  boost::algorithm::unhex(text.begin(), text.end(), bytes.data());
}

void random_bytes(std::span<std::uint8_t> bytes) {
  check(RAND_bytes(bytes.data(), static_cast<int>(bytes.size())));
}

Secret random_secret() {
  Hash bytes{};
  random_bytes(bytes);
  return to_hex(bytes);
}

}  // namespace partylog
