#include "server/cluster/sealing.hpp"

#include "tests/support/catch.hpp"

namespace partylog::test {
namespace {

using server::LinkLabel;
using server::RecordCipher;
using enum RecordCipher::Direction;

RecordCipher cipher_of(const LinkLabel& label = {"owner", "edge", "a", "b"},
                       RecordCipher::Direction direction = to_owner, const char* key = "the key") {
  return {Secret{key}, label, direction};
}

std::optional<std::string> opened(RecordCipher& cipher, std::string sealed) {
  const auto text = cipher.open(sealed);
  return text ? std::optional{std::string{*text}} : std::nullopt;
}

bool opens(RecordCipher cipher, const std::string& sealed) {
  return opened(cipher, sealed).has_value();
}

}  // namespace

TEST_CASE("a sealed record opens only unchanged, and on the link that it was sealed for") {
  std::string sealed = GENERATE("", "kick bob");
  cipher_of().seal(sealed);
  CHECK(opens(cipher_of(), sealed));

  for (std::size_t at = 0; at < sealed.size(); ++at) {
    std::string changed = sealed;
    ++changed[at];
    CHECK(!opens(cipher_of(), changed));
    CHECK(!opens(cipher_of(), sealed.substr(0, at)));
  }
  CHECK(!opens(cipher_of({"owner", "edge", "a", "b"}, to_owner, "another"), sealed));
  CHECK(!opens(cipher_of({"owner", "edge", "a", "b"}, to_edge), sealed));
  CHECK(!opens(cipher_of({"ownere", "dge", "a", "b"}), sealed));
  CHECK(!opens(cipher_of({"owner", "edge", "c", "b"}), sealed));
  CHECK(!opens(cipher_of({"owner", "edge", "a", "c"}), sealed));
}

TEST_CASE("a sealed record opens once, and only in its place") {
  RecordCipher sealer = cipher_of();
  std::array<std::string, 2> records{"first", "second"};
  for (std::string& record : records) sealer.seal(record);
  CHECK(!opens(cipher_of(), records[1]));
  RecordCipher opener = cipher_of();
  CHECK(opened(opener, records[0]) == "first");
  CHECK(opened(opener, records[1]) == "second");
  CHECK(!opened(opener, records[1]));
}

}  // namespace partylog::test
