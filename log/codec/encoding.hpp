#pragma once

#include <string>
#include <string_view>

#include <partylog/log/commit.hpp>

#include "log/codec/hash.hpp"
#include "log/codec/undecodable.hpp"

namespace partylog {

/// Reads a commit as the frames of formats 1 and 2 hold it. Overwrites all of `commit` but its
/// position. Throws `Undecodable`.
void decode(std::string_view bytes, Commit& commit);

/// Adds all of `commit` but its position to `hasher`, in a form that no later release will change.
void add_content(const Commit& commit, Sha256& hasher);

/// A hash of `request` that ignores how it arrived: its `client` flag and a join's `source`. No
/// later release will change it.
Hash fingerprint(const Request& request);

}  // namespace partylog
