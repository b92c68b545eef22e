#include <fmt/format.h>

#include <partylog/log/limits.hpp>
#include <partylog/log/location.hpp>

#include "log/text/text.hpp"

namespace partylog {

Location Location::postgres(std::string url, std::string realm) {
  url = std::string{trimmed(url)};
  if (!url.starts_with("postgresql://") && !url.starts_with("postgres://"))
    throw InputError("the only URLs that name a log begin with postgresql://");
  // With an unescaped @ or /, part of the password would be parsed as a host and shown in messages.
  const std::size_t last_at = url.rfind('@');
  if (last_at != std::string::npos && url.find_first_of("@/", url.find("//") + 2) != last_at)
    throw InputError("in the URL, write an @ of a password or parameter as %40, and a / as %2F");
  if (realm.empty() || realm.size() > limits::realm_bytes || !is_utf8(realm) ||
      has_control_characters(realm)) {
    throw InputError(
        fmt::format("a realm's name is 1 to {} bytes of UTF-8, without control characters",
                    limits::realm_bytes));
  }
  return {std::move(url), std::move(realm)};
}

std::string to_string(const Location& location) {
  return location.url().empty() ? location.directory().string()
                                : fmt::format("the realm '{}'", location.realm());
}

}  // namespace partylog
