#include "server/auth/credentials.hpp"

#include <fmt/format.h>

#include "log/codec/hash.hpp"
#include "log/text/text.hpp"

namespace partylog::server {

bool is_key(std::string_view given, const Secret& key) {
  return !key.empty() && sha256({trimmed(given)}) == sha256({key});
}

std::string_view bearer_in(std::string_view authorization) {
  constexpr std::string_view scheme = "bearer ";
  if (lower_case(authorization.substr(0, scheme.size())) != scheme) return {};
  return authorization.substr(scheme.size());
}

bool has_bearer_key(std::string_view authorization, const Secret& key) {
  return is_key(bearer_in(authorization), key);
}

void require_key(std::string_view authorization, const Secret& key, std::string_view name) {
  if (!has_bearer_key(authorization, key))
    throw InputError(
        fmt::format("The header 'Authorization: Bearer KEY' must give the {} key.", name));
}

}  // namespace partylog::server
