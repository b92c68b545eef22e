#pragma once

#include <optional>
#include <string>

#include <partylog/log/ids.hpp>
#include <partylog/log/time.hpp>

namespace partylog::server {

struct Service;

/// An authenticated client's request to the writer. It is still in its protocol's terms, because
/// translating it needs the writer's state, and the writer may be on another node.
struct Call {
  /// The service defines what the other fields mean.
  const Service* service = nullptr;
  PlayerId player{};
  std::string operation{};
  std::string key{};
  /// The client's address, in the form under which wrong join codes are counted. Empty if a proxy
  /// hides it.
  std::string source{};
  std::string body{};
  /// The `Validity::since` of the player's token. Empty if the server itself makes the call.
  std::optional<Time> token_since{};
};

}  // namespace partylog::server
