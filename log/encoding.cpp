#include "log/encoding.hpp"

#include "log/codec.hpp"
#include "log/schema.capnp.h"

namespace partylog {

void encode(const Commit& commit, std::string& out) {
  Codec<Commit, schema::Commit>::encode(commit, out);
}

void decode(std::string_view bytes, Commit& commit) {
  Codec<Commit, schema::Commit>::decode(bytes, commit);
  if (!bytes.empty()) throw Undecodable("bytes after the end of a commit");
}

Hash fingerprint(const Request& request) {
  Request compared = request;
  compared.client = false;
  static thread_local Sha256 hasher;
  Codec<Request, schema::Request>::hash(compared, hasher);
  return hasher.finish();
}

}  // namespace partylog
