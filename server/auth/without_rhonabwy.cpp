#include "server/auth/public_keys.hpp"

namespace partylog::server {

PublicKey public_key(const json::object& /*jwk*/) { return {}; }

void require_public_keys() {
  throw InputError("this build of partylog takes only HS256 tokens; the .deb has --jwks");
}

}  // namespace partylog::server
