#pragma once

#include <string>
#include <variant>

#include "server/console/console.hpp"
#include "server/net/addresses.hpp"
#include "server/net/beast.hpp"
#include "server/net/reply.hpp"

namespace partylog::server::console {

struct Visitor {
  /// Empty if nobody has named them.
  std::string user;
  std::string address;
};

/// Decides who may use the console.
class AccessControl {
 public:
  /// `config` must outlive it. Throws `InputError` if `address` would be open to other machines.
  AccessControl(const Config& config, const asio::ip::address& address);

  /// Who sends `request`, or else its refusal.
  std::variant<Visitor, Response> admit(const WebRequest& request,
                                        const asio::ip::address& peer) const;

 private:
  const Config& config_;
  Proxies proxies_;
};

}  // namespace partylog::server::console
