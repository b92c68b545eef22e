#include "server/net/addresses.hpp"

#include <set>

#include <fmt/format.h>

#include "tests/support/catch.hpp"

namespace partylog::test {

TEST_CASE("the clients of a public proxy that is not declared share no count of wrong codes") {
  const server::Proxies none{{}};
  const auto peer = server::asio::ip::make_address(GENERATE("192.0.2.1", "2001:db8::1"));
  CHECK(none.code_source_of(peer, "") == none.source_of(peer, ""));

  std::set<std::string> sources;
  for (int client = 0; client < 10'000; ++client) {
    const std::string forwarded = fmt::format("10.0.{}.{}", client / 256, client % 256);
    sources.insert(none.code_source_of(peer, forwarded));
  }
  // A player who forges the header gets no more than these.
  CHECK(sources.size() == 256);
  CHECK(!sources.contains(
      none.code_source_of(server::asio::ip::make_address("198.51.100.1"), "10.0.0.1")));
}

}  // namespace partylog::test
