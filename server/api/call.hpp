#pragma once

#include <string>

#include <partylog/log/ids.hpp>

namespace partylog::server {

struct Service;

/// What an authenticated client wants of the writer. It is still in its protocol's terms, because
/// translating it takes the writer's state, and the writer may be on another node.
struct Call {
  /// Says what the other fields mean.
  const Service* service = nullptr;
  PlayerId player{};
  std::string operation{};
  std::string key{};
  /// The client's address, in the form in which wrong codes are counted.
  std::string source{};
  std::string body{};
};

}  // namespace partylog::server
