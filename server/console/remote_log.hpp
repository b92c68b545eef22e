#pragma once

#include "replay/flags/questions.hpp"
#include "server/net/client.hpp"

namespace partylog::server::console {

/// A log that is read through the admin routes of its server.
class RemoteLog {
 public:
  /// `client` must outlive it. Throws `InputError`.
  RemoteLog(Client& client, std::string_view url, Secret key);

  /// The server's host and port.
  std::string name() const;

  /// As `reading::answer`.
  Task<Response> answer(TextQuestion question) const;

 private:
  Client* client_;
  std::string url_;
  Secret key_;
};

}  // namespace partylog::server::console
