#pragma once

#include <string>
#include <string_view>

#include <partylog/log/commit.hpp>

#include "log/hash.hpp"
#include "log/undecodable.hpp"

namespace partylog {

/// Appends the stored form of `commit` to `out`.
void encode(const Commit& commit, std::string& out);

/// Overwrites all of `commit` but its position. Throws `Undecodable`.
void decode(std::string_view bytes, Commit& commit);

/// Equal for requests that differ at most in `client`, in this release and all later ones.
Hash fingerprint(const Request& request);

}  // namespace partylog
