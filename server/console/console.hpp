#pragma once

#include <functional>
#include <string>
#include <vector>

#include <partylog/log/ids.hpp>
#include <partylog/log/log.hpp>
#include <partylog/log/time.hpp>

#include "replay/flags/questions.hpp"

namespace partylog::server::console {

/// A question that somebody has asked of a log.
struct Visit {
  Time at;
  /// Empty if the console has no way to know.
  std::string user;
  std::string address;
  std::string log;
  TextQuestion query;
};

struct Config {
  std::vector<Location> logs;
  /// The URLs of servers whose logs it shows too, and the key that it presents to them.
  std::vector<std::string> servers{};
  Secret server_key{};
  std::string listen = "127.0.0.1:8070";
  Secret key{};
  std::vector<std::string> trusted_proxies{};
  /// The header in which a trusted proxy names the user.
  std::string user_header = "X-Forwarded-User";

  /// Told before each question is answered. If it throws, the console stops.
  std::function<void(const Visit&)> on_visit{};
  std::function<void(const std::string& address)> on_listening{};
};

/// Serves until SIGTERM or SIGINT. Throws `InputError`, and `StoreError` if a log cannot be opened.
void serve(const Config& config);

}  // namespace partylog::server::console
