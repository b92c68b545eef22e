#include "server/console/console.hpp"

#include <csignal>

#include <fmt/format.h>

#include "cli/input/keys.hpp"
#include "cli/output/terminal.hpp"
#include "log/json/json.hpp"
#include "log/text/text.hpp"

namespace partylog::cli {
namespace {

constexpr const char* console_key_variable = "PARTYLOG_CONSOLE_KEY";

void record_visit(const Arguments& arguments, const server::console::Visit& visit) {
  if (arguments.json()) {
    json::array flags;
    for (const auto& [name, value] : visit.query.flags) flags.push_back(json::array{name, value});
    say(json_line({{"at", to_string(visit.at)},
                   {"user", visit.user},
                   {"address", visit.address},
                   {"log", visit.log},
                   {"subcommand", visit.query.name},
                   {"flags", std::move(flags)}}));
  } else {
    std::vector words{visit.query.name, visit.log};
    for (const auto& [name, value] : visit.query.flags)
      words.push_back("--" + name + (value.empty() ? "" : "=" + value));
    say(fmt::format("{}  {}{}  {}", arguments.zone().format(visit.at),
                    visit.user.empty() ? "" : quoted_input(visit.user) + " at ", visit.address,
                    command_line(words)));
  }
  flush_output();
}

server::console::Config config_with_logs(const Arguments& arguments) {
  std::vector<std::string> logs;
  std::vector<std::string> servers;
  for (const std::string& name : arguments.texts("LOG")) {
    const std::string lower = lower_case(name);
    (lower.starts_with("http://") || lower.starts_with("https://") ? servers : logs)
        .push_back(name);
  }
  return {arguments.locations(logs), servers, servers.empty() ? Secret{} : admin_key()};
}

Exit serve_console(const Arguments& arguments) {
  // A service manager sends it on a reload, and the console has nothing to read again.
  std::ignore = std::signal(SIGHUP, SIG_IGN);
  server::console::Config config = config_with_logs(arguments);
  if (arguments.has("--listen")) config.listen = arguments.text("--listen");
  config.key = unless_short(console_key_variable, key_from(console_key_variable));
  config.trusted_proxies = arguments.texts("--trusted-proxy");
  if (arguments.has("--user-header")) {
    if (config.trusted_proxies.empty()) throw InputError("--user-header needs a --trusted-proxy");
    config.user_header = trimmed(arguments.text("--user-header"));
  }
  config.on_visit = [&](const server::console::Visit& visit) { record_visit(arguments, visit); };
  config.on_listening = [&](const std::string& address) {
    say(arguments.json() ? json_line({{"listening", address}})
                         : fmt::format("The console is at http://{}/", address));
    flush_output();
  };
  server::console::serve(config);
  return Exit::fine;
}

}  // namespace

Subcommand console_command() {
  return {"console",
          "Serve a read-only web application for support and for whoever is on call",
          {{"LOG", "",
            "Each log's directory or URL, or that of its server, with a key in PARTYLOG_ADMIN_KEY",
            Need::one_or_more},
           {"--listen", "HOST:PORT",
            "By default 127.0.0.1:8070. Other machines need PARTYLOG_CONSOLE_KEY or a proxy"},
           {"--trusted-proxy", "ADDRESS", "Let in the users whom this address or network names",
            Need::repeatable},
           {"--user-header", "NAME", "Where it names them; by default X-Forwarded-User"}},
          "partylog console europe asia",
          serve_console};
}

}  // namespace partylog::cli
