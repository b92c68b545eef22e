#pragma once

#include <future>
#include <map>
#include <string>

#include "server/net/asio.hpp"

namespace partylog::server {

/// Looks up the names of the services that the server calls. libcurl would start a thread for each
/// request, and hold up all the others while it waits for one to end.
///
/// Each name has at most one lookup under way, on a thread that nothing waits for. While that is
/// slow or fails, the name's last addresses stay in use.
class Resolver {
 public:
  /// `loop` must outlive it.
  explicit Resolver(asio::io_context& loop) : loop_(loop) {}

  /// The addresses of `name` as in a URL, with commas between them. Empty if none is known by
  /// `until`.
  Task<std::string> addresses_of(std::string name, Steady::time_point until);

 private:
  struct Host {
    std::string addresses;
    Steady::time_point asked_at;
    std::future<std::string> lookup;

    /// Takes the lookup's result if it has come.
    bool is_looking_up();
  };

  asio::io_context& loop_;
  std::map<std::string, Host> hosts_;
};

}  // namespace partylog::server
