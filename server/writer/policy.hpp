#pragma once

#include "server/config.hpp"
#include "server/net/client.hpp"
#include "server/writer/dispatcher.hpp"

namespace partylog::server {

/// The game's service that knows who are friends, who has blocked whom, and their profiles.
class Policy {
 public:
  /// Both must outlive it. Throws `InputError`.
  Policy(Client& client, const Config& config);

  /// Asks about one pair after another, up to the first answer that refuses the command. If the
  /// service fails, that counts as a veto. All profiles are asked for at once.
  Task<PolicyAnswer> ask(PolicyQuery query);

  std::int64_t failures() const { return failures_; }

 private:
  Client::Request request_for(const json::value& question) const;
  void note_failure(std::string_view cause);

  Client& client_;
  const Config& config_;
  std::string url_;
  std::int64_t failures_ = 0;
  Steady::time_point next_report_{};
};

}  // namespace partylog::server
