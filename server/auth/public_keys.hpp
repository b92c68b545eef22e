#pragma once

// The calls of the JOSE library. A build without one has without_rhonabwy.cpp instead.

#include <functional>

#include "log/json/json.hpp"

namespace partylog::server {

/// Whether the key has signed a token.
using PublicKey = std::function<bool(std::string_view token)>;

/// Empty if the JWK is malformed or too short.
PublicKey public_key(const json::object& jwk);

/// Throws `InputError` if this build cannot check such signatures.
void require_public_keys();

}  // namespace partylog::server
