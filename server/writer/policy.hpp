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

  /// Sends one request. If the service fails, the facts refuse the command.
  Task<PolicyAnswer> ask(PolicyQuery query);

  std::int64_t failures() const { return failures_; }
  const Histogram& times() const { return times_; }

 private:
  void note_failure(std::string_view cause);

  Client& client_;
  const Config& config_;
  std::string url_;
  std::int64_t failures_ = 0;
  Histogram times_;
  Steady::time_point next_report_{};
};

}  // namespace partylog::server
