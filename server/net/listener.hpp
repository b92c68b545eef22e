#pragma once

#include "server/site.hpp"

namespace partylog::server {

/// Takes connections, as many as the process can hold beside the log's files.
class Listener {
 public:
  /// Holds the address from now on. Throws `InputError`.
  explicit Listener(Site& site);

  Tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

  /// Until `close`.
  Task<> accept_all();
  void close() { acceptor_.close(); }

 private:
  Site& site_;
  Tcp::acceptor acceptor_;
};

}  // namespace partylog::server
