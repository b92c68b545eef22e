#include "server/net/resolver.hpp"

#include <thread>

#include "server/limits.hpp"
#include "server/net/addresses.hpp"

namespace partylog::server {
namespace {

/// Blocks. Empty if it fails.
std::string look_up(const std::string& name) {
  asio::io_context own;
  boost::system::error_code failure;
  std::string addresses;
  for (const auto& found :
       Tcp::resolver{own}.resolve(name, "0", Tcp::resolver::numeric_service, failure))
    addresses += (addresses.empty() ? "" : ",") + host_of(found.endpoint().address());
  return addresses;
}

}  // namespace

bool Resolver::Host::is_looking_up() {
  if (!lookup.valid()) return false;
  if (lookup.wait_for(std::chrono::seconds{0}) != std::future_status::ready) return true;
  if (std::string found = lookup.get(); !found.empty()) addresses = std::move(found);
  return false;
}

Task<std::string> Resolver::addresses_of(std::string name, Steady::time_point until) {
  constexpr std::chrono::milliseconds between_checks{5};
  // Old addresses may have changed, so a quick lookup is worth waiting for.
  constexpr std::chrono::milliseconds quick_lookup{50};
  Host& host = hosts_[name];
  if (!host.is_looking_up() &&
      (host.addresses.empty() || Steady::now() >= host.asked_at + limits::host_addresses_life)) {
    std::packaged_task<std::string()> task{[name] { return look_up(name); }};
    host.asked_at = Steady::now();
    host.lookup = task.get_future();
    std::thread{std::move(task)}.detach();
  }
  if (!host.addresses.empty()) until = std::min(until, host.asked_at + quick_lookup);
  while (host.is_looking_up() && Steady::now() < until) co_await pause(loop_, between_checks);
  co_return host.addresses;
}

}  // namespace partylog::server
