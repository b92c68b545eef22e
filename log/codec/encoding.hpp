#pragma once

#include <string>
#include <string_view>

#include <partylog/log/commit.hpp>

#include "log/codec/hash.hpp"
#include "log/codec/undecodable.hpp"

namespace partylog {

/// Appends the stored form of `commit` to `out`.
void encode(const Commit& commit, std::string& out);

/// Overwrites all of `commit` but its position. Throws `Undecodable`.
void decode(std::string_view bytes, Commit& commit);

/// Adds all of `commit` but its position, the same in this release and all later ones.
void add_content(const Commit& commit, Sha256& hasher);

/// Equal, in this release and all later ones, for requests that differ at most in how they came:
/// in `client`, or a join's `source`.
Hash fingerprint(const Request& request);

}  // namespace partylog
