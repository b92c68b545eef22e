#include "log/codec/encoding.hpp"

#include "log/codec/codec.hpp"
#include "log/schema.capnp.h"

namespace partylog {

void decode(std::string_view bytes, Commit& commit) {
  Codec<Commit, schema::Commit>::decode(bytes, commit);
  if (!bytes.empty()) throw Undecodable("bytes after the end of a commit");
}

void add_content(const Commit& commit, Sha256& hasher) {
  Codec<Commit, schema::Commit>::hash(commit, hasher);
}

Hash fingerprint(const Request& request) {
  Request compared = request;
  compared.client = false;
  if (auto* join = std::get_if<Join>(&compared.command)) join->source.clear();
  Sha256 hasher;
  Codec<Request, schema::Request>::hash(compared, hasher);
  return hasher.finish();
}

}  // namespace partylog
